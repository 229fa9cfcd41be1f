#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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
    /// What the player has done.
    virtual void Take(const Event& event, Time now) = 0;
    virtual void SetSuspended(bool /*away*/, Time /*now*/) {}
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

private:
    std::vector<SceneOutput> outputs;
};

/// A simulation that someone plays. F3 shows its clocks, and no scene sees that key.
class LiveSession final : public Session {
public:
    /// `processorTime` tells the overlay how much work the frames take.
    LiveSession(SceneManager& manager, Rate fps, std::function<Time()> processorTime)
        : grid(manager, {.fps = fps}), processorTime(std::move(processorTime)) {}

    std::optional<Time> Advance(Time now) override;
    void Take(const Event& event, Time now) override;
    void SetSuspended(bool away, Time now) override { frames.SetPaused(suspended = away, now); }
    void Leave() override { hasLeft = true; }

    bool TakeChange(Time /*now*/) override { return std::exchange(changed, false); }
    [[nodiscard]] bool IsOver() const override { return hasLeft || !frames.HasFramesLeft(); }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] const SceneManager& Manager() override { return grid.Manager(); }

private:
    FrameGrid grid;
    PacedLoop frames{grid, 1};
    std::function<Time()> processorTime;
    Time worked = processorTime();
    FrameMeter meter;
    bool showsClocks = false;
    bool suspended = false;
    bool changed = false;
    bool hasLeft = false;
};

/// A room's simulation, as a player at the server sees it: with no delay, and nothing to predict. Whoever runs the room
/// tells it what has happened.
class HostedSession final : public Session {
public:
    /// Takes a seat. `stop` must end the game, and lead to End.
    HostedSession(Room& room, const SceneManager& manager, const std::string& name, std::function<void()> stop)
        : room(room), manager(manager), player(room.AddLocalPlayer(name)), stop(std::move(stop)) {}

    void NoteFrame() { changed = true; }
    /// A line of the room's log.
    void Note(std::string line);
    void End() { over = true; }

    std::optional<Time> Advance(Time /*now*/) override { return std::nullopt; }
    void Take(const Event& event, Time now) override;
    void Leave() override { stop(); }

    bool TakeChange(Time /*now*/) override { return std::exchange(changed, false); }
    [[nodiscard]] bool IsOver() const override { return over; }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] const SceneManager& Manager() override { return manager; }

private:
    Room& room;
    const SceneManager& manager;
    int player;
    std::function<void()> stop;
    Notice notice;
    bool showsClocks = false;
    bool changed = true;
    bool over = false;
};

}  // namespace tactus::detail
