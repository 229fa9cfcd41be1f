#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/sweep/plan.hpp>

namespace tactus::detail {
namespace {

/// The terms of a range are held in billionths, so that its steps are exact.
constexpr std::int64_t rangeUnit = 1'000'000'000;

std::optional<std::int64_t> ParseRangeTerm(std::string_view text) {
    text = Trim(text);
    const bool negative = text.starts_with('-');
    const std::optional<Fraction> term = ParseDecimal(text.substr(negative ? 1 : 0));
    constexpr auto unit = static_cast<std::uint64_t>(rangeUnit);
    if (!term || unit % term->denominator != 0 || term->numerator / term->denominator > unit) return std::nullopt;
    const auto scaled = static_cast<std::int64_t>(term->numerator * (unit / term->denominator));
    return negative ? -scaled : scaled;
}

std::string FormatRangeTerm(std::int64_t term) {
    const std::int64_t size = std::abs(term);
    std::string text = fmt::format("{}{}.{:09}", term < 0 ? "-" : "", size / rangeUnit, size % rangeUnit);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

/// Text such as ../map is not a range.
bool LooksLikeRange(std::string_view text) {
    return text.find("..") != std::string_view::npos &&
           text.find_first_not_of("0123456789.:- ") == std::string_view::npos;
}

void AppendRange(std::vector<std::string>& values, std::string_view text) {
    const std::size_t dots = text.find("..");
    const std::size_t colon = text.find(':', dots);
    const auto first = ParseRangeTerm(text.substr(0, dots));
    const auto last = ParseRangeTerm(text.substr(0, colon).substr(dots + 2));
    const auto step = colon == std::string_view::npos ? rangeUnit : ParseRangeTerm(text.substr(colon + 1));
    if (!first || !last || !step || *step <= 0 || *last < *first || text.find("...") != std::string_view::npos) {
        throw InputError(
            fmt::format("{} is not a rising range like 1..5 or 0..1:0.25, with terms up to a billion and "
                        "at most nine decimals",
                        Excerpt(text)));
    }
    if (colon == std::string_view::npos && (*last - *first) % rangeUnit != 0) {
        throw InputError(fmt::format("{} needs a step, as in 0..0.5:0.1", Excerpt(text)));
    }
    if (static_cast<std::uint64_t>((*last - *first) / *step) + values.size() >= limits::sweepValues) {
        throw InputError(fmt::format("a parameter can have at most {} values", limits::sweepValues));
    }
    for (std::int64_t term = *first; term <= *last; term += *step) values.push_back(FormatRangeTerm(term));
}

[[noreturn]] void RefuseRunCount() {
    throw InputError(fmt::format("a sweep can have at most {} runs", limits::sweepRuns));
}

}  // namespace

std::vector<SeedRange> ParseSeeds(std::string_view text) {
    std::vector<SeedRange> ranges;
    for (const Field& field : SplitFields(text, {.separators = ",", .skipEmpty = true})) {
        const std::string_view item = field.text;
        const std::size_t dots = item.find("..");
        const auto first = ParseInteger<std::uint64_t>(Trim(item.substr(0, dots)));
        const auto last =
            dots == std::string_view::npos ? first : ParseInteger<std::uint64_t>(Trim(item.substr(dots + 2)));
        if (!first || !last || *last < *first) {
            throw InputError(fmt::format("{} is not a seed or a rising range of seeds like 1..1000", Excerpt(item)));
        }
        if (item.size() > 1 && item.starts_with('0') && dots != 1) {
            throw InputError(
                fmt::format("{} starts with 0; write numbers without thousands separators", Excerpt(item)));
        }
        for (const SeedRange& other : ranges) {
            if (*first > other.last || *last < other.first) continue;
            throw InputError(fmt::format("seed {} is given twice", std::max(*first, other.first)));
        }
        ranges.push_back({*first, *last});
    }
    if (ranges.empty()) throw InputError("no seed is given");
    return ranges;
}

std::vector<std::string> ParseAxisValues(std::string_view text) {
    std::vector<std::string> values;
    for (const Field& field : SplitFields(text, {.separators = ",", .skipEmpty = true})) {
        if (!field.quoted && LooksLikeRange(field.text)) {
            AppendRange(values, field.text);
        } else {
            values.push_back(field.text);
        }
    }
    if (values.empty()) throw InputError("no value is given");
    std::set<std::string_view> seen;
    for (const std::string& value : values) {
        if (seen.insert(value).second) continue;
        throw InputError(
            fmt::format("{} is given twice; commas part values, so write decimals with a point", Excerpt(value)));
    }
    return values;
}

SweepPlan::SweepPlan(std::vector<SeedRange> givenSeeds, std::vector<SweepAxis> givenAxes)
    : seeds(std::move(givenSeeds)), axes(std::move(givenAxes)) {
    for (const SeedRange& range : seeds) {
        if (range.last - range.first >= limits::sweepRuns - seedCount) RefuseRunCount();
        seedCount += range.last - range.first + 1;
    }
    runs = seedCount;
    for (const SweepAxis& axis : axes) {
        if (axis.values.size() > limits::sweepRuns / runs) RefuseRunCount();
        runs *= axis.values.size();
    }
}

std::uint64_t SweepPlan::SeedOf(std::uint64_t run) const {
    std::uint64_t place = (run - 1) % seedCount;
    auto range = seeds.begin();
    for (; place > range->last - range->first; ++range) place -= range->last - range->first + 1;
    return range->first + place;
}

std::vector<std::string> SweepPlan::ValuesOf(std::uint64_t run) const {
    std::vector<std::string> values(axes.size());
    std::uint64_t place = (run - 1) / seedCount;
    for (std::size_t axis = axes.size(); axis-- > 0; place /= axes[axis].values.size()) {
        values[axis] = axes[axis].values[place % axes[axis].values.size()];
    }
    return values;
}

Shard ParseShard(std::string_view text) {
    const std::size_t slash = text.find('/');
    const auto index = ParseInteger<std::uint64_t>(Trim(text.substr(0, slash)));
    const auto count = ParseInteger<std::uint64_t>(Trim(text.substr(slash + 1)));
    if (slash == std::string_view::npos || !index || !count || *index < 1 || *index > *count) {
        throw InputError(fmt::format("{} is not a shard; they count from 1, as in 1/4 to 4/4", Excerpt(text)));
    }
    if (*count > limits::sweepShards) {
        throw InputError(fmt::format("a sweep can have at most {} shards", limits::sweepShards));
    }
    return {*index, *count};
}

}  // namespace tactus::detail
