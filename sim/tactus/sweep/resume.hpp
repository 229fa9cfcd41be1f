#pragma once

#include <tactus/sweep/pool.hpp>
#include <tactus/sweep/runs.hpp>
#include <tactus/sweep/summary.hpp>

namespace tactus::detail {

/// What an earlier start of a shard has left in its file.
struct EarlierRows {
    /// How much of the file is to be kept, which leaves out a row that was only partly written.
    std::uint64_t bytes = 0;
    /// Of the rows' lines, each seeded with the digest before it.
    std::uint64_t digest = 0;
};

/// Reads the rows into the summary. Throws InputError if the file holds anything else.
EarlierRows ReadEarlierRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepSummary& summary);

/// Runs the rows of the shard from `jobs.first` up to `jobs.end` again, and writes nothing. Throws InputError if one of
/// them, or its trace, is not what is there.
void CheckEarlierRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepJobs jobs,
                      std::atomic<bool>& stop);

}  // namespace tactus::detail
