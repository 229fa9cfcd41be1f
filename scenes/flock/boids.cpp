#include <algorithm>
#include <cmath>

#include <scenes/common/look.hpp>
#include <scenes/flock/boids.hpp>

namespace scenes {

using tactus::Vector2d;

Boid Sky::Fly(std::size_t index, double dt, tactus::Rng& random) const {
    const Boid& boid = boids[index];
    Vector2d toOthers{0, 0}, heading{0, 0}, crowding{0, 0};
    double seen = 0;
    // It sees itself too, so `seen` is never 0.
    grid.ForEachNear(boid.position, sight, [&](std::size_t other) {
        const Vector2d offset = boids[other].position - boid.position;
        toOthers += offset;
        heading += boids[other].velocity;
        crowding += offset / (offset.squaredNorm() + 0.05);
        ++seen;
    });
    Vector2d push = 6 * (heading / seen - boid.velocity) + 14 * toOthers / seen - 3 * crowding;
    push.x() += random.Real(-12, 12);
    push.y() += random.Real(-12, 12);

    const Vector2d margin = 0.08 * size;
    push += 2 * (boid.position.cwiseMax(margin).cwiseMin(size - margin) - boid.position);
    if (hawk) {
        const Vector2d away = boid.position - hawk->position;
        if (const double distance = away.norm(); distance < hawk->reach)
            push += 400 * (1 - distance / hawk->reach) * away / (distance + 0.1);
    }

    Vector2d velocity = boid.velocity + push * dt;
    const double speed = std::max(velocity.norm(), 0.1);
    velocity *= std::min(speed + 2 * dt * (cruisingSpeed - speed), 5 * cruisingSpeed) / speed;
    return {boid.position + velocity * dt, velocity};
}

void DrawBoids(tactus::Canvas& canvas, const std::vector<Boid>& boids, const Vector2d& size) {
    struct Crowd {
        double count = 0;
        Vector2d heading{0, 0};
    };
    tactus::Pixels pixels{canvas, tactus::Pixels::Kind::HalfBlocks};
    const int width = pixels.Width(), height = pixels.Height();
    std::vector<Crowd> crowds(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    for (const Boid& boid : boids) {
        const double x = boid.position.x() / size.x() * width, y = boid.position.y() / size.y() * height;
        if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
        Crowd& crowd =
            crowds[static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x)];
        ++crowd.count;
        crowd.heading += boid.velocity;
    }
    const double usual = std::max(1.0, static_cast<double>(boids.size()) / static_cast<double>(crowds.size() + 1));
    for (int place = 0; const Crowd& crowd : crowds) {
        const int x = place % width, y = place / width;
        ++place;
        if (crowd.count < usual / 2) continue;
        const Vector2d way = crowd.heading / (crowd.heading.norm() + 1e-9);
        const tactus::Color hue = tactus::Mix(tactus::Mix(palette::cyan, palette::gold, (1 + way.x()) / 2),
                                              palette::violet, std::max(0.0, way.y()) * 0.7);
        pixels.Set(x, y, tactus::Mix(palette::night, hue, std::min(1.0, 0.15 + crowd.count / (3 * usual))));
    }
}

}  // namespace scenes
