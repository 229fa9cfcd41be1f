#pragma once

#include <functional>
#include <vector>

#include <tactus/sweep/file.hpp>

namespace tactus::detail {

/// Gives `take` the rows of the shards in order of run, holding one row of each. Throws InputError, naming the files,
/// unless they have every run of one sweep exactly once.
void MergeShards(std::vector<SweepReader>& shards, const std::function<void(const SweepRow&)>& take);

}  // namespace tactus::detail
