#include <support/refusal.hpp>

#include <tactus/tasks/tween.hpp>

namespace tactus::test::timers {

template <class T>
concept TakesBareNumbers = requires(T value) { value.Advance(0.02); } || requires(T value) { value.Advance(1); };
static_assert(!TakesBareNumbers<Timer>);

/// The step of each firing.
std::vector<int> Firings(Timer timer, int hertz, int steps) {
    std::vector<int> firings;
    for (int step = 1; step <= steps; ++step) {
        const auto fired = timer.Advance(step * 1'000'000'000ns / hertz - (step - 1) * 1'000'000'000ns / hertz);
        firings.insert(firings.end(), static_cast<std::size_t>(fired), step);
    }
    return firings;
}

BOOST_AUTO_TEST_SUITE(timers)

BOOST_AUTO_TEST_CASE(a_short_timer_fires_many_times_a_step_until_its_count_is_used) {
    Timer timer = Timer::Every(1ms, 500);
    for (int step = 1; step <= 30; ++step) {
        BOOST_TEST(timer.Advance(20ms) == (step <= 25 ? 20 : 0));
        BOOST_TEST(timer.IsDone() == (step >= 25));
    }
    timer.Restart();
    BOOST_TEST(timer.Advance(1h) == 500);
}

BOOST_AUTO_TEST_CASE(repeats_do_not_drift) {
    const std::vector<int> fast = Firings(Timer::Every(50ms), 50, 50);
    BOOST_TEST(std::vector(fast.begin(), fast.begin() + 4) == (std::vector{3, 5, 8, 10}));
    BOOST_TEST(fast.size() == 20U);
    const std::vector<int> slow = Firings(Timer::Every(125ms), 60, 600);
    BOOST_TEST(std::vector(slow.begin(), slow.begin() + 4) == (std::vector{8, 15, 23, 30}));
    BOOST_TEST(slow.at(79) == 600);
}

BOOST_AUTO_TEST_CASE(a_one_shot_fires_once_and_not_a_nanosecond_early) {
    Timer timer{1s};
    BOOST_TEST(timer.Advance(250ms) == 0);
    BOOST_TEST(timer.Progress() == 0.25);
    BOOST_TEST(timer.Advance(750ms - 1ns) == 0);
    BOOST_TEST(timer.Remaining().count() == 1);
    BOOST_TEST(timer.Advance(1h) == 1);
    BOOST_TEST((timer.IsDone() && timer.Progress() == 1 && timer.Remaining() == 0ns));
    BOOST_TEST(Firings(Timer{0s}, 50, 5) == std::vector{1});
}

BOOST_AUTO_TEST_CASE(a_period_of_zero_is_refused_and_a_count_of_zero_never_fires) {
    CHECK_REFUSED(Timer::Every(0s), "period");
    CHECK_REFUSED(Timer::Every(1s, -1), "-1 times");
    CHECK_REFUSED(Timer{-1s}, "negative");
    BOOST_TEST(Firings(Timer::Every(1ms, 0), 50, 5).empty());
    BOOST_TEST(Firings(Timer{}, 50, 5).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::timers
