#include <deque>

#include <fmt/format.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/sweep_report.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/replacement_file.hpp>
#include <tactus/sweep/merge.hpp>

namespace tactus::detail {
namespace {

std::vector<SweepReader> ReadShardHeaders(std::deque<std::ifstream>& streams, const std::vector<std::string>& paths) {
    std::vector<SweepReader> shards;
    shards.reserve(paths.size());
    for (std::size_t index = 0; index < paths.size(); ++index) {
        streams[index].clear();
        if (!streams[index].seekg(0)) throw InputError(Quote(paths[index]) + " must be a file that can be read twice");
        shards.emplace_back(streams[index], paths[index]);
    }
    return shards;
}

Status Merge(Invocation& invocation) {
    const std::vector<std::string> paths = invocation.arguments.All("SHARD");
    if (paths.size() > limits::sweepShards) {
        throw InputError(fmt::format("a sweep can have at most {} shards", limits::sweepShards));
    }
    std::deque<std::ifstream> streams;
    for (const std::string& path : paths) streams.push_back(invocation.OpenFile(path));
    const std::string path = *invocation.ClaimOutput("--out");

    // Checked to the end first, so that a merge that is refused changes nothing.
    std::vector<SweepReader> shards = ReadShardHeaders(streams, paths);
    SweepSummary summary{shards.front().Layout()};
    MergeShards(shards, [&](const SweepRow& row) { summary.Add(row); });

    shards = ReadShardHeaders(streams, paths);
    ReplacementFile file{path};
    file.Write(shards.front().Layout().HeaderLine());
    MergeShards(shards, [&](const SweepRow& row) { file.Write(row.line); });
    file.Commit();
    return ReportSweep(invocation, summary, path);
}

}  // namespace

Command MergeCommand() {
    return {"merge",
            "Join the shards of a sweep, and check that every run is there once",
            "merge shard-*.csv -o runs.csv",
            {{"SHARD", "", "The files that sweep --shard wrote, in any order", true, true},
             {"-o,--out", "FILE.csv", "The file that the sweep would have written in one piece", false, true}},
            Merge,
            false};
}

}  // namespace tactus::detail
