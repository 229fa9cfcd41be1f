#include <tactus/core/wide.hpp>
#include <tactus/math/constants.hpp>
#include <tactus/math/functions.hpp>

namespace tactus::detail::math {
namespace {

constexpr std::uint64_t stepsInQuarterTurn = sines.size() / 4;
/// Below this, an angle is fewer than 2^25 steps.
constexpr double moderateAngle = 0x1p20;
/// Below this, a sine or a tangent rounds to its argument.
constexpr double tinyAngle = 0x1p-27;

/// `steps` times pi / 64, and a rest of at most half a step.
struct Angle {
    std::uint64_t steps;
    DoubleDouble rest;
};

/// 64 bits of 1 / (2 pi), after the first `skipped` bits of the table.
std::uint64_t TurnWord(std::uint64_t skipped) {
    const UInt128 both = UInt128{turnBits[skipped / 64]} << 64U | turnBits[skipped / 64 + 1];
    return static_cast<std::uint64_t>(both >> (64 - skipped % 64));
}

// Payne and Hanek's method, for a size of at least 2^-12. The leading bits of 1 / (2 pi) would only add whole turns, so
// the mantissa is multiplied by the 192 that follow them.
[[gnu::noinline]] Angle ReduceExactly(double x) {
    const std::uint64_t bits = Bits(std::fabs(x));
    const UInt128 mantissa = (bits << 12U >> 12U) | std::uint64_t{1} << 52U;
    const std::uint64_t skipped = (bits >> 52U) + 64 - 1075;
    const UInt128 lowest = mantissa * TurnWord(skipped + 128);
    const UInt128 turn = (mantissa * TurnWord(skipped) << 64U) + mantissa * TurnWord(skipped + 64) + (lowest >> 64U);

    UInt128 fraction = turn << 7U | static_cast<std::uint64_t>(lowest) >> 57U;
    const bool roundsUp = (fraction >> 127U) != 0;
    if (roundsUp) fraction = ~fraction + 1;
    const auto piece = [&](unsigned shift) {
        return static_cast<double>(static_cast<std::int64_t>(fraction >> shift & ((UInt128{1} << 43U) - 1)));
    };
    const DoubleDouble part = ExactSum(piece(86) * 0x1p-42, piece(43) * 0x1p-85) + DoubleDouble{piece(0) * 0x1p-128};
    const DoubleDouble rest = part * DoubleDouble{quarterTurn.high / 32, quarterTurn.low / 32};
    const std::uint64_t steps = static_cast<std::uint64_t>(turn >> 121U) + (roundsUp ? 1 : 0);
    return {x < 0 ? 0 - steps : steps, roundsUp != (x < 0) ? -rest : rest};
}

inline Angle Reduce(double x) {
    if (std::fabs(x) >= moderateAngle) return ReduceExactly(x);
    const Whole steps = Nearest(x * stepsInRadian);
    const double rest = (x - steps.value * stepParts[0]) - steps.value * stepParts[1];
    // So much has cancelled that three parts of pi are too few.
    if (std::fabs(rest) < std::fabs(x) * 0x1p-44) return ReduceExactly(x);
    return {static_cast<std::uint64_t>(steps.count), OrderedSum(rest, steps.value * -stepParts[2])};
}

// sin(a + r) = sin a + r cos a + (cos r - 1) sin a + (sin r - r) cos a. The bulk of the first two terms is exact.
inline DoubleDouble Sine(std::uint64_t steps, DoubleDouble rest) {
    const DoubleDouble& sine = sines[steps % sines.size()];
    const DoubleDouble& cosine = sines[(steps + stepsInQuarterTurn) % sines.size()];
    const double r = rest.high;
    const double square = r * r;
    const double upper = UpperHalf(r);
    const DoubleDouble bulk = OrderedSum(sine.high, cosine.high * upper);
    const double line = sine.low + cosine.low * r + cosine.high * ((r - upper) + rest.low);
    const double curve =
        sine.Rounded() * Polynomial(cosineSeries, square) + cosine.Rounded() * r * Polynomial(sineSeries, square);
    return {bulk.high, (bulk.low + line) + square * curve};
}

/// The sine of a moderate angle plus some steps, good to about 34 bits.
inline double RoughSine(double x, std::uint64_t addedSteps) {
    const Whole nearest = Nearest(x * stepsInRadian);
    const std::uint64_t steps = static_cast<std::uint64_t>(nearest.count) + addedSteps;
    const double r = (x - nearest.value * stepParts[0]) - nearest.value * (stepParts[1] + stepParts[2]);
    const double square = r * r;
    const double sine = sines[steps % sines.size()].Rounded();
    const double slope = sines[(steps + stepsInQuarterTurn) % sines.size()].Rounded() * r;
    return (sine + slope) +
           square * (sine * Polynomial(floatCosineSeries, square) + slope * (sineSeries[0] + sineSeries[1] * square));
}

}  // namespace
}  // namespace tactus::detail::math

namespace tactus {

double Sin(double x) {
    using namespace detail::math;
    if (!std::isfinite(x)) return notANumber;
    if (std::fabs(x) < tinyAngle) return x;
    const Angle angle = Reduce(x);
    return Sine(angle.steps, angle.rest).Rounded();
}

double Cos(double x) {
    using namespace detail::math;
    if (!std::isfinite(x)) return notANumber;
    if (std::fabs(x) < tinyAngle) return 1;
    const Angle angle = Reduce(x);
    return Sine(angle.steps + stepsInQuarterTurn, angle.rest).Rounded();
}

double Tan(double x) {
    using namespace detail::math;
    if (!std::isfinite(x)) return notANumber;
    if (std::fabs(x) < tinyAngle) return x;
    const Angle angle = Reduce(x);
    const DoubleDouble sine = Sine(angle.steps, angle.rest);
    const DoubleDouble cosine = Sine(angle.steps + stepsInQuarterTurn, angle.rest);
    return (OrderedSum(sine.high, sine.low) / OrderedSum(cosine.high, cosine.low)).high;
}

template <std::same_as<float> Float>
Float Sin(Float x) {
    using namespace detail::math;
    const double size = std::fabs(x);
    return static_cast<Float>(size > 0 && size < moderateAngle ? RoughSine(x, 0) : Sin(double{x}));
}

template <std::same_as<float> Float>
Float Cos(Float x) {
    using namespace detail::math;
    return static_cast<Float>(std::fabs(x) < moderateAngle ? RoughSine(x, stepsInQuarterTurn) : Cos(double{x}));
}

template float Sin(float);
template float Cos(float);

}  // namespace tactus
