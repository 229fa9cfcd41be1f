#include <boost/test/unit_test.hpp>

#include <tactus/tactus.hpp>

using namespace tactus;

BOOST_AUTO_TEST_SUITE(helpers)

// Eigen's own rotations call the system's sine, which makes them an independent check.
BOOST_AUTO_TEST_CASE(rotations_agree_with_eigens) {
    using Eigen::AngleAxisd;
    Rng rng{2};
    for (int trial = 0; trial < 100; ++trial) {
        const Vector3d angles{rng.Real(-1.5, 1.5), rng.Real(-3, 3), rng.Real(-3, 3)};
        const Quaterniond euler = AngleAxisd{angles.y(), Vector3d::UnitY()} *
                                  AngleAxisd{angles.x(), Vector3d::UnitX()} * AngleAxisd{angles.z(), Vector3d::UnitZ()};
        BOOST_TEST(FromEuler(angles).angularDistance(euler) < 1e-14);
        BOOST_TEST((ToEuler(euler) - angles).norm() < 1e-13);

        const Quaterniond about{AngleAxisd{angles.y(), angles.normalized()}};
        BOOST_TEST(FromAngleAxis(angles.y(), angles).angularDistance(about) < 1e-14);
        const double part = rng.Real();
        BOOST_TEST(Slerp(euler, about, part).angularDistance(euler.slerp(part, about)) < 1e-12);
        const Vector2d point = angles.head<2>();
        BOOST_TEST((Rotated(point, angles.z()) - Eigen::Rotation2Dd{angles.z()} * point).norm() < 1e-14);
    }
}

BOOST_AUTO_TEST_CASE(degenerate_rotations_give_no_nan) {
    const Quaterniond upright = FromEuler(Radians(90), 0.7, 0.2);
    BOOST_TEST(FromEuler(ToEuler(upright)).angularDistance(upright) < 1e-14);
    BOOST_TEST((FromAngleAxis(1, Vector3d::Zero()).coeffs() == Quaterniond::Identity().coeffs()));
    BOOST_TEST((Slerp(upright, upright, 0.5).coeffs() == upright.coeffs()));
}

BOOST_AUTO_TEST_CASE(lerp_and_move_towards_end_exactly_on_their_targets) {
    BOOST_TEST(Lerp(10.0, 20.0, 0.25) == 12.5);
    BOOST_TEST(Lerp(1e20, 0.1, 1) == 0.1);
    BOOST_TEST((Lerp(Vector2d{0, 4}, Vector2d{8, 0}, 0.25) == Vector2d{2, 3}));
    BOOST_TEST(MoveTowards(5.0, 1.0, 3) == 2);
    BOOST_TEST(MoveTowards(5.0, 0.1, 30) == 0.1);
    BOOST_TEST((MoveTowards(Vector2d{0, 0}, Vector2d{6, 8}, 5) == Vector2d{3, 4}));
    BOOST_TEST((MoveTowards(Vector2d{6, 8}, Vector2d{6, 8}, 0) == Vector2d{6, 8}));
}

BOOST_AUTO_TEST_CASE(halving_the_step_divides_each_methods_error_as_its_order_says) {
    const auto gain = [](auto step) {
        const auto error = [&](int steps) {
            Vector2d state{1, 0};
            for (int index = 0; index < steps; ++index) step(state, 1.0 / steps);
            return (state - Vector2d{std::cos(1.0), -std::sin(1.0)}).norm();
        };
        return error(50) / error(100);
    };
    const auto tolerance = boost::test_tools::tolerance(0.02);
    BOOST_TEST(
        gain([](Vector2d& s, double dt) { StepEuler(s.x(), s.y(), dt, [](double x, double) { return -x; }); }) == 2.0,
        tolerance);
    BOOST_TEST(gain([](Vector2d& s, double dt) { StepVerlet(s.x(), s.y(), dt, [](double x) { return -x; }); }) == 4.0,
               tolerance);
    BOOST_TEST(gain([](Vector2d& s, double dt) {
                   StepRk4(s, dt, [](const Vector2d& at) { return Vector2d{at.y(), -at.x()}; });
               }) == 16.0,
               tolerance);

    // Simpson's rule, which this then is, is exact for a cubic.
    double area = 0;
    StepRk4(area, 1, 2, [](double time, double) { return time * time * time; });
    BOOST_TEST(area == 20.0, boost::test_tools::tolerance(1e-15));
}

BOOST_AUTO_TEST_CASE(the_sort_keeps_ties_in_order) {
    Rng rng{3};
    for (const int size : {0, 1, 8, 9, 500}) {
        std::vector<std::pair<int, int>> items;
        items.reserve(static_cast<std::size_t>(size));
        for (int index = 0; index < size; ++index) items.emplace_back(rng.Int(0, 9), index);
        auto expected = items;
        std::ranges::sort(expected);
        StableSort(items, [](const auto& left, const auto& right) { return left.first < right.first; });
        BOOST_TEST((items == expected));
    }
}

BOOST_AUTO_TEST_SUITE_END()
