#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tactus/core/limits.hpp>
#include <tactus/input/event.hpp>
#include <tactus/net/guest.hpp>
#include <tactus/net/room.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/session/front_end.hpp>
#include <tactus/session/overlay.hpp>

namespace tactus::detail {

/// One simulation being shown to someone. It has no clock and no device: it is told the wall time, as any steady
/// reading, takes events, draws on a canvas, and says when it next wants a call.
class Session : public SessionView {
public:
    using Time = std::chrono::nanoseconds;

    /// Does the next piece of work that is due, such as one frame. Returns how long after `now` there will be more;
    /// nothing if only another call can bring that about.
    virtual std::optional<Time> Advance(Time now) = 0;
    virtual void Take(const Event& event, Time now) = 0;
    virtual void SetSuspended(bool /*away*/, Time /*now*/) {}
    /// Shows a sentence, which must be safe for a terminal, for a while.
    virtual void Note(std::string sentence) { notice.Set(std::move(sentence)); }
    /// The player leaves. Go on calling Advance until it is over.
    virtual void Leave() = 0;

    /// False until there is a simulation; only then may it be drawn.
    [[nodiscard]] virtual bool IsReady() { return true; }
    /// True, once, when it should be drawn again.
    virtual bool TakeChange(Time now) = 0;
    [[nodiscard]] virtual bool IsOver() const = 0;

    /// Keeps an output of the simulation for whoever shows the session, who must take them after each Advance.
    void AddOutput(SceneOutput output) { outputs.push_back(std::move(output)); }
    std::vector<SceneOutput> TakeOutputs() { return std::exchange(outputs, {}); }

protected:
    Notice notice;

private:
    std::vector<SceneOutput> outputs;
};

/// A simulation that someone plays. F3 shows its clocks, and no scene sees that key.
class LiveSession final : public Session {
public:
    /// `processorTime` tells the overlay how much work the frames take.
    LiveSession(SceneManager& manager, Rate fps, std::function<Time()> processorTime, int player = 1)
        : grid(manager, {.fps = fps}), processorTime(std::move(processorTime)), player(player) {}

    std::optional<Time> Advance(Time now) override;
    void Take(const Event& event, Time now) override;
    void SetSuspended(bool away, Time now) override { frames.SetPaused(suspended = away, now); }
    void Leave() override { hasLeft = true; }

    bool TakeChange(Time /*now*/) override { return std::exchange(changed, false); }
    [[nodiscard]] bool IsOver() const override { return hasLeft || !frames.HasFramesLeft(); }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] int Viewer() const override { return player; }
    [[nodiscard]] const SceneManager& Manager() override { return grid.Manager(); }

private:
    FrameGrid grid;
    PacedLoop frames{grid, 1};
    std::function<Time()> processorTime;
    int player;
    Time worked = processorTime();
    FrameMeter meter;
    bool showsClocks = false;
    bool suspended = false;
    bool changed = false;
    bool hasLeft = false;
};

/// A room's simulation as the hosting player sees it: with no delay, and nothing to predict. The code that runs the
/// room tells the session what has happened.
class HostedSession final : public Session {
public:
    /// Takes a seat. `stop` must end the game, and lead to End.
    HostedSession(Room& room, const SceneManager& manager, const std::string& name, std::function<void()> stop)
        : room(room), manager(manager), player(room.AddLocalPlayer(name)), stop(std::move(stop)) {}

    void NoteFrame() { changed = true; }
    void Note(std::string sentence) override;
    /// The link is shown while the game waits for players, in its first moments, and under F3.
    void Invite(std::string link) { invitation = std::move(link); }
    void End() { over = true; }

    std::optional<Time> Advance(Time /*now*/) override { return std::nullopt; }
    void Take(const Event& event, Time now) override;
    void Leave() override { stop(); }

    bool TakeChange(Time /*now*/) override { return std::exchange(changed, false); }
    [[nodiscard]] bool IsOver() const override { return over; }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] int Viewer() const override { return player; }
    [[nodiscard]] const SceneManager& Manager() override { return manager; }

private:
    Room& room;
    const SceneManager& manager;
    int player;
    std::function<void()> stop;
    Time began = manager.Now();
    std::string invitation;
    bool showsClocks = false;
    bool changed = true;
    bool over = false;
};

/// "player 2" or "watching", for a guest that the server has let in.
std::string DescribeSeat(const Guest& guest);

struct JoinedOptions {
    GuestOptions guest;
    /// Input events, whose times count from joining. Each is sent when the shown simulation reaches its time.
    std::shared_ptr<const EventList> script = std::make_shared<EventList>();
    /// The client leaves after this much of the timeline, counted from joining.
    std::chrono::nanoseconds stay = limits::timelineEnd;
    /// Added to the round trip, half each way, to try how a slower network feels.
    std::chrono::nanoseconds lag{};
    /// Called when the guest has acted on all that it has received. Until then nothing more need be read.
    std::function<void()> readOn = [] {};
};

/// Holds back what a guest sends and receives, each for the same time.
class Lag final : public Link {
public:
    using Time = std::chrono::nanoseconds;

    Lag(std::shared_ptr<Link> link, Time oneWay) : link(std::move(link)), oneWay(oneWay) {}

    void Send(std::string_view bytes) override {
        Hold(sent, [this, kept = std::string{bytes}] { link->Send(kept); });
    }
    [[nodiscard]] std::size_t Queued() const override { return link->Queued(); }
    void Close() override {
        Hold(sent, [this] { link->Close(); });
    }
    /// `deliver` hands the guest something that has just come.
    void Receive(std::function<void()> deliver) { Hold(received, std::move(deliver)); }

    /// Lets through what is due, and says how long after `now` there will be more. What has come since the last call
    /// counts as having come at `now`.
    Time Advance(Time now);

private:
    using Queue = std::deque<std::pair<std::optional<Time>, std::function<void()>>>;

    void Hold(Queue& queue, std::function<void()> action) const {
        oneWay == Time{} ? action() : void(queue.emplace_back(std::nullopt, std::move(action)));
    }

    std::shared_ptr<Link> link;
    Time oneWay;
    Queue sent, received;
};

/// A server's simulation, as one of its guests sees it. F3 shows how the prediction fares.
class JoinedSession final : public Session {
public:
    /// Throws InputError for options or a script that no server takes.
    JoinedSession(const Game& game, std::shared_ptr<Link> link, Time now, JoinedOptions given);

    void Receive(std::string_view bytes);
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
    [[nodiscard]] int Viewer() const override { return guest.Seat() ? guest.Seat()->player : 0; }
    [[nodiscard]] const SceneManager& Manager() override { return *guest.Shown(); }

private:
    /// The picture needs redrawing whenever one of these values changes.
    using Look = std::tuple<const SceneManager*, Time, std::uint64_t, std::optional<Lobby>, bool>;

    GuestOptions WithHooks(GuestOptions given);
    void FollowScript(Time now);
    [[nodiscard]] Time Stayed(const SceneManager& manager) const { return manager.Now() - guest.Seat()->joinedAt; }

    JoinedOptions options;
    std::shared_ptr<Lag> lag;
    Guest guest;
    std::optional<Look> drawn;
    std::size_t scripted = 0;
    std::uint64_t refusedEvents = 0;
    bool hasLeft = false;
    bool isDisconnected = false;
    bool catchingUp = false;
    bool showsClocks = false;
};

}  // namespace tactus::detail
