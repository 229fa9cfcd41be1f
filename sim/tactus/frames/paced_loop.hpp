#pragma once

#include <optional>

#include <tactus/frames/frame_loop.hpp>
#include <tactus/frames/pace.hpp>
#include <tactus/frames/pacing.hpp>

namespace tactus::detail {

/// A FrameLoop that follows a wall clock at some speed. It reads no clock: `now` is any steady reading. It begins
/// paused.
class PacedLoop {
public:
    using Time = std::chrono::nanoseconds;

    PacedLoop(FrameSource& source, double speed) : frames(source), speed(speed) {}

    [[nodiscard]] bool HasFramesLeft() const { return frames.Source().NextEnd().has_value(); }
    [[nodiscard]] double Speed() const { return speed; }
    /// Throws InputError unless it is valid in a Pacing.
    void SetSpeed(double wanted, Time now);
    void SetPaused(bool wanted, Time now);

    /// Where the timeline should be. After a restore or a seek, the pace goes on from where that has put it.
    Time Due(Time now);
    /// The event gets the instant of the timeline that matches `now`.
    void Feed(Event event, Time now);
    /// Runs the next frame if it is due. What cannot be caught up on is dropped, and is in the result.
    std::optional<FrameResult> RunIfDue(Time now);
    /// Runs frames whether or not they are due, as FrameLoop::Run does.
    template <class AfterFrame>
    void RunAtOnce(AfterFrame afterFrame) {
        frames.Run(afterFrame);
    }
    /// How long after `now` the next frame is due; nothing if it is paused or there is none.
    std::optional<Time> Wait(Time now);

private:
    [[nodiscard]] bool IsPaced() const { return !paused && speed != flatOut; }

    void Anchor(Time now, Time instant);

    FrameLoop frames;
    Pace pace;
    double speed;
    bool paused = true;
};

}  // namespace tactus::detail
