#include <cmath>
#include <numbers>

#include <support/refusal.hpp>

#include <tactus/math/easing.hpp>

namespace tactus::test::easings {

std::vector<Ease> AllEases() {
    std::vector<Ease> all;
    for (int index = 0; index <= static_cast<int>(Ease::InOutBounce); ++index) all.push_back(static_cast<Ease>(index));
    return all;
}

BOOST_AUTO_TEST_SUITE(easings)

BOOST_AUTO_TEST_CASE(easings_match_their_formulas) {
    using std::numbers::pi;
    struct Row {
        Ease ease;
        double progress, expected;
    };
    for (const Row& row : std::vector<Row>{
             {Ease::Linear, 0.3, 0.3},
             {Ease::InSine, 2.0 / 3, 0.5},
             {Ease::OutSine, 1.0 / 3, 0.5},
             {Ease::InOutSine, 1.0 / 3, 0.25},
             {Ease::InQuad, 0.25, 1.0 / 16},
             {Ease::OutQuad, 0.25, 7.0 / 16},
             {Ease::InOutQuad, 0.75, 7.0 / 8},
             {Ease::InCubic, 0.5, 1.0 / 8},
             {Ease::OutQuart, 0.5, 15.0 / 16},
             {Ease::InOutQuint, 0.25, 1.0 / 64},
             {Ease::InExpo, 0.7, 1.0 / 8},
             {Ease::OutExpo, 0.1, 0.5},
             {Ease::InCirc, 0.6, 0.2},
             {Ease::OutCirc, 0.4, 0.8},
             {Ease::InBack, 0.5, 0.25 * (2.70158 * 0.5 - 1.70158)},
             {Ease::InOutBack, 0.25, 0.125 * (3.5949095 * 0.5 - 2.5949095)},
             {Ease::OutElastic, 0.2, 0.25 * std::sin((0.2 - 0.075) * 2 * pi / 0.3) + 1},
             {Ease::InOutElastic, 0.4, -0.125 * std::sin((8 - 11.125) * 2 * pi / 4.5)},
             {Ease::OutBounce, 0.2, 7.5625 * 0.04},
             {Ease::OutBounce, 1.5 / 2.75, 0.75},
             {Ease::OutBounce, 2.25 / 2.75, 0.9375},
             {Ease::InBounce, 0.125 / 2.75, 1 - 0.984375},
         }) {
        BOOST_TEST(std::fabs(Eased(row.ease, row.progress) - row.expected) < 1e-12, EaseName(row.ease));
    }
}

BOOST_AUTO_TEST_CASE(every_easing_goes_from_zero_to_one_without_a_jump) {
    for (const Ease ease : AllEases()) {
        BOOST_TEST((Eased(ease, -1) == 0 && Eased(ease, 0) == 0 && Eased(ease, 1) == 1 && Eased(ease, 2) == 1));
        double widest = 0;
        for (int step = 0; step < 5000; ++step) {
            widest = std::max(widest, std::fabs(Eased(ease, (step + 1) / 5000.0) - Eased(ease, step / 5000.0)));
        }
        BOOST_TEST(widest < 0.021, EaseName(ease));
    }
}

BOOST_AUTO_TEST_CASE(an_easing_is_read_from_its_name_however_it_is_spelled) {
    for (const Ease ease : AllEases()) BOOST_TEST((ParseEase(EaseName(ease)) == ease));
    for (const char* name : {"in-out-sine", "easeInOutSine", "IN_OUT_SINE"}) {
        BOOST_TEST((ParseEase(name) == Ease::InOutSine));
    }
    CHECK_BAD_INPUT(ParseEase("OutBonce"), "did you mean \"OutBounce\"");
}

BOOST_AUTO_TEST_CASE(a_curve_passes_through_its_keys_and_does_not_overshoot) {
    const Curve curve{{0, 0}, {0.1, 0.9}, {2, 1}, {3, -4}};
    BOOST_TEST((curve.At(-1) == 0 && curve.At(0.1) == 0.9 && curve.At(2) == 1 && curve.At(9) == -4));
    BOOST_TEST(curve.At(2.25) == 1 - 5 * (3.0 / 16 - 2.0 / 64));
    for (int step = 0; step < 200; ++step) BOOST_TEST(curve.At(step / 100.0) < curve.At((step + 1) / 100.0));
    BOOST_TEST(std::isnan(curve.At(std::nan(""))));
    BOOST_TEST((Curve{{1, 7}}.At(std::nan("")) == 7));
}

BOOST_AUTO_TEST_CASE(keys_with_the_slopes_of_a_cubic_give_that_cubic) {
    const Curve cube{{1, 1, 3}, {3, 27, 27, -1}, {5, 25, -1}};
    BOOST_TEST(cube.At(1.5) == 3.375);
    BOOST_TEST(cube.At(3.5) == 26.5);
}

BOOST_AUTO_TEST_CASE(bad_keys_are_refused) {
    CHECK_REFUSED(Curve{std::vector<CurveKey>{}}, "at least one key");
    CHECK_REFUSED((Curve{{1, 0}, {1, 1}}), "must rise");
    CHECK_REFUSED((Curve{{0, 0}, {1, std::nan("")}}), "key 2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::easings
