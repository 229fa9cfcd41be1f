#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/core/duration.hpp>
#include <tactus/state/codec.hpp>

namespace tactus {

/// Steps a second, as an exact fraction in lowest terms. Make one with Hz.
class Rate {
public:
    Rate() = default;

    [[nodiscard]] std::uint32_t Numerator() const { return numerator; }
    [[nodiscard]] std::uint32_t Denominator() const { return denominator; }
    [[nodiscard]] double Hertz() const { return static_cast<double>(numerator) / denominator; }

    bool operator==(const Rate&) const = default;

private:
    friend Rate Hz(std::int64_t steps, std::int64_t seconds);

    std::uint32_t numerator = 60;
    std::uint32_t denominator = 1;
};

/// `Hz(50)`, `Hz(30000, 1001)`. Throws unless both terms are positive and fit 32 bits, and the rate is at most 100 kHz.
Rate Hz(std::int64_t steps, std::int64_t seconds = 1);
/// A rate is exact: write `Hz(2997, 100)`, not `Hz(29.97)`.
Rate Hz(std::floating_point auto steps, std::int64_t seconds = 1) = delete;
Rate Hz(std::int64_t steps, std::floating_point auto seconds) = delete;

namespace detail {

/// Reads "50", "29.97" or "30000/1001", with or without "Hz". Throws InputError.
Rate ParseRate(std::string_view text);
std::string FormatRate(Rate rate);

struct StoredRate {
    std::uint32_t steps = 0;
    std::uint32_t seconds = 0;
};
BOOST_DESCRIBE_STRUCT(StoredRate, (), (steps, seconds))

}  // namespace detail

template <>
struct StateAs<Rate> {
    static detail::StoredRate Save(Rate rate) { return {rate.Numerator(), rate.Denominator()}; }
    static void Load(Rate& rate, detail::StoredRate stored) { rate = Hz(stored.steps, stored.seconds); }
};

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
    /// The effective scale, which includes the scales of the clock's parents.
    double scale = 1;
    std::uint64_t ticks = 0;
    bool paused = false;
    int pauseCount = 0;
    /// The reason given for each hold on it.
    std::vector<std::string> holds;
};

}  // namespace tactus
