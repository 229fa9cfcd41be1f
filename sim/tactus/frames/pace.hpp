#pragma once

#include <chrono>

namespace tactus::detail {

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

}  // namespace tactus::detail
