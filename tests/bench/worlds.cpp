#include <fstream>

#include <bench/particles.hpp>
#include <bench/stage.hpp>
#include <fmt/format.h>

#include <scenes/game.hpp>
#include <tactus/core/digest.hpp>
#include <tactus/math/spatial_grid.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/replay/recorder.hpp>

namespace bench {
namespace {

struct Particles : tactus::Scene {
    void Start() override {}
    void FixedUpdate() override {
        const double dt = Dt();
        if (isParallel) {
            ParallelFor(particles.size(), [&, dt](std::size_t index) { Move(particles[index], dt); });
        } else {
            for (Particle& particle : particles) Move(particle, dt);
        }
    }
    bool isParallel = false;
    std::vector<Particle> particles;
    TACTUS_STATE(Particles, Scene, particles)
};

/// The numbers are random, so that they compress no better than a real world's.
struct World : Stage<Particles> {
    explicit World(int count) {
        tactus::Rng rng{1};
        Scene().particles.resize(static_cast<std::size_t>(count));
        for (Particle& particle : Scene().particles) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                particle.position[axis] = rng.Real();
                particle.velocity[axis] = rng.Real();
            }
        }
    }
};

void CompareLoops(Table& table, int count) {
    const std::string what = " of " + Grouped(count);
    World world{count};
    std::vector<Particle>& particles = world.Scene().particles;
    table.Compare("a loop" + what + " structs, against -O3", AtMost(1.1), world.Frames(),
                  Repeating([&] { MoveAllAtO3(particles, 1 / 60.0); }));

    const auto framesWhen = [&](bool isParallel) -> Work {
        return [&world, isParallel](std::int64_t times) {
            world.Scene().isParallel = isParallel;
            world.Frames()(times);
        };
    };
    table.Compare("ParallelFor" + what + ", no workers, against a loop", AtMost(1.05), framesWhen(true),
                  framesWhen(false));

    const tactus::Recorder recorder{world.manager, [](std::string_view /*bytes*/) {}, {.keyframeEvery = 1000h}};
    table.Compare("a recorded loop" + what + ", against -O3 and XXH3", AtMost(1.2), world.Frames(), Repeating([&] {
                      MoveAllAtO3(particles, 1 / 60.0);
                      benchmark::DoNotOptimize(
                          tactus::detail::Digest(tactus::detail::BytesInPlace(particles.data(), particles.size())));
                  }));
}

void CompareRestores(Table& table, const std::string& what, tactus::SceneManager& manager) {
    const tactus::Snapshot snapshot = manager.Save();
    tactus::SceneManager other{manager.GetGame()};
    table.Compare("Restore of " + what + ", another manager", AtMost(2), Repeating([&] { other.Restore(snapshot); }),
                  Repeating([&] { manager.Restore(snapshot); }));
}

/// The longest frame from one keyframe to the next, less a usual one. A key is pressed or let go in every frame.
void CompareKeyframes(Table& table, int count) {
    World world{count};
    std::ofstream file{"world.tactus", std::ios::binary};
    const tactus::Recorder recorder{world.manager, file, {.keyframeEvery = 2s}};
    tactus::Snapshot snapshot;
    const auto timed = [](const auto& work) {
        const double start = ProcessorSeconds();
        work();
        return ProcessorSeconds() - start;
    };
    table.CompareTrials(
        "a keyframe's hold-up at " + Grouped(count) + ", against Save", AtMost(3), 5,
        [&] {
            std::vector<double> frames;
            for (int index = 0; index < 120; ++index) {
                world.manager.Feed(index % 2 == 0 ? tactus::Event::Press(tactus::Key::A)
                                                  : tactus::Event::Release(tactus::Key::A));
                frames.push_back(timed([&] { world.manager.RunFrame(frame); }));
            }
            return std::ranges::max(frames) - Median(frames);
        },
        [&] { return timed([&] { world.manager.Save(snapshot); }); });
}

void CompareThreads(Table& table, int count) {
    tactus::Game game = scenes::MakeGame();
    tactus::SceneManager manager{game, {.params = {{"count", count}}}};
    manager.LoadScene("flock");
    manager.Step(3);
    tactus::ThreadPool pool{2};
    const auto stepWith = [&](tactus::Workers* workers) -> Trial {
        return [&, workers] {
            game.UseWorkers(workers);
            const auto start = std::chrono::steady_clock::now();
            manager.Step();
            return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
        };
    };
    table.CompareTrials("flock of " + Grouped(count) + " on two threads (speed)", AtLeast(1.7), 15, stepWith(&pool),
                        stepWith(nullptr));
}

/// Builds a grid, and searches around each point. With a spacing of 0 the points are uniform, one to a cell.
Work SearchingGrid(int side, double spacing) {
    tactus::Rng rng{1};
    std::vector<tactus::Vector2d> points;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const double across = spacing > 0 ? column * spacing : rng.Real(0, side);
            points.emplace_back(across, spacing > 0 ? row * spacing : rng.Real(0, side));
        }
    }
    return Repeating([points, grid = std::make_shared<tactus::SpatialGrid<2>>()] {
        grid->Build(points, 1);
        std::size_t sum = 0;
        for (const tactus::Vector2d& point : points)
            grid->ForEachNear(point, 1, [&](std::size_t index) { sum += index; });
        benchmark::DoNotOptimize(sum);
    });
}

void Grids(Table& table) {
    for (const int side : {100, 316}) {
        for (const int spacing : {64, 256, 1024}) {
            table.Compare(
                fmt::format("a lattice of {} {} apart, against uniform", Grouped(std::int64_t{side} * side), spacing),
                AtMost(3), SearchingGrid(side, spacing), SearchingGrid(side, 0));
        }
    }
}

void Reports(Table& table) {
    for (const int count : {200'000, 2'000'000}) {
        std::vector<std::string> words{TACTUS_PROGRAM, "run", "flock", "--set", fmt::format("count={}", count),
                                       "--ticks",      "1"};
        const double running = RunProgram(words).peakBytes;
        words.insert(words.end(), {"--record", "flock.tactus"});
        RunProgram(words);
        const double verifying = RunProgram({TACTUS_PROGRAM, "verify", "flock.tactus"}).peakBytes;
        table.Add({"memory of run flock of " + Grouped(count) + ", against verify",
                   fmt::format("{:.0f} MB", running / 1e6), fmt::format("{:.0f} MB", verifying / 1e6),
                   running / verifying, AtMost(1.2)});
    }
}

void Loops(Table& table) {
    for (const int count : {100'000, 1'000'000}) CompareLoops(table, count);
}

void Restores(Table& table) {
    for (const int count : {100'000, 1'000'000}) {
        World world{count};
        CompareRestores(table, Grouped(count) + " structs", world.manager);
    }
    Stage<Empty> stage{[](tactus::Game& game) { game.AddObject<Mover>("mover"); }};
    for (int index = 0; index < 100'000; ++index) stage.Scene().Spawn<Mover>();
    CompareRestores(table, "100,000 objects", stage.manager);
}

void Keyframes(Table& table) {
    for (const int count : {100'000, 1'000'000}) CompareKeyframes(table, count);
}

void Threads(Table& table) {
    for (const int count : {100'000, 1'000'000}) CompareThreads(table, count);
}

const Group gridsGroup("grids", Grids);
const Group reportsGroup("reports", Reports, Group::Turn::First);
const Group loopsGroup("loops", Loops);
const Group restoresGroup("restores", Restores);
const Group keyframesGroup("keyframes", Keyframes);
const Group threadsGroup("threads", Threads);

}  // namespace
}  // namespace bench
