#include <fstream>

#include <bench/stage.hpp>
#include <fmt/format.h>

#include <scenes/game.hpp>
#include <scenes/orbits/bodies.hpp>

namespace bench {
namespace {

void CompareOrbits(Table& table, int steps, int rounds) {
    const tactus::Game game = scenes::MakeGame();
    const tactus::Table planets{
        game.Defaults().assets.at("bodies").Content(), "bodies", {"name", "x", "y", "z", "vx", "vy", "vz", "mass"}};
    table.CompareTrials(
        "run orbits, " + Grouped(steps) + " steps", AtMost(1.25), rounds,
        [&] {
            return RunProgram({TACTUS_PROGRAM, "run", "orbits", "--ticks", std::to_string(steps)}).processorSeconds;
        },
        [&] {
            std::vector<scenes::Body> bodies = scenes::ReadBodies(planets, "bodies");
            const double start = ProcessorSeconds();
            for (int step = 0; step < steps; ++step) {
                scenes::MoveBodies(bodies, 0.01);
                benchmark::DoNotOptimize(scenes::TotalEnergy(bodies));
            }
            return ProcessorSeconds() - start;
        });
}

/// A drone or a gunner appears every second.
std::string MakeStage(int enemies) {
    std::string stage = "at,kind,x,motion\n";
    for (int index = 0; index < enemies; ++index) {
        stage += fmt::format("{},{},{},\"right 100, left 100, repeat\"\n", 60 * index,
                             index % 4 == 0 ? "gunner" : "drone", index * 137 % 500);
    }
    return stage;
}

/// The player weaves throughout, with two events a second. Gives the peak memory of `verify`.
double MeasureLongGame(Table& table, int hours) {
    const int seconds = 3600 * hours;
    std::ofstream{"stage.csv"} << MakeStage(36'000);
    std::ofstream script{"keys.txt"};
    for (int second = 0; second < seconds; ++second) {
        script << fmt::format("{0}.1 press {1}\n{0}.8 release {1}\n", second, second % 2 == 0 ? "left" : "right");
    }
    script.close();
    RunProgram({TACTUS_PROGRAM, "run", "shooter", "--asset", "stage=stage.csv", "--set", "lives=100000", "--inputs",
                "keys.txt", "--for", std::to_string(seconds), "--record", "long.tactus"});
    const double megabytes = static_cast<double>(std::filesystem::file_size("long.tactus")) / 1e6;
    const Usage verifying = RunProgram({TACTUS_PROGRAM, "verify", "long.tactus"});

    const std::string what = fmt::format("{} h of shooter: ", hours);
    table.Add({what + "MB recorded an hour", fmt::format("{:.2f} MB", megabytes), "", megabytes / hours, AtMost(3)});
    table.Add({what + "verify against real time (speed)", AsTime(verifying.seconds), fmt::format("{} h", hours),
               seconds / verifying.seconds, AtLeast(1000)});
    return verifying.peakBytes;
}

void CompareStages(Table& table) {
    const tactus::Game game = scenes::MakeGame();
    const auto ninetySeconds = [&](int enemies) -> Trial {
        return [&game, stage = MakeStage(enemies)] {
            tactus::SceneManager manager{game, {.params = {{"lives", 1000}}, .assets = {{"stage", stage}}}};
            manager.LoadScene("shooter");
            const double start = ProcessorSeconds();
            manager.Advance(90s);
            return (ProcessorSeconds() - start) / (90 * 60);
        };
    };
    table.CompareTrials("a step of a stage of 100,000 enemies, against 100", AtMost(1.2), 9, ninetySeconds(100'000),
                        ninetySeconds(100));
}

void Scenes(Table& table) {
    const double hour = MeasureLongGame(table, 1);
    const double tenHours = MeasureLongGame(table, 10);
    table.Add({"memory of verify, 10 h against 1 h", fmt::format("{:.1f} MB", tenHours / 1e6),
               fmt::format("{:.1f} MB", hour / 1e6), tenHours / hour, AtMost(1.1)});
    CompareOrbits(table, 5'000'000, 7);
    CompareOrbits(table, 50'000'000, 3);
    CompareStages(table);
}

const Group scenesGroup("scenes", Scenes, Group::Turn::First);

}  // namespace
}  // namespace bench
