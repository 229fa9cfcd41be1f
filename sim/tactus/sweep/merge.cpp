#include <map>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/sweep/merge.hpp>

namespace tactus::detail {
namespace {

class ShardMerger {
public:
    explicit ShardMerger(std::vector<SweepReader>& shards) : shards(shards), lastRuns(shards.size()) {}

    void Run(const std::function<void(const SweepRow&)>& take) {
        for (std::size_t shard = 0; shard < shards.size(); ++shard) {
            if (shards[shard].Layout().Names() != shards.front().Layout().Names()) {
                throw InputError(fmt::format("{} has other columns than {}, so it is not of the same sweep",
                                             NameOf(shard), NameOf(0)));
            }
            ReadFrom(shard);
        }
        if (!sweep) throw InputError("these files have no rows");
        for (std::uint64_t run = 1; run <= sweep->runs; ++run) {
            const auto next = heads.extract(run);
            if (next.empty()) RefuseMissing(run);
            take(next.mapped().row);
            ReadFrom(next.mapped().shard);
        }
    }

private:
    struct Head {
        std::size_t shard;
        SweepRow row;
    };

    [[nodiscard]] std::string NameOf(std::size_t shard) const { return Quote(shards[shard].Source()); }

    void ReadFrom(std::size_t shard) {
        std::optional<SweepRow> row = shards[shard].Next();
        if (!row) return;
        if (!sweep) {
            sweep = row->sweep;
            firstShard = shard;
        }
        if (row->sweep != *sweep) {
            throw shards[shard].Fault(
                fmt::format("this row is of another sweep than {}: the game, its version, the "
                            "seeds, a parameter or another option differs",
                            NameOf(firstShard)));
        }
        const std::uint64_t run = row->run;
        const std::uint64_t before = std::exchange(lastRuns[shard], run);
        if (run <= before) throw shards[shard].Fault(fmt::format("run {} comes after run {}", run, before));
        if (before != 0 && stride == 0) stride = run - before;
        if (const auto [other, isNew] = heads.try_emplace(run, Head{shard, std::move(*row)}); !isNew) {
            throw InputError(fmt::format("run {} is in both {} and {}; give each shard of one split once", run,
                                         NameOf(other->second.shard), NameOf(shard)));
        }
    }

    [[noreturn]] void RefuseMissing(std::uint64_t run) const {
        const std::string missing = fmt::format("run {} of {} is missing", run, sweep->runs);
        if (stride == 0) throw InputError(missing + ": its shard is not among these files, or is not finished");
        const std::string shard = fmt::format("shard {}/{}", (run - 1) % stride + 1, stride);
        for (std::size_t index = 0; index < shards.size(); ++index) {
            if (lastRuns[index] == 0 || lastRuns[index] % stride != run % stride) continue;
            throw InputError(fmt::format("{}: {} in {} {}", missing, shard, NameOf(index),
                                         lastRuns[index] < run ? "is not finished; run it again to carry on"
                                                               : "has lost rows or been reordered"));
        }
        throw InputError(fmt::format("{}: none of these files has rows of {}", missing, shard));
    }

    std::vector<SweepReader>& shards;
    /// The next row of each shard, by its run.
    std::map<std::uint64_t, Head> heads;
    std::vector<std::uint64_t> lastRuns;
    std::optional<SweepIdentity> sweep;
    std::size_t firstShard = 0;
    /// The number of shards, as the gap between two rows of one shows it.
    std::uint64_t stride = 0;
};

}  // namespace

void MergeShards(std::vector<SweepReader>& shards, const std::function<void(const SweepRow&)>& take) {
    ShardMerger{shards}.Run(take);
}

}  // namespace tactus::detail
