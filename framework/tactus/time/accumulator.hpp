#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>

#include <tactus/core/intrinsics.hpp>

namespace tactus::detail {

/// Nanoseconds on the timeline.
using Instant = std::chrono::nanoseconds::rep;
inline constexpr Instant neverDue = std::numeric_limits<Instant>::max();

/// The exact progress of one clock towards its next step.
///
/// The phase grows by `speed` each nanosecond, and a step takes `full` from it. Nothing is added as time passes: the
/// phase is worked out from when the next step is due. At a steady speed a step needs no division, because the period
/// is kept as a quotient and a remainder.
class Accumulator {
public:
    /// The phase for each unit of a delay.
    static constexpr std::uint64_t delayScale = 1'000'000;

    /// The next step takes this much more phase than the others. Call Restart after it.
    void SetDelay(std::uint64_t units) { delay = units; }
    [[nodiscard]] std::uint64_t Delay() const { return delay; }
    [[nodiscard]] UInt128 DelayPhase() const { return UInt128{delay} * delayScale; }

    /// Goes on from `startPhase` at `now`. A speed of 0 stands still.
    void Restart(Instant now, UInt128 startPhase, std::uint64_t newSpeed, UInt128 newFull);

    [[nodiscard]] UInt128 Phase(Instant now) const {
        if (steady) return full + excess - UInt128{speed} * static_cast<std::uint64_t>(due - now);
        return phase + UInt128{speed} * static_cast<std::uint64_t>(now - anchor);
    }
    /// The phase without the delay, which is 0 until that has passed.
    [[nodiscard]] UInt128 Progress(Instant now) const { return std::max(Phase(now), DelayPhase()) - DelayPhase(); }
    [[nodiscard]] UInt128 Full() const { return full; }
    [[nodiscard]] Instant Due() const { return due; }

    /// Takes the step that is due, and returns when the next is.
    Instant Step() {
        if (!steady) [[unlikely]] {
            StepUnsteadily();
            return due;
        }
        const bool longer = periodRest > excess;
        excess += (longer ? speed : 0) - periodRest;
        return due += period + (longer ? 1 : 0);
    }

private:
    void StepUnsteadily();
    Instant due = neverDue;
    std::uint64_t speed = 0;

    /// When steady, the phase at `due` is `full + excess`, and `full == period * speed + periodRest`.
    std::uint64_t excess = 0;
    std::int64_t period = 0;
    std::uint64_t periodRest = 0;
    bool steady = false;

    /// Otherwise the phase was `phase` at `anchor`: the clock is still, overdue, delayed, or too slow for 64 bits.
    Instant anchor = 0;
    std::uint64_t delay = 0;
    UInt128 phase = 0;
    UInt128 full = 1;
};

}  // namespace tactus::detail
