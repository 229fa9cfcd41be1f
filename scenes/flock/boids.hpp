#pragma once

#include <optional>
#include <vector>

#include <tactus/math/spatial_grid.hpp>
#include <tactus/tactus.hpp>

namespace scenes {

struct Boid {
    tactus::Vector2d position;
    tactus::Vector2d velocity;
};
BOOST_DESCRIBE_STRUCT(Boid, (), (position, velocity))

/// What the boids flee from.
struct Hawk {
    tactus::Vector2d position;
    double reach = 0;
};

/// The boids as a step began, and what is around them.
struct Sky {
    /// How far a boid sees.
    static constexpr double sight = 2;
    static constexpr double cruisingSpeed = 12;

    /// The boid at that index, `dt` later. It keeps its distance, heads as its neighbours do, and stays with them.
    [[nodiscard]] Boid Fly(std::size_t index, double dt, tactus::Rng& random) const;

    const std::vector<Boid>& boids;
    const tactus::SpatialGrid<2>& grid;
    tactus::Vector2d size;
    std::optional<Hawk> hawk;
};

/// Brighter where there are more, in a colour for the way that they fly.
void DrawBoids(tactus::Canvas& canvas, const std::vector<Boid>& boids, const tactus::Vector2d& size);

}  // namespace scenes
