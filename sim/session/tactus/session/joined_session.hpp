#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <tuple>

#include <tactus/core/limits.hpp>
#include <tactus/input/event_queue.hpp>
#include <tactus/net/guest.hpp>
#include <tactus/session/overlay.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// "player 2" or "watching", for a guest that the server has let in.
std::string DescribeSeat(const Guest& guest);

struct JoinedOptions {
    GuestOptions guest;
    /// Each is sent once the picture has gone that far past where the game was when this client joined.
    std::shared_ptr<const EventList> script = std::make_shared<EventList>();
    /// It leaves once the game has gone this far past there.
    std::chrono::nanoseconds stay = limits::timelineEnd;
    /// Called when the guest has acted on all that it has received. Until then nothing more need be read.
    std::function<void()> readOn = [] {};
};

/// A server's simulation, as one of its guests sees it. F3 shows how the prediction fares.
class JoinedSession final : public Session {
public:
    /// Throws InputError for options or a script that no server takes.
    JoinedSession(const Game& game, std::shared_ptr<Link> link, Time now, JoinedOptions given);

    void Receive(std::string_view bytes) { guest.Receive(bytes); }
    /// The connection has ended. What came before that is still played.
    void Disconnect(std::string why);
    [[nodiscard]] const Guest& GetGuest() const { return guest; }
    /// A sentence for each reason that some events were not sent.
    [[nodiscard]] std::vector<std::string> DescribeUnsentEvents() const;

    std::optional<Time> Advance(Time now) override;
    void Take(const Event& event, Time now) override;
    void Leave() override {
        hasLeft = hasLeft || !guest.IsOver();
        guest.Leave();
    }

    [[nodiscard]] bool IsReady() override { return guest.Shown() != nullptr; }
    bool TakeChange(Time now) override;
    /// A guest that was let in waits for its connection to close, so that its last events are sent.
    [[nodiscard]] bool IsOver() const override { return guest.IsOver() && (isDisconnected || !guest.Seat()); }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] const SceneManager& Manager() override { return *guest.Shown(); }

private:
    /// The picture is another whenever one of these is.
    using Look = std::tuple<const SceneManager*, Time, std::uint64_t, std::optional<Lobby>, bool>;

    GuestOptions WithHooks(GuestOptions given);
    void FollowScript(Time now);
    [[nodiscard]] Time Stayed(const SceneManager& manager) const { return manager.Now() - guest.Seat()->joinedAt; }

    JoinedOptions options;
    Guest guest;
    Notice notice;
    std::optional<Look> drawn;
    std::size_t scripted = 0;
    std::uint64_t refusedEvents = 0;
    bool hasLeft = false;
    bool isDisconnected = false;
    bool catchingUp = false;
    bool showsClocks = false;
};

}  // namespace tactus::detail
