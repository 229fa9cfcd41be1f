#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/intrinsics.hpp>
#include <tactus/core/text.hpp>

namespace tactus {
namespace {

using detail::UInt128;

constexpr auto longestDuration = static_cast<std::uint64_t>(detail::limits::timelineEnd.count());
constexpr const char* tooLong = "longer than the timeline, which ends at 2^62 ns (146 years)";

struct TimeUnit {
    std::string_view name;
    std::chrono::nanoseconds length;
};

constexpr std::array<TimeUnit, 11> timeUnits{{{"ns", 1ns},
                                              {"us", 1us},
                                              {"µs", 1us},
                                              {"μs", 1us},
                                              {"ms", 1ms},
                                              {"s", 1s},
                                              {"sec", 1s},
                                              {"m", 1min},
                                              {"min", 1min},
                                              {"h", 1h},
                                              {"d", 24h}}};

std::optional<std::chrono::nanoseconds> FindTimeUnit(std::string_view name) {
    const auto unit = std::ranges::find(timeUnits, detail::Lower(name), &TimeUnit::name);
    return unit == timeUnits.end() ? std::nullopt : std::optional{unit->length};
}

std::string_view TakeFront(std::string_view& text, std::size_t length) {
    const std::string_view front = text.substr(0, length);
    text.remove_prefix(front.size());
    return front;
}

/// A count of units, in nanoseconds; more than the longest duration if it is too large.
std::optional<UInt128> ScaleCount(std::string_view count, std::chrono::nanoseconds unit) {
    const auto length = static_cast<std::uint64_t>(unit.count());
    if (const auto exact = detail::ParseDecimal(count)) {
        return (UInt128{exact->numerator} * length + exact->denominator / 2) / exact->denominator;
    }
    const auto real = detail::ParseReal(count);
    if (!real) return std::nullopt;
    return static_cast<UInt128>(
        std::min(std::round(*real * static_cast<double>(length)), 2 * static_cast<double>(longestDuration)));
}

}  // namespace

void Duration::RefuseNegative() { throw Error("a duration cannot be negative"); }

std::chrono::nanoseconds Duration::FromReal(double nanoseconds) {
    if (std::isnan(nanoseconds)) throw Error("a duration cannot be NaN");
    if (nanoseconds < 0) RefuseNegative();
    if (nanoseconds > static_cast<double>(longestDuration)) throw Error(fmt::format("a duration is {}", tooLong));
    return std::chrono::nanoseconds{static_cast<std::int64_t>(std::round(nanoseconds))};
}

std::chrono::nanoseconds Duration::FromWhole(std::uint64_t count, std::uint64_t numerator, std::uint64_t denominator) {
    UInt128 nanoseconds = UInt128{count} * numerator;
    if (denominator != 1) nanoseconds = (nanoseconds + denominator / 2) / denominator;
    if (nanoseconds > longestDuration) throw Error(fmt::format("a duration is {}", tooLong));
    return std::chrono::nanoseconds{static_cast<std::int64_t>(nanoseconds)};
}

namespace detail {

bool IsDurationUnit(std::string_view text) { return FindTimeUnit(text).has_value(); }

std::chrono::nanoseconds ParseDuration(std::string_view text) {
    std::string_view rest = Trim(text);
    if (rest.starts_with('-')) throw InputError(fmt::format("{} is negative, and a time cannot be", Excerpt(text)));
    // "1:30" alone could be minutes or hours, so a clock's reading needs its decimals or all three parts.
    const auto colons = std::ranges::count(rest, ':');
    std::string withUnits{rest};
    if (rest.find_first_not_of("0123456789:.") == std::string_view::npos &&
        (colons == 2 || (colons == 1 && rest.find('.', rest.find(':')) != std::string_view::npos))) {
        withUnits[withUnits.rfind(':')] = 'm';
        std::ranges::replace(withUnits, ':', 'h');
        rest = withUnits += 's';
    }
    UInt128 total = 0;
    bool first = true;
    do {
        const std::string_view count = TakeFront(rest, rest.find_first_not_of("0123456789.eE+-"));
        const std::string_view name = Trim(TakeFront(rest, rest.find_first_of("0123456789.")));
        const auto unit = FindTimeUnit(name.empty() && first && rest.empty() ? "s" : name);
        const auto part = unit && !count.starts_with('-') ? ScaleCount(count, *unit) : std::nullopt;
        if (!part) {
            throw InputError(fmt::format(
                "{} is not a time; write it like 1.5s or 250ms (units: ns, us, ms, s, m, h, d)", Excerpt(text)));
        }
        total += *part;
        if (total > longestDuration) throw InputError(fmt::format("{} is {}", Excerpt(text), tooLong));
        first = false;
    } while (!rest.empty());
    return std::chrono::nanoseconds{static_cast<std::int64_t>(total)};
}

std::string FormatSeconds(std::chrono::nanoseconds duration) {
    std::string text = fmt::format("{}.{:09}", duration / 1s, (duration % 1s).count());
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

std::string FormatDuration(std::chrono::nanoseconds duration) { return FormatSeconds(duration) + 's'; }

}  // namespace detail
}  // namespace tactus
