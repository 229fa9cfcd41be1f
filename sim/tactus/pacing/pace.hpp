#pragma once

#include <chrono>

#include <tactus/pacing/frame_source.hpp>

namespace tactus::detail {

/// Ties a timeline to readings of a wall clock, at a finite speed. Every deadline is worked out from one anchor, so
/// errors do not add up. It reads no clock itself.
class Pace {
public:
    using Nanoseconds = std::chrono::nanoseconds;

    /// From here on the timeline is at `instant` when the wall clock reads `reading`.
    void Anchor(Nanoseconds reading, Nanoseconds instant, double newSpeed);

    /// Call with the simulation's instant before any other call. If something other than RunFrame has moved it, such as
    /// a restore, the pace goes on from there.
    void Follow(Nanoseconds now);
    /// Where the timeline should be. A reading that has gone back counts as no time passed.
    Nanoseconds InstantAt(Nanoseconds reading);
    /// How long after `reading` the timeline should reach `instant`; 0 if it is already due.
    Nanoseconds Wait(Nanoseconds reading, Nanoseconds instant);

    /// Runs the source's next frame. What cannot be caught up on is dropped, and is in the result.
    FrameResult RunFrame(FrameSource& source, Nanoseconds reading);

    /// The instant for an event that arrives at `reading`. Events keep their order.
    Nanoseconds Stamp(Nanoseconds reading, Nanoseconds now);

private:
    Nanoseconds anchorReading{};
    Nanoseconds anchorInstant{};
    Nanoseconds lastReading{};
    Nanoseconds lastStamp{};
    Nanoseconds lastNow{};
    double speed = 1;
};

}  // namespace tactus::detail
