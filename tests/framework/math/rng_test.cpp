#include <cmath>
#include <limits>
#include <map>
#include <string>

#include <support/refusal.hpp>

#include <tactus/math/functions.hpp>
#include <tactus/math/rng.hpp>

namespace tactus::test::rng {

constexpr int draws = 60'000;

/// Within five standard deviations of the binomial mean.
bool Likely(int count, double probability) {
    return std::fabs(count - draws * probability) < 5 * std::sqrt(draws * probability * (1 - probability));
}

BOOST_AUTO_TEST_CASE(the_generator_gives_the_published_outputs_of_xoshiro256_star_star) {
    Rng rng = Rng::FromState({1, 2, 3, 4});
    for (const std::uint64_t expected :
         {11520ULL, 0ULL, 1509978240ULL, 1215971899390074240ULL, 1216172134540287360ULL, 607988272756665600ULL,
          16172922978634559625ULL, 8476171486693032832ULL, 10595114339597558777ULL, 2904607092377533576ULL}) {
        BOOST_TEST(rng.Next() == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_seed_gives_the_published_outputs_of_splitmix64) {
    const Rng::State expected{6457827717110365317U, 3203168211198807973U, 9817491932198370423U, 4593380528125082431U};
    BOOST_TEST(Rng{1234567}.GetState() == expected);
}

BOOST_AUTO_TEST_CASE(int_includes_both_ends_evenly) {
    Rng rng{1};
    std::map<int, int> counts;
    for (int draw = 0; draw < draws; ++draw) ++counts[rng.Int(-2, 3)];
    BOOST_TEST(counts.size() == 6U);
    for (int value = -2; value <= 3; ++value) BOOST_TEST(Likely(counts[value], 1.0 / 6));
}

// Of this range, a remainder would favour the lowest third, and a bare product the multiples of 3.
BOOST_AUTO_TEST_CASE(int_has_no_bias_in_a_huge_range) {
    constexpr std::uint64_t third = std::uint64_t{1} << 62;
    Rng rng{2};
    int low = 0;
    int multiples = 0;
    for (int draw = 0; draw < draws; ++draw) {
        const std::uint64_t value = rng.Int(0, 3 * third - 1);
        low += value < third;
        multiples += value % 3 == 0;
    }
    BOOST_TEST(Likely(low, 1.0 / 3));
    BOOST_TEST(Likely(multiples, 1.0 / 3));
}

BOOST_AUTO_TEST_CASE(int_spans_any_range_and_does_not_depend_on_its_types) {
    using Limits = std::numeric_limits<std::int64_t>;
    BOOST_TEST(Rng::FromState({1, 2, 3, 4}).Int(Limits::min(), Limits::max()) == Limits::min() + 11520);
    BOOST_TEST(Rng{3}.Int(short{-900}, short{900}) == Rng{3}.Int(-900LL, 900LL));
}

BOOST_AUTO_TEST_CASE(real_never_reaches_its_upper_end) {
    Rng rng{4};
    int low = 0;
    for (int draw = 0; draw < draws; ++draw) low += rng.Real(-1, 3) < 0;
    BOOST_TEST(Likely(low, 0.25));
    for (int draw = 0; draw < 100; ++draw) BOOST_TEST(rng.Real(1, std::nextafter(1.0, 2.0)) == 1);
    BOOST_TEST(rng.Real(5, 5) == 5);
}

BOOST_AUTO_TEST_CASE(normal_follows_the_error_function) {
    for (const double z : {-3.0, -1.0, 0.0, 0.5, 2.0}) {
        Rng rng{5};
        int below = 0;
        for (int draw = 0; draw < draws; ++draw) below += rng.Normal(10, 2) < 10 + 2 * z;
        BOOST_TEST(Likely(below, std::erfc(-z / std::sqrt(2.0)) / 2), "z = " << z);
    }
}

BOOST_AUTO_TEST_CASE(chance_is_its_probability) {
    Rng rng{6};
    int hits = 0;
    for (int draw = 0; draw < draws; ++draw) hits += rng.Chance(0.3) && rng.Chance(1) && !rng.Chance(0);
    BOOST_TEST(Likely(hits, 0.3));
}

BOOST_AUTO_TEST_CASE(shuffle_gives_every_order_evenly) {
    Rng rng{7};
    std::map<std::string, int> counts;
    for (int draw = 0; draw < draws; ++draw) {
        std::string order = "abc";
        rng.Shuffle(order);
        ++counts[order];
    }
    BOOST_TEST(counts.size() == 6U);
    for (const auto& entry : counts) BOOST_TEST(Likely(entry.second, 1.0 / 6));
}

BOOST_AUTO_TEST_CASE(a_refused_call_and_an_empty_shuffle_draw_nothing) {
    Rng rng{8};
    CHECK_REFUSED(rng.Int(2, 1), "low <= high");
    CHECK_REFUSED(rng.Int(-1, 5U), "holds both");
    CHECK_REFUSED(rng.Real(0, HUGE_VAL), "finite");
    CHECK_REFUSED(rng.Real(std::nan(""), 1), "finite");
    CHECK_REFUSED(rng.Normal(0, -1), "deviation >= 0");
    CHECK_REFUSED(rng.Chance(std::nan("")), "NaN");
    CHECK_REFUSED(Rng::FromState({}), "all zeros");
    rng.Shuffle(std::string{});
    BOOST_TEST((rng == Rng{8}));
}

BOOST_AUTO_TEST_CASE(log_agrees_with_the_c_library) {
    Rng rng{9};
    for (int exponent = -1074; exponent <= 1023; ++exponent) {
        const double mantissa = rng.Real(1, 2);
        for (const double x : {std::ldexp(mantissa, exponent), mantissa, 1 / mantissa}) {
            BOOST_TEST(std::fabs(Log(x) - std::log(x)) <= 1e-15 * std::fabs(std::log(x)));
        }
    }
    BOOST_TEST(Log(1) == 0);
    BOOST_TEST(Log(0) == -HUGE_VAL);
    BOOST_TEST(std::isnan(Log(-1)));
}

}  // namespace tactus::test::rng
