#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include <tactus/pacing/pacing.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/time/step_queue.hpp>

namespace tactus::detail {

/// Decides where a simulation's frames end, and runs them: from a grid, or from a recording.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    [[nodiscard]] virtual SceneManager& Manager() = 0;
    /// The instant at which the next frame ends; nothing once the run is over.
    [[nodiscard]] virtual std::optional<std::chrono::nanoseconds> NextEnd() const = 0;
    /// Runs one frame. The wall clock has reached `due`, so a source that may leave frames out can go that far.
    virtual FrameResult RunNext(std::chrono::nanoseconds due) = 0;
};

/// Runs frames, and stamps live events with their instant. It knows nothing of the wall clock: PacedLoop and Host tell
/// it how far ahead that is.
class FrameLoop {
public:
    using Time = std::chrono::nanoseconds;

    explicit FrameLoop(FrameSource& source) : source(source), reached(source.Manager().Now()) {}

    [[nodiscard]] FrameSource& Source() const { return source; }

    /// Runs frames until the source has none, or `afterFrame` gives false for one. The first may be longer by as much
    /// as `late`, if the source can leave frames out.
    template <class AfterFrame>
    void Run(AfterFrame afterFrame, Time late = {}) {
        while (const auto end = source.NextEnd()) {
            const FrameResult frame = source.RunNext(*end + std::exchange(late, {}));
            reached += frame.length;
            if (!afterFrame(frame)) return;
        }
    }
    void RunToEnd() {
        Run([](const FrameResult& /*frame*/) { return true; });
    }

    /// The event arrives `ahead` of the simulation's instant, and after those that were fed before it.
    void Feed(Event event, Time ahead) {
        TakeJump();
        // Anything later would wait for time that is about to be dropped.
        const Time stamp = std::max(lastStamp, reached + std::clamp(ahead, Time{}, limits::frameLength));
        source.Manager().FeedAt(stamp, std::move(event));
        lastStamp = stamp;
    }

    /// How far something other than this loop, such as a restore or a seek, has moved the timeline since the last call.
    Time TakeJump() {
        const Time now = source.Manager().Now();
        if (now != reached) lastStamp = {};
        return now - std::exchange(reached, now);
    }

private:
    FrameSource& source;
    Time reached;
    Time lastStamp{};
};

/// Where that many frames end, each cut into `parts`: `count / parts / fps`, rounded up to a nanosecond.
inline std::chrono::nanoseconds EndOfFrames(Rate fps, UInt128 count, std::uint64_t parts = 1) {
    return std::chrono::nanoseconds{static_cast<Instant>(
        DivideRoundingUp(count * std::nano::den * fps.Denominator(), UInt128{fps.Numerator()} * parts))};
}

/// How many frames have ended by that instant.
inline std::uint64_t FramesBy(Rate fps, std::chrono::nanoseconds instant) {
    return static_cast<std::uint64_t>(UInt128{static_cast<std::uint64_t>(instant.count())} * fps.Numerator() /
                                      (UInt128{std::nano::den} * fps.Denominator()));
}

/// The frames of a live run, which end where EndOfFrames says. Late ones are left out.
class FrameGrid final : public FrameSource {
public:
    /// Throws InputError if the pacing is not valid.
    FrameGrid(SceneManager& manager, const Pacing& pacing);

    [[nodiscard]] SceneManager& Manager() override { return manager; }
    [[nodiscard]] std::optional<std::chrono::nanoseconds> NextEnd() const override;
    FrameResult RunNext(std::chrono::nanoseconds due) override;
    /// Where RunNext would end the frame, unless the budget of steps cuts it.
    [[nodiscard]] std::chrono::nanoseconds EndFor(std::chrono::nanoseconds due) const;

private:
    /// The first instant of the grid after `now`.
    [[nodiscard]] Instant After(Instant now) const {
        if (now != cursorAt) MoveCursor(now);
        return cursor.Due();
    }
    void MoveCursor(Instant now) const;

    SceneManager& manager;
    Rate fps;
    Instant until;
    FrameLimits frameLimits;

    /// Follows the grid without dividing while frames run one after another; it is next due after `cursorAt`.
    mutable Accumulator cursor;
    mutable Instant cursorAt = -1;
};

/// Ties a timeline to readings of a wall clock, at a finite speed. Every deadline is worked out from one anchor, so
/// errors do not add up.
class Pace {
public:
    using Time = std::chrono::nanoseconds;

    /// From here on the timeline is at `instant` when the wall clock reads `reading`.
    void Anchor(Time reading, Time instant, double newSpeed);
    /// Every reading now stands for an instant that much later.
    void Shift(Time change) { anchorInstant += change; }
    /// Where the timeline should be. A reading that has gone back counts as no time passed.
    Time InstantAt(Time reading);
    /// How long after `reading` the timeline should reach `instant`; 0 if it is already due.
    Time Wait(Time reading, Time instant);

    /// The rule for overload: time that one long frame cannot make up for is dropped. But at a high speed a moment's
    /// delay is many frames, and is soon made up, so there lateness counts in wall time.
    [[nodiscard]] bool IsTooLate(Time behind) const;

private:
    Time anchorReading{};
    Time anchorInstant{};
    Time lastReading{};
    double speed = 1;
};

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
