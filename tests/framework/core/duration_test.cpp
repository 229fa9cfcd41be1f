#include <cmath>

#include <support/refusal.hpp>

#include <tactus/core/duration.hpp>

namespace tactus::test::durations {

std::int64_t Count(Duration duration) { return duration.Nanoseconds().count(); }
std::int64_t Read(std::string_view text) { return detail::ParseDuration(text).count(); }

BOOST_AUTO_TEST_SUITE(durations)

BOOST_AUTO_TEST_CASE(any_chrono_duration_is_rounded_to_the_nearest_nanosecond) {
    BOOST_TEST(Count(0.5s) == 500'000'000);
    BOOST_TEST(Count(1.001s) == 1'001'000'000);
    BOOST_TEST(Count(std::chrono::days{30}) == 2'592'000'000'000'000);
    BOOST_TEST(Count(std::chrono::duration<int, std::ratio<1, 60>>{1}) == 16'666'667);
    BOOST_TEST(Count(std::chrono::duration<int, std::pico>{1499}) == 1);
}

BOOST_AUTO_TEST_CASE(a_duration_off_the_timeline_is_refused) {
    CHECK_REFUSED(Count(-1ns), "negative");
    CHECK_REFUSED(Count(-0.5s), "negative");
    CHECK_REFUSED(Count(1s * std::nan("")), "NaN");
    CHECK_REFUSED(Count(1s * HUGE_VAL), "longer than the timeline");
    CHECK_REFUSED(Count(std::chrono::hours::max()), "longer than the timeline");
}

BOOST_AUTO_TEST_CASE(a_time_is_read_exactly) {
    BOOST_TEST(Read("3") == 3'000'000'000);
    BOOST_TEST(Read(" 250 MS ") == 250'000'000);
    BOOST_TEST(Read("1h 30m") == 5'400'000'000'000);
    BOOST_TEST(Read(".5µs") == 500);
    BOOST_TEST(Read("1e-3s") == 1'000'000);
    BOOST_TEST(Read("4611686018.427387904s") == std::int64_t{1} << 62);
}

BOOST_AUTO_TEST_CASE(what_is_not_a_time_is_bad_input) {
    for (const char* text : {"", "s", "nan", "5 parsecs", "1.2.3s", "1h30", "1,5s", "2 500us", "1h-5m"}) {
        BOOST_TEST_INFO(text);
        CHECK_BAD_INPUT(Read(text), "is not a time");
    }
    CHECK_BAD_INPUT(Read("-1s"), "negative");
    CHECK_BAD_INPUT(Read("4611686018.427387905s"), "longer than the timeline");
    CHECK_BAD_INPUT(Read("1e300"), "longer than the timeline");
}

BOOST_AUTO_TEST_CASE(a_time_is_written_exactly) {
    BOOST_TEST(detail::FormatDuration(0s) == "0s");
    BOOST_TEST(detail::FormatDuration(100s) == "100s");
    BOOST_TEST(detail::FormatDuration(1250ms) == "1.25s");
    BOOST_TEST(detail::FormatDuration(1ns) == "0.000000001s");
}

BOOST_AUTO_TEST_CASE(a_clocks_reading_is_a_time_unless_it_is_ambiguous) {
    BOOST_TEST(detail::ParseDuration("0:07.52").count() == 7'520'000'000);
    BOOST_TEST(detail::ParseDuration("1:01:02").count() == 3'662'000'000'000);
    BOOST_CHECK_THROW(detail::ParseDuration("1:30"), InputError);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::durations
