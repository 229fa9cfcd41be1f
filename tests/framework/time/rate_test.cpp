#include <support/refusal.hpp>

#include <tactus/time/clock.hpp>

namespace tactus::test::rates {

template <class Steps, class Seconds>
concept MakesRate = requires(Steps steps, Seconds seconds) { Hz(steps, seconds); };
static_assert(MakesRate<int, unsigned> && !MakesRate<double, int> && !MakesRate<int, double>);

BOOST_AUTO_TEST_SUITE(rates)

BOOST_AUTO_TEST_CASE(a_rate_is_positive_has_32_bit_terms_and_is_at_most_100_khz) {
    BOOST_TEST(Hz(200'000, 2).Numerator() == 100'000U);
    CHECK_REFUSED(Hz(200'001, 2), "at most 100000 Hz");
    CHECK_REFUSED(Hz(0), "more than 0");
    CHECK_REFUSED(Hz(1, 0), "more than 0");
    CHECK_REFUSED(Hz(-1, -1), "more than 0");
    CHECK_REFUSED(Hz(1, 4'294'967'296), "32 bits");
}

BOOST_AUTO_TEST_CASE(a_rate_is_read_exactly) {
    const auto read = [](std::string_view text) { return detail::FormatRate(detail::ParseRate(text)); };
    BOOST_TEST(read(" 50 Hz") == "50");
    BOOST_TEST(read("29.97") == "2997/100");
    BOOST_TEST(read("0.5hz") == "1/2");
    BOOST_TEST(read("30000 / 1001") == "30000/1001");
    for (const char* text : {"", "hz", "-5", "nan", "1/", "1.5/2", "99999999999999999999"}) {
        CHECK_BAD_INPUT(read(text), "is not a rate");
    }
    CHECK_BAD_INPUT(read("1/0"), "more than 0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::rates
