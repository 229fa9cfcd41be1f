#pragma once

#include <atomic>
#include <functional>

#include <tactus/sweep/file.hpp>

namespace tactus::detail {

struct SweepJobs {
    /// Rows `first` to `end - 1` are made.
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::size_t threads = 1;
    /// Called on any of the threads. It gives nothing once it sees that the work is to stop.
    std::function<std::optional<SweepRow>(std::uint64_t row)> make;
    /// Called on the caller's thread with the next rows, in order, within 100 ms of when they are ready.
    std::function<void(const std::vector<SweepRow>& rows)> take;
};

/// Returns when every row is taken, or soon after `stop` is set. Only a bounded number of rows wait for an earlier one.
/// If a function throws, it sets `stop` and throws that.
void RunInOrder(const SweepJobs& jobs, std::atomic<bool>& stop);

}  // namespace tactus::detail
