#include <limits>
#include <numeric>

#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

Rate Hz(std::int64_t steps, std::int64_t seconds) {
    if (steps <= 0 || seconds <= 0) throw Error("a rate must be more than 0 Hz");
    const std::int64_t common = std::gcd(steps, seconds);
    steps /= common;
    seconds /= common;
    if ((steps - 1) / seconds >= detail::limits::hertz) {
        throw Error(fmt::format("a rate can be at most {} Hz", detail::limits::hertz));
    }
    if (std::max(steps, seconds) > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("the terms of a rate must fit in 32 bits");
    }
    Rate rate;
    rate.numerator = static_cast<std::uint32_t>(steps);
    rate.denominator = static_cast<std::uint32_t>(seconds);
    return rate;
}

namespace detail {

Rate ParseRate(std::string_view text) {
    const std::string lower = Lower(Trim(text));
    const std::string_view number =
        Trim(std::string_view{lower}.substr(0, lower.size() - (lower.ends_with("hz") ? 2 : 0)));
    std::optional<Fraction> fraction = ParseDecimal(number);
    if (const std::size_t slash = number.find('/'); slash != std::string_view::npos) {
        const auto steps = ParseInteger<std::uint64_t>(Trim(number.substr(0, slash)));
        const auto seconds = ParseInteger<std::uint64_t>(Trim(number.substr(slash + 1)));
        if (steps && seconds) fraction = Fraction{*steps, *seconds};
    }
    if (!fraction || std::max(fraction->numerator, fraction->denominator) > std::numeric_limits<std::int64_t>::max()) {
        throw InputError(fmt::format("{} is not a rate; write it like 50, 29.97 or 30000/1001", Excerpt(text)));
    }
    try {
        return Hz(static_cast<std::int64_t>(fraction->numerator), static_cast<std::int64_t>(fraction->denominator));
    } catch (const Error& error) {
        throw InputError(fmt::format("{}: {}", Excerpt(text), error.what()));
    }
}

std::string FormatRate(Rate rate) {
    if (rate.Denominator() == 1) return std::to_string(rate.Numerator());
    return fmt::format("{}/{}", rate.Numerator(), rate.Denominator());
}

}  // namespace detail
}  // namespace tactus
