#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <source_location>
#include <string>

#include <tactus/core/duration.hpp>
#include <tactus/core/error.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

/// How often, and on which clock, `Every` fires: `3`, `Clock::UI` or `{3, Clock::UI}`. By default it fires until it is
/// cancelled, on the node's clock.
struct Repeats {
    Repeats() = default;
    Repeats(std::int64_t count, std::optional<Clock> clock = {}) : count(count), clock(clock) {}
    Repeats(Clock clock) : clock(clock) {}

    std::int64_t count = std::numeric_limits<std::int64_t>::max();
    std::optional<Clock> clock;
};

namespace detail {
inline void ExpectRepeatable(Duration period, std::int64_t count) {
    if (period.Nanoseconds() == 0ns) throw Error("the period of Every must be more than 0");
    if (count < 0) throw Error("the count of Every cannot be negative");
}

/// Where a task or a parallel loop was started, so that a message can name it.
using CallSite = std::source_location;

/// "flock.cpp:31".
inline std::string NameOf(const CallSite& site) {
    const std::string path = site.file_name();
    return path.substr(path.find_last_of("/\\") + 1) + ':' + std::to_string(site.line());
}
}  // namespace detail

}  // namespace tactus
