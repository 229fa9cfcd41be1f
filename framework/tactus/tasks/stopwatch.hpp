#pragma once

#include <chrono>

#include <tactus/core/wide.hpp>

namespace tactus::detail {

class Job;

/// Measures the time of a job's clock, for Play.
struct Stopwatch {
    /// Starts to time `timed`, and gives the first lap: what its last wait left over.
    std::chrono::nanoseconds Start(Job& timed);
    /// Call once in each later step. It gives the time that has passed and that no earlier lap had.
    std::chrono::nanoseconds Lap();
    /// Leaves the end of the last lap to the job's next wait.
    void GiveBack(std::chrono::nanoseconds leftOver) const;

    Job* job = nullptr;
    /// In the scheduler's units.
    UInt128 start = 0;
    /// The sum of the laps.
    std::chrono::nanoseconds measured{};
};

}  // namespace tactus::detail
