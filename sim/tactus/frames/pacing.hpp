#pragma once

#include <chrono>
#include <exception>
#include <limits>

#include <tactus/core/limits.hpp>
#include <tactus/scene/frame.hpp>

namespace tactus {

/// The speed at which nothing waits for the wall clock, and no frame is left out.
inline constexpr double flatOut = std::numeric_limits<double>::infinity();

/// How a simulation follows the wall clock, and for how long.
struct Pacing {
    /// Seconds of timeline in a second of wall time: from 0.001 to 1,000,000, or flatOut.
    double speed = 1;
    /// Frames in a second of timeline; at least 4.
    Rate fps = Hz(60);
    /// Busy-wait this long before a frame: less jitter, more CPU.
    std::chrono::nanoseconds spin{};
    /// The run ends at this instant of the timeline, at `limits.lastTick`, or when the simulation quits.
    std::chrono::nanoseconds until = detail::limits::timelineEnd;
    FrameLimits limits{};
};

/// How a run ended.
struct RunResult {
    bool cancelled = false;
    /// From the simulation, an observer or the frame hook.
    std::exception_ptr error{};
    /// All the time that overload left out.
    std::chrono::nanoseconds dropped{};
};

namespace detail {

/// These throw InputError.
void ValidateSpeed(double speed);
void Validate(const Pacing& pacing);

}  // namespace detail
}  // namespace tactus
