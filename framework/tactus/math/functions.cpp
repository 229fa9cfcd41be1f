#include <algorithm>

#include <tactus/core/intrinsics.hpp>
#include <tactus/math/constants.hpp>
#include <tactus/math/functions.hpp>

namespace tactus::detail::math {
namespace {

/// Below this size, an exponential is a normal number.
constexpr double moderateExponent = 700;
/// Above this size, it is 0 or infinite.
constexpr double hugeExponent = 750;

/// exp x = 2^octave × root × exp(rest.high + rest.low)
struct Exponent {
    std::int64_t octave;
    DoubleDouble root;
    DoubleDouble rest;
};

inline Exponent SplitExponent(double x) {
    const Whole steps = Nearest(x * stepsInLogUnit);
    return {steps.count >> 7,
            powersOfTwo[static_cast<std::uint64_t>(steps.count) % powersOfTwo.size()],
            {x - steps.value * logStep.high, steps.value * -logStep.low}};
}

/// The exponential without its octave: about 1 to 2.
inline double WithinOctave(const Exponent& exponent) {
    const double r = exponent.rest.Rounded();
    const DoubleDouble& root = exponent.root;
    return root.high + ((root.low + root.high * r) + root.high * (r * r) * Polynomial(exponentialSeries, r));
}

/// For any exponent but NaN.
double Exponential(DoubleDouble x) {
    if (std::fabs(x.high) > hugeExponent) return x.high > 0 ? infinity : 0;
    Exponent exponent = SplitExponent(x.high);
    exponent.rest.low += x.low;
    // In two factors, because 2^octave may not be a double where the result is.
    const std::int64_t half = exponent.octave / 2;
    return WithinOctave(exponent) * PowerOfTwo(half) * PowerOfTwo(exponent.octave - half);
}

/// x = 2^octave × mantissa, and the mantissa is in one of 128 cells from 0.707 to 1.414.
struct Mantissa {
    double octave;
    double value;
    std::size_t cell;
};

/// For a positive, normal number.
inline Mantissa SplitMantissa(double x) {
    constexpr std::uint64_t firstEdge = 0x3FF0'0000'0000'0000U - (std::uint64_t{2 * 75 + 1} << 44U);
    const std::uint64_t offset = Bits(x) - firstEdge;
    return {static_cast<double>(static_cast<std::int64_t>(offset) >> 52), FromBits(Bits(x) - (offset >> 52U << 52U)),
            static_cast<std::size_t>(offset >> 45U) % cellLogs.size()};
}

inline bool IsPositiveAndNormal(double x) { return (Bits(x) >> 52U) - 1 < 0x7FE; }

/// For a positive, finite number.
Mantissa SplitAnyMantissa(double x) {
    if (IsPositiveAndNormal(x)) return SplitMantissa(x);
    Mantissa mantissa = SplitMantissa(x * 0x1p52);
    mantissa.octave -= 52;
    return mantissa;
}

/// log x = known + log(1 + rest) - rest, and `rest` is exact.
struct Logarithm {
    DoubleDouble known;
    double rest;
};

inline Logarithm SplitLogarithm(const Mantissa& mantissa) {
    const double inverse = cellInverses[mantissa.cell];
    const DoubleDouble& cellLog = cellLogs[mantissa.cell];
    const double upper = UpperHalf(mantissa.value);
    const double rest = (upper * inverse - 1) + (mantissa.value - upper) * inverse;
    const DoubleDouble sum = OrderedSum(mantissa.octave * logOfTwo.high + cellLog.high, rest);
    return {{sum.high, sum.low + (mantissa.octave * logOfTwo.low + cellLog.low)}, rest};
}

inline double RoundedLog(const Mantissa& mantissa) {
    const auto [known, r] = SplitLogarithm(mantissa);
    return known.high + (known.low + r * r * Polynomial(logSeries, r));
}

/// Good to about 66 bits, since `Pow` multiplies its error by up to 750.
DoubleDouble PreciseLog(double x) {
    const auto [known, r] = SplitLogarithm(SplitAnyMantissa(x));
    const DoubleDouble second = Product(r, -0.5 * r);
    return known + DoubleDouble{second.high, second.low + r * r * r * Polynomial(preciseLogSeries, r)};
}

/// For x >= 0 and y other than 0.
double PowerOfSize(double x, double y) {
    if (x == 1) return 1;
    // The double next to 1, to the power 2^64, is already out of range.
    if (x == 0 || x == infinity || std::fabs(y) > 0x1p64) return (x > 1) == (y > 0) ? infinity : 0;
    return Exponential(PreciseLog(x) * DoubleDouble{y});
}

}  // namespace
}  // namespace tactus::detail::math

namespace tactus {

double Exp(double x) {
    using namespace detail::math;
    if (!(std::fabs(x) < moderateExponent)) return std::isnan(x) ? notANumber : Exponential({x});
    const Exponent exponent = SplitExponent(x);
    return WithinOctave(exponent) * PowerOfTwo(exponent.octave);
}

double Log(double x) {
    using namespace detail::math;
    if (IsPositiveAndNormal(x)) return RoundedLog(SplitMantissa(x));
    if (x == 0) return -infinity;
    if (!(x > 0)) return notANumber;
    return x == infinity ? x : RoundedLog(SplitAnyMantissa(x));
}

double Pow(double x, double y) {
    using namespace detail::math;
    if (y == 0 || x == 1) return 1;
    if (std::isnan(x) || std::isnan(y)) return notANumber;
    if (!std::signbit(x)) return PowerOfSize(x, y);
    const bool whole = std::floor(y) == y;
    if (!whole && x != 0 && x != -infinity) return notANumber;
    const bool odd = whole && std::floor(y / 2) != y / 2;
    return odd ? -PowerOfSize(-x, y) : PowerOfSize(-x, y);
}

// tanh x = (exp 2x - 1) / (exp 2x + 1), with enough bits in the exponential that subtracting 1 loses none that matter.
double Tanh(double x) {
    using namespace detail::math;
    if (std::isnan(x)) return notANumber;
    const double size = std::fabs(x);
    if (size < 0x1p-27) return x;
    if (size > 20) return std::copysign(1.0, x);
    const Exponent exponent = SplitExponent(2 * size);
    const DoubleDouble r = ExactSum(exponent.rest.high, exponent.rest.low);
    const DoubleDouble growth = r + DoubleDouble{r.high * r.high * Polynomial(exponentialSeries, r.high)};
    const double scale = PowerOfTwo(exponent.octave);
    const DoubleDouble base{exponent.root.high * scale, exponent.root.low * scale};
    const DoubleDouble lessOne = (base - DoubleDouble{1}) + base * growth;
    return std::copysign((lessOne / (lessOne + DoubleDouble{2})).high, x);
}

template <std::same_as<float> Float>
Float Exp(Float x) {
    using namespace detail::math;
    if (!(std::fabs(x) < Float{moderateExponent})) return static_cast<Float>(Exp(double{x}));
    const Whole steps = Nearest(x * stepsInLogUnit);
    const double r = x - steps.value * (logStep.high + logStep.low);
    const double root = powersOfTwo[static_cast<std::uint64_t>(steps.count) % powersOfTwo.size()].high;
    return static_cast<Float>(root * PowerOfTwo(steps.count >> 7) * ((1 + r) + r * r * (0.5 + r * (1.0 / 6))));
}

template <std::same_as<float> Float>
Float Log(Float x) {
    using namespace detail::math;
    if (!IsPositiveAndNormal(x)) return static_cast<Float>(Log(double{x}));
    const Mantissa mantissa = SplitMantissa(x);
    const double r = mantissa.value * cellInverses[mantissa.cell] - 1;
    const double known = mantissa.octave * (logOfTwo.high + logOfTwo.low) + cellLogs[mantissa.cell].Rounded();
    return static_cast<Float>((known + r) + r * r * Polynomial(floatLogSeries, r));
}

template float Exp(float);
template float Log(float);

}  // namespace tactus

namespace tactus::detail::math {

// The length and the angle of a point, and the inverse functions that are such an angle.

namespace {

/// A side that is less than this part of the other adds nothing to a length, and is its own arctangent.
constexpr double negligibleRatio = 0x1p-60;

/// A power of two that brings a number to where its square neither overflows nor loses bits.
double SafeScale(double size) {
    if (size > 0x1p300) return 0x1p-700;
    return size < 0x1p-300 ? 0x1p700 : 1;
}

// For a ratio from 0 to 1: atan t = atan c + atan((t - c) / (1 + t c)), with c the nearest entry of the table.
DoubleDouble Arctangent(DoubleDouble ratio) {
    const Whole index = Nearest(ratio.high * 32);
    const DoubleDouble centre{index.value / 32};
    const DoubleDouble rest = (ratio - centre) / (DoubleDouble{1} + ratio * centre);
    const double square = rest.high * rest.high;
    const double tail = rest.low + rest.high * square * Polynomial(arctangentSeries, square);
    return arctangents[static_cast<std::size_t>(index.count)] + DoubleDouble{rest.high, tail};
}

/// The angle of (x, y), or of (-x, y) if it is `mirrored`. Neither is negative, and one is positive.
double AngleOf(DoubleDouble y, DoubleDouble x, bool mirrored) {
    const DoubleDouble angle = y.high <= x.high ? Arctangent(y / x) : quarterTurn - Arctangent(x / y);
    return (mirrored ? quarterTurn + quarterTurn - angle : angle).high;
}

/// The other side of a right triangle whose hypotenuse is 1.
DoubleDouble OtherSide(double side) { return SquareRoot(ExactSum(1, -side) * ExactSum(1, side)); }

}  // namespace
}  // namespace tactus::detail::math

namespace tactus {

double Asin(double x) {
    using namespace detail::math;
    const double size = std::fabs(x);
    if (!(size <= 1)) return notANumber;
    if (size < negligibleRatio) return x;
    return std::copysign(AngleOf({size}, OtherSide(size), false), x);
}

double Acos(double x) {
    using namespace detail::math;
    const double size = std::fabs(x);
    if (!(size <= 1)) return notANumber;
    if (size < negligibleRatio) return quarterTurn.high;
    return AngleOf(OtherSide(size), {size}, x < 0);
}

double Atan(double x) { return Atan2(x, 1.0); }

double Atan2(double y, double x) {
    using namespace detail::math;
    if (std::isnan(x) || std::isnan(y)) return notANumber;
    const bool mirrored = std::signbit(x);
    double rise = std::fabs(y);
    double run = std::fabs(x);
    if (rise == infinity && run == infinity) rise = run = 1;
    const double ratio = rise == 0 ? 0 : rise / run;
    if (ratio < negligibleRatio) return std::copysign(mirrored ? 2 * quarterTurn.high : ratio, y);
    if (ratio > 1 / negligibleRatio) return std::copysign(quarterTurn.high, y);
    const double scale = SafeScale(run);
    return std::copysign(AngleOf({rise * scale}, {run * scale}, mirrored), y);
}

double Hypot(double x, double y) {
    using namespace detail::math;
    if (std::isinf(x) || std::isinf(y)) return infinity;
    if (std::isnan(x) || std::isnan(y)) return notANumber;
    const double longer = std::max(std::fabs(x), std::fabs(y));
    const double shorter = std::min(std::fabs(x), std::fabs(y));
    if (shorter / negligibleRatio <= longer) return longer;
    const double scale = SafeScale(longer);
    const double a = longer * scale;
    const double b = shorter * scale;
    return SquareRoot(Product(a, a) + Product(b, b)).high / scale;
}

}  // namespace tactus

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
