#include <cmath>

#include <support/refusal.hpp>

#include <tactus/tasks/tween.hpp>

namespace tactus::test::tweens {

template <class T>
T ValueAfter(Tween<T> tween, Duration time) {
    tween.Advance(time);
    return tween.Value();
}

BOOST_AUTO_TEST_SUITE(tweens)

BOOST_AUTO_TEST_CASE(a_tween_ends_on_its_target_and_hands_back_the_rest_of_the_time) {
    Tween<double> tween{100, 400, 50ms};
    BOOST_TEST(tween.Value() == 100);
    for (const double expected : {220, 340}) {
        BOOST_TEST((tween.Advance(20ms) == 0ms && !tween.IsDone()));
        BOOST_TEST(tween.Value() == expected);
    }
    BOOST_TEST((tween.Advance(20ms) == 10ms && tween.IsDone()));
    BOOST_TEST(tween.Value() == 400);
    tween.Restart();
    BOOST_TEST(tween.Value() == 100);
    BOOST_TEST((Tween<float>{1, 2, 0s}.Value() == 2));
}

BOOST_AUTO_TEST_CASE(whole_numbers_are_exact_to_all_64_bits) {
    using Limits = std::numeric_limits<std::int64_t>;
    const Tween<std::int64_t> gold{0, 999'999'999'999'999, 50ms};
    BOOST_TEST(ValueAfter(gold, 20ms) == 400'000'000'000'000);
    BOOST_TEST(ValueAfter(gold, 60ms) == 999'999'999'999'999);
    BOOST_TEST(ValueAfter<std::int64_t>({Limits::max(), Limits::min(), 3s}, 1s) == 0x2AAA'AAAA'AAAA'AAAA);
    BOOST_TEST(ValueAfter<std::uint64_t>({0, ~0ULL - 3, 1s, Ease::InQuad}, 0.5s) == (1ULL << 62U) - 1);
    BOOST_TEST(ValueAfter<int>({10, -10, 1s, Ease::InQuad}, 0.5s) == 5);
}

BOOST_AUTO_TEST_CASE(a_whole_number_overshoots_only_as_far_as_its_type_allows) {
    // Half way, InBack is at -0.0877 and OutBack at 1.0877.
    BOOST_TEST(ValueAfter<int>({0, 250, 1s, Ease::InBack}, 0.5s) == -22);
    BOOST_TEST(ValueAfter<int>({0, 250, 1s, Ease::OutBack}, 0.5s) == 272);
    BOOST_TEST(ValueAfter<std::uint8_t>({0, 250, 1s, Ease::InBack}, 0.5s) == 0);
    BOOST_TEST(ValueAfter<std::uint8_t>({0, 250, 1s, Ease::OutBack}, 0.5s) == 255);
}

BOOST_AUTO_TEST_CASE(vectors_move_in_a_line_and_quaternions_at_a_steady_rate) {
    BOOST_TEST((ValueAfter<Vector2d>({{0, 8}, {4, 0}, 1s}, 0.25s) == Vector2d{1, 6}));
    BOOST_TEST((ValueAfter<Vector2i>({{0, 8}, {3, 0}, 1s}, 0.25s) == Vector2i{1, 6}));
    const auto turn = [](double angle) { return Quaterniond{Eigen::AngleAxisd{angle, Vector3d::UnitY()}}; };
    BOOST_TEST(ValueAfter<Quaterniond>({turn(1), turn(3), 1s}, 0.25s).angularDistance(turn(1.5)) < 1e-12);
    BOOST_TEST(ValueAfter<Quaterniond>({turn(0), turn(1), 1s, Ease::OutBack}, 0.5s).angularDistance(turn(1.0876975)) <
               1e-12);
    BOOST_TEST(Tween<Quaterniond>{}.Value().w() == 1);
}

BOOST_AUTO_TEST_CASE(a_tween_follows_a_curve_of_keys) {
    BOOST_TEST(ValueAfter<double>({0, 10, 2s, {{0, 0}, {0.25, 1.5}, {1, 1}}}, 0.5s) == 15);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::tweens
