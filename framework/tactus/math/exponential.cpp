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
