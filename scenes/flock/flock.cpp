#include <chrono>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/flock/boids.hpp>
#include <scenes/game.hpp>

namespace scenes {
namespace {

using namespace tactus;

class Flock : public GameScene {
    void Start() override {
        constexpr int mostBoids = 2'000'000;
        const int count = Param("count", 20'000);
        if (count < 1 || count > mostBoids)
            throw InputError(fmt::format("parameter \"count\" must be from 1 to {}, not {}", mostBoids, count));
        SetClock(Time().AddClock("flock", Hz(30)));
        size = Vector2d{2, 1} * std::sqrt(std::max(count, 500));
        boids.resize(static_cast<std::size_t>(count));
        // Row by row, so that boids which start near one another also lie together in memory.
        ParallelFor(boids.size(), [&](std::size_t index, Rng& random) {
            const double angle = random.Real(0, 2 * std::numbers::pi);
            boids[index] = {{random.Real(0, size.x()), size.y() * static_cast<double>(index) / count},
                            Sky::cruisingSpeed * Vector2d{Cos(angle), Sin(angle)}};
        });
    }

    void FixedUpdate() override {
        const auto began = std::chrono::steady_clock::now();
        grid.Build(boids, Sky::sight, &Boid::position);
        const Sky sky{boids, grid, size, FindHawk()};
        next.resize(boids.size());
        ParallelFor(boids.size(), [&](std::size_t index, Rng& random) { next[index] = sky.Fly(index, Dt(), random); });
        boids.swap(next);
        meanSpeed = ParallelSum(boids.size(), [&](std::size_t index) { return boids[index].velocity.norm(); }) /
                    static_cast<double>(boids.size());
        const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - began;
        *stepMilliseconds += (took.count() - *stepMilliseconds) / (*stepMilliseconds == 0 ? 1 : 16);

        if (Input().Pressed(Key::Q)) Quit();
        PauseOnEscape();
    }

    /// At the mouse, while that is over the sky.
    [[nodiscard]] std::optional<Hawk> FindHawk() const {
        const Rect body = FrameBody(Input().ScreenSize());
        const Point mouse = Input().Mouse();
        if (!body.Contains(mouse)) return std::nullopt;
        const Vector2d share{(mouse.x - body.x + 0.5) / body.width, (mouse.y - body.y + 0.5) / body.height};
        return Hawk{share.cwiseProduct(size), size.y() * (Input().Held(Key::MouseLeft) ? 0.3 : 0.12)};
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(
            canvas, "Flock",
            fmt::format("{} boids   speed {:.1f}   step {:.1f} ms", boids.size(), meanSpeed, *stepMilliseconds),
            {{"mouse", "scatter"}, {"click", "dive"}, {"q", "quit"}, {"esc", "pause"}});
        DrawBoids(body, boids, size);
        if (FindHawk()) canvas.Text(Input().Mouse().x, Input().Mouse().y, "V", palette::red);
    }

    std::vector<Boid> boids;
    Vector2d size;
    double meanSpeed = 0;
    /// Of the wall clock. It is only shown, so no result depends on it.
    Unhashed<double> stepMilliseconds;
    TACTUS_STATE(Flock, GameScene, boids, size, meanSpeed, stepMilliseconds)

    SpatialGrid<2> grid;
    std::vector<Boid> next;
    TACTUS_SCRATCH(grid, next)
};

}  // namespace

void AddFlock(Game& game) {
    game.AddScene<Flock>("flock");
    game.DescribeScene("flock", "Twenty thousand boids to scatter with the mouse", "Flock");
}

}  // namespace scenes
