#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/state/codec.hpp>
#include <tactus/state/containers.hpp>

// Which runs a sweep has, and in what order. Everything here throws InputError.
namespace tactus::detail {

struct SeedRange {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
};
BOOST_DESCRIBE_STRUCT(SeedRange, (), (first, last))

struct SweepAxis {
    std::string key;
    std::vector<std::string> values;
};
BOOST_DESCRIBE_STRUCT(SweepAxis, (), (key, values))

/// "1..10000", "7" or "1,5,10..20". No seed may come twice.
std::vector<SeedRange> ParseSeeds(std::string_view text);
/// "a,b", "1..5" or "0..1:0.25". A value in double quotes is taken as it is.
std::vector<std::string> ParseAxisValues(std::string_view text);

/// Runs count from 1. The seed changes fastest, and the first axis slowest.
class SweepPlan {
public:
    SweepPlan(std::vector<SeedRange> seeds, std::vector<SweepAxis> axes);

    [[nodiscard]] std::uint64_t Runs() const { return runs; }
    [[nodiscard]] std::uint64_t SeedOf(std::uint64_t run) const;
    /// One for each axis.
    [[nodiscard]] std::vector<std::string> ValuesOf(std::uint64_t run) const;

    const std::vector<SeedRange> seeds;
    const std::vector<SweepAxis> axes;

private:
    std::uint64_t seedCount = 0;
    std::uint64_t runs = 0;
};

/// Every `count`th run from run `index` on, so that each shard has its share of slow and quick parameters.
struct Shard {
    std::uint64_t index = 1;
    std::uint64_t count = 1;

    /// Its rows count from 0.
    [[nodiscard]] std::uint64_t RunAt(std::uint64_t row) const { return index + row * count; }
    [[nodiscard]] std::uint64_t RowsOf(std::uint64_t runs) const { return (runs + count - index) / count; }
};

/// "2/4".
Shard ParseShard(std::string_view text);

}  // namespace tactus::detail
