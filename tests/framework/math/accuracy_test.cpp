// The portable functions against MPFR. TACTUS_MATH_SAMPLES sets how many arguments each range gets, and
// --log_level=message prints the worst errors.

#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numbers>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <mpfr.h>

#include <tactus/math/functions.hpp>
#include <tactus/math/rng.hpp>

namespace tactus::test::accuracy {

using std::numbers::pi;
using Draw = std::function<double(Rng&)>;
using DrawPair = std::function<std::pair<double, double>(Rng&)>;

struct Function {
    const char* name;
    double (*ofDoubles)(double, double);
    float (*ofFloats)(float, float);
    int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    std::vector<DrawPair> ranges;
};

Draw Between(double low, double high) {
    return [=](Rng& rng) { return low + (high - low) * rng.Real() * (1 - 0x1p-30 * rng.Real()); };
}

/// Either sign, and every exponent in the range equally often.
Draw Octaves(int low, int high) {
    return [=](Rng& rng) {
        const double mantissa = rng.Real(1, 2);
        const double size = std::ldexp(mantissa, rng.Int(low, high));
        return rng.Chance(0.5) ? size : -size;
    };
}

Draw Near(double centre) {
    return [=](Rng& rng) { return centre + Octaves(-54, -1)(rng); };
}

DrawPair Pair(const Draw& first, const Draw& second = Between(0, 0)) {
    return [=](Rng& rng) { return std::pair<double, double>{first(rng), second(rng)}; };
}

/// A base, and an exponent that takes the power up to `octaves` from 1.
DrawPair Power(const Draw& base, double octaves) {
    return [=](Rng& rng) {
        const double x = std::fabs(base(rng));
        return std::pair{x, rng.Real(-octaves, octaves) / std::log2(x)};
    };
}

std::vector<Function> Functions() {
    const Draw anyDouble = Octaves(-1074, 1023);
    const Draw anyFloat = Octaves(-149, 127);
    const Draw quarterTurns = [](Rng& rng) { return std::round(Octaves(0, 30)(rng)) * (pi / 2); };
    const Draw nearQuarterTurns = [=](Rng& rng) { return Near(quarterTurns(rng))(rng); };
    const Draw whole = [](Rng& rng) { return rng.Int(-40, 40); };
    const auto any = [&](std::vector<DrawPair> ranges) {
        ranges.insert(ranges.end(),
                      {Pair(anyDouble, anyDouble), Pair(anyFloat, anyFloat), Pair(Octaves(-30, 30), Octaves(-30, 30))});
        return ranges;
    };
    const auto angles =
        any({Pair(Between(-7, 7)), Pair(Between(-0.1, 0.1)), Pair(quarterTurns), Pair(nearQuarterTurns)});
    const auto sides = any({Pair(Between(-1, 1)), Pair(Near(1)), Pair(Near(-1))});
    const auto points = any({Pair(Between(-1, 1), Between(-1, 1)), Pair(Octaves(-1074, -1000), Octaves(-1074, -1000)),
                             Pair(Octaves(1000, 1023), Octaves(1000, 1023))});
#define UNARY(Name, exact)                                                                   \
    #Name, [](double x, double) { return Name(x); }, [](float x, float) { return Name(x); }, \
        [](mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr, mpfr_rnd_t mode) { return exact(result, x, mode); }
    return {
        {UNARY(Sin, mpfr_sin), angles},
        {UNARY(Cos, mpfr_cos), angles},
        {UNARY(Tan, mpfr_tan), angles},
        {UNARY(Asin, mpfr_asin), sides},
        {UNARY(Acos, mpfr_acos), sides},
        {UNARY(Atan, mpfr_atan), any({Pair(Between(-4, 4))})},
        {UNARY(Exp, mpfr_exp),
         any({Pair(Between(-2, 2)), Pair(Between(-110, 90)), Pair(Between(-750, 715)), Pair(Between(-746, -705))})},
        {UNARY(Log, mpfr_log), any({Pair(Between(0.5, 2)), Pair(Between(0.98, 1.02)), Pair(Near(1))})},
        {UNARY(Tanh, mpfr_tanh), any({Pair(Between(-0.02, 0.02)), Pair(Between(-1, 1)), Pair(Between(-22, 22))})},
        {"Atan2", Atan2, Atan2<float>, mpfr_atan2, points},
        {"Hypot", Hypot, Hypot<float>, mpfr_hypot, points},
        {"Pow", Pow, Pow<float>, mpfr_pow,
         any({Pair(Between(-10, 10), whole), Power(anyDouble, 1080), Power(Between(0.98, 1.02), 1080),
              Power(Near(1), 1080), Power(Between(0.5, 2), 150)})},
    };
#undef UNARY
}

/// In units of the last place of the exact result. A wrong NaN, infinity or sign of zero is infinitely wrong.
template <class Real>
double ErrorOf(const Function& function, Real x, Real y, Real result) {
    using Limits = std::numeric_limits<Real>;
    MPFR_DECL_INIT(first, 53);
    MPFR_DECL_INIT(second, 53);
    MPFR_DECL_INIT(exact, 96);
    mpfr_set_d(first, x, MPFR_RNDN);
    mpfr_set_d(second, y, MPFR_RNDN);
    function.exact(exact, first, second, MPFR_RNDN);
    const auto rounded = static_cast<Real>(mpfr_get_d(exact, MPFR_RNDN));
    if (std::isnan(rounded)) return std::isnan(result) ? 0 : INFINITY;
    if (std::isnan(result) || std::signbit(result) != std::signbit(rounded)) return INFINITY;
    if (std::isinf(rounded) || mpfr_zero_p(exact)) return result == rounded ? 0 : INFINITY;
    const long lastPlace = std::max<long>(mpfr_get_exp(exact), Limits::min_exponent) - Limits::digits;
    mpfr_sub_d(exact, exact, result, MPFR_RNDN);
    mpfr_mul_2si(exact, exact, -lastPlace, MPFR_RNDN);
    return std::fabs(mpfr_get_d(exact, MPFR_RNDN));
}

struct Worst {
    double error = 0, x = 0, y = 0;

    void Add(const Worst& other) { *this = other.error > error ? other : *this; }
};

void CheckAt(const Function& function, const std::vector<std::pair<double, double>>& arguments) {
    Worst ofDoubles;
    Worst ofFloats;
    for (const auto& [x, y] : arguments) {
        ofDoubles.Add({ErrorOf(function, x, y, function.ofDoubles(x, y)), x, y});
        const auto a = static_cast<float>(x);
        const auto b = static_cast<float>(y);
        ofFloats.Add({ErrorOf(function, a, b, function.ofFloats(a, b)), a, b});
    }
    for (const Worst& worst : {ofDoubles, ofFloats}) {
        BOOST_TEST(worst.error < 1, function.name << std::hexfloat << " of " << worst.x << ", " << worst.y << " is "
                                                  << std::defaultfloat << worst.error << " ulp out");
    }
    BOOST_TEST_MESSAGE(function.name << ": double " << ofDoubles.error << ", float " << ofFloats.error << " ulp in "
                                     << arguments.size());
}

BOOST_AUTO_TEST_CASE(every_function_is_within_one_ulp_over_its_whole_range) {
    const char* wanted = std::getenv("TACTUS_MATH_SAMPLES");
    const int samples = wanted != nullptr ? std::stoi(wanted) : 2000;
    Rng rng{1};
    for (const Function& function : Functions()) {
        std::vector<std::pair<double, double>> arguments;
        for (const DrawPair& range : function.ranges) {
            for (int sample = 0; sample < samples; ++sample) arguments.push_back(range(rng));
        }
        CheckAt(function, arguments);
    }
}

BOOST_AUTO_TEST_CASE(zeros_infinities_nan_and_the_edges_of_each_method_follow_the_rules_of_c) {
    using Limits = std::numeric_limits<double>;
    std::vector<double> values{Limits::quiet_NaN()};
    // The last is the double that is closest to a multiple of pi / 2.
    for (const double edge : {0.0,
                              0.5,
                              1.0,
                              2.0,
                              3.0,
                              20.0,
                              700.0,
                              750.0,
                              709.782712893384,
                              745.1332191019411,
                              1024.0,
                              1074.0,
                              pi,
                              pi / 128,
                              0x1p-60,
                              0x1p-27,
                              0x1p20,
                              0x1p53,
                              0x1p64,
                              0x1p-300,
                              0x1p300,
                              Limits::min(),
                              Limits::max(),
                              std::ldexp(6381956970095103.0, 797)}) {
        for (const double value : {std::nextafter(edge, 0), edge, std::nextafter(edge, Limits::infinity())}) {
            values.insert(values.end(), {value, -value});
        }
    }
    for (const Function& function : Functions()) {
        const bool binary = function.exact == mpfr_atan2 || function.exact == mpfr_hypot || function.exact == mpfr_pow;
        std::vector<std::pair<double, double>> arguments;
        for (const double x : values) {
            for (const double y : binary ? values : std::vector{0.0}) arguments.emplace_back(x, y);
        }
        CheckAt(function, arguments);
    }
}

BOOST_AUTO_TEST_CASE(the_measure_of_error_sees_a_neighbouring_double_and_a_wrong_zero) {
    const Function sine = Functions().front();
    BOOST_TEST(ErrorOf(sine, pi / 2, 0.0, 1.0) < 0.001);
    BOOST_TEST(ErrorOf(sine, pi / 2, 0.0, 1 + 0x1p-51) == 2, boost::test_tools::tolerance(0.001));
    BOOST_TEST(ErrorOf(sine, -0.0, 0.0, 0.0) > 1);
}

BOOST_AUTO_TEST_CASE(a_result_that_a_double_can_hold_is_exact) {
    double power = 1;
    for (int exponent = 0; exponent <= 22; ++exponent, power *= 10) BOOST_TEST(Pow(10, exponent) == power);
    for (int exponent = -1074; exponent <= 1023; ++exponent) BOOST_TEST(Pow(2, exponent) == std::ldexp(1, exponent));
    for (int side = 1; side < 300; ++side) {
        BOOST_TEST(Pow(side * side, 0.5) == side);
        BOOST_TEST(Pow(-side, 3) == -side * side * side);
        BOOST_TEST(Hypot(3 * side, 4 * side) == 5 * side);
    }
    BOOST_TEST(Exp(0) == 1);
    BOOST_TEST(Cos(0) == 1);
}

static_assert(std::same_as<decltype(Sin(1.0F)), float> && std::same_as<decltype(Sin(1)), double>);
static_assert(std::same_as<decltype(Pow(1.0F, 2.0F)), float> && std::same_as<decltype(Pow(1.0F, 2)), double>);

}  // namespace tactus::test::accuracy
