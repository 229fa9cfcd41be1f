#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include <tactus/net/guest.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// "player 2" or "watching", for a guest that the server has let in.
std::string DescribeSeat(const Guest& guest);

/// A server's simulation, as one of its guests sees it.
class JoinedSession final : public Session {
public:
    /// `readOn` is called when the guest has acted on all that it has received. Until then nothing more need be read.
    JoinedSession(Guest& guest, std::function<void()> readOn) : guest(guest), readOn(std::move(readOn)) {}

    /// The connection has ended. What came before that is still played.
    void Disconnect(std::string why) { loss = std::move(why); }
    /// Events that were too late, too large or too many.
    [[nodiscard]] std::uint64_t UnsentEvents() const { return refusedEvents + guest.UnsentEvents(); }

    std::optional<Time> Advance(Time now) override;
    void Take(const Event& event, Time now) override;
    void Leave() override { guest.Leave(); }

    [[nodiscard]] bool IsReady() override { return guest.Replica() != nullptr; }
    bool TakeChange(Time /*now*/) override { return !catchingUp && std::exchange(changed, false); }
    /// A guest that was let in waits for its connection to close, so that its last events are sent.
    [[nodiscard]] bool IsOver() const override { return guest.IsOver() && (loss || !guest.Seat()); }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] const SceneManager& Manager() override { return guest.Replica()->Manager(); }

private:
    Guest& guest;
    std::function<void()> readOn;
    std::optional<std::string> loss;
    std::uint64_t refusedEvents = 0;
    Time nextPatrol = Time::min();
    bool catchingUp = false;
    bool changed = false;
};

}  // namespace tactus::detail
