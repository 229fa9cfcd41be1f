#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tactus/core/duration.hpp>
#include <tactus/state/codec.hpp>
#include <tactus/time/rate.hpp>

namespace tactus {

/// A handle to a clock: a plain value that can be state. Older clocks compare less.
/// Using a default handle, or one whose clock has ended, throws.
class Clock {
public:
    static const Clock Gameplay;
    static const Clock UI;
    static const Clock Background;

    constexpr Clock() = default;

    constexpr auto operator<=>(const Clock&) const = default;

private:
    friend struct StateAs<Clock>;
    friend class detail::Timeline;

    static constexpr unsigned slotBits = 20;

    constexpr Clock(std::uint64_t age, std::uint32_t slot) : id(age << slotBits | slot) {}

    std::uint64_t id = 0;
};

inline constexpr Clock Clock::Gameplay{1, 0};
inline constexpr Clock Clock::UI{2, 1};
inline constexpr Clock Clock::Background{3, 2};

template <>
struct StateAs<Clock> {
    static std::uint64_t Save(Clock clock) { return clock.id; }
    static void Load(Clock& clock, std::uint64_t id) { clock.id = id; }
};

/// For AddClock.
struct ClockOptions {
    /// The clock also follows this one's scale and pause, and ends with it.
    std::optional<Clock> parent{};
    /// Of the clocks that are due at one instant, the lower order steps first, and then the older. From -128 to 127.
    int order = 0;
    /// Delays every step by this much of the clock's own time: at most a second, or one step if that is longer.
    Duration phase = std::chrono::nanoseconds{};
};

/// One clock as tools show it.
struct ClockInfo {
    Clock clock;
    std::string name;
    Rate rate;
    /// With those of its parents.
    double scale = 1;
    std::uint64_t ticks = 0;
    bool paused = false;
    int pauseCount = 0;
    /// The reason given for each hold on it.
    std::vector<std::string> holds;
};

}  // namespace tactus
