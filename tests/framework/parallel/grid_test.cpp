#include <support/refusal.hpp>

#include <tactus/math/rng.hpp>
#include <tactus/math/spatial_grid.hpp>

namespace tactus::test::grids {

template <int dimensions>
void CompareWithAllPairs() {
    using Position = typename SpatialGrid<dimensions>::Position;
    SpatialGrid<dimensions> reused;
    std::size_t found = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Rng rng{seed};
        const double spread = std::array{1.0, 10.0, 1000.0}[seed % 3];
        std::vector<Position> points(rng.Int(0U, 70U));
        for (Position& point : points) {
            // Whole numbers put points on the edges of cells, and at exactly the radius.
            for (double& coordinate : point)
                coordinate = seed % 2 == 0 ? std::round(rng.Real(-spread, spread)) : rng.Real(-spread, spread);
            if (rng.Chance(0.05)) point[0] = std::array<double, 4>{1e150, -3e9, NAN, INFINITY}[rng.Int(0U, 3U)];
        }
        const double cellSize = spread * std::array{1e-6, 0.1, 0.5, 7.0}[rng.Int(0U, 3U)];
        SpatialGrid<dimensions> fresh;
        for (auto* grid : {&reused, &fresh}) grid->Build(points, cellSize);

        for (const Position& center : points) {
            const double radius = spread * std::array{0.0, 0.3, 1.0, 50.0}[rng.Int(0U, 3U)];
            std::vector<std::size_t> expected, near, again;
            for (std::size_t index = 0; index < points.size(); ++index) {
                if ((points[index] - center).squaredNorm() <= radius * radius) expected.push_back(index);
            }
            reused.ForEachNear(center, radius, [&](std::size_t index) { near.push_back(index); });
            fresh.ForEachNear(center, radius, [&](std::size_t index) { again.push_back(index); });
            BOOST_TEST_REQUIRE((near == again && std::ranges::is_permutation(near, expected)), "seed " << seed);
            found += near.size();
        }
    }
    BOOST_TEST(found > 10'000U);
}

BOOST_AUTO_TEST_CASE(the_grid_finds_what_a_search_of_all_pairs_does) {
    CompareWithAllPairs<1>();
    CompareWithAllPairs<2>();
    CompareWithAllPairs<3>();
}

// Stored recordings depend on the order: by row of cells, then by column, then by index.
BOOST_AUTO_TEST_CASE(neighbours_come_in_the_same_order_on_a_lattice_that_crowds_the_table) {
    for (const double spacing : {4.0, 64.0, 1024.0}) {
        const std::array<Vector2d, 5> offsets{{{0.25, 0.25}, {-0.25, 0.25}, {0.25, -0.25}, {-0.25, -0.25}, {0.3, 0.3}}};
        std::vector<Vector2d> points;
        for (int site = 0; site < 32 * 32; ++site) {
            const int row = site / 32;
            for (const Vector2d& offset : offsets) points.emplace_back(spacing * Vector2d{site % 32, row} + offset);
        }
        SpatialGrid<2> grid;
        grid.Build(points, 1);
        for (std::size_t first = 0; first < points.size(); first += offsets.size()) {
            std::vector<std::size_t> near;
            grid.ForEachNear(points[first] - offsets[0], 0.5,
                             [&](std::size_t index) { near.push_back(index - first); });
            BOOST_TEST_REQUIRE(near == (std::vector<std::size_t>{3, 2, 1, 0, 4}));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_grid_refuses_a_size_or_radius_that_makes_no_sense) {
    SpatialGrid<2> grid;
    const auto never = [](std::size_t /*index*/) { BOOST_FAIL("an empty grid found something"); };
    grid.ForEachNear({0, 0}, INFINITY, never);
    for (const double size : std::array<double, 4>{0, -1, NAN, INFINITY})
        CHECK_REFUSED(grid.Build(std::vector<Vector2d>{}, size), "above 0");
    for (const double radius : std::array<double, 2>{-1, NAN})
        CHECK_REFUSED(grid.ForEachNear({0, 0}, radius, never), "0 or more");
}

}  // namespace tactus::test::grids
