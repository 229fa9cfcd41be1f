#pragma once

#include <tactus/sweep/runs.hpp>
#include <tactus/sweep/summary.hpp>

namespace tactus::detail {

/// Reads what an earlier start of this shard wrote into the summary, and gives how many bytes of the file are to be
/// kept, which leaves out a row that was only partly written. Throws InputError if the file holds anything else.
std::uint64_t ResumeSweep(const std::string& path, const SweepRuns& runs, Shard shard, SweepSummary& summary);

}  // namespace tactus::detail
