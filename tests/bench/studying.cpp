#include <fstream>
#include <sstream>

#include <bench/stage.hpp>

#include <scenes/game.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>

namespace bench {
namespace {

/// It goes back from the frame before a keyframe, and the seek that leads there is not counted.
void CompareFramesBack(Table& table) {
    constexpr int frames = 300;
    const tactus::Game game = scenes::MakeGame();
    tactus::SceneManager manager{game};
    manager.LoadScene("flock");
    std::stringstream recording;
    tactus::Recorder recorder{manager, recording};
    for (int count = 0; count < 599; ++count) manager.RunFrame(frame);
    recorder.Finish();

    const auto moving = [&](bool isBack) -> Trial {
        return [&, isBack] {
            std::istringstream stream{recording.str()};
            tactus::Player player{game, stream};
            player.Seek(frame * (isBack ? 598 : 598 - frames));
            const double start = ProcessorSeconds();
            for (int count = 0; count < frames; ++count)
                isBack ? void(player.Seek(player.GetVerdict().now - 1ns)) : void(player.Step());
            return (ProcessorSeconds() - start) / frames;
        };
    };
    table.CompareTrials("a frame back in flock, against a frame forward", AtMost(4), 3, moving(true), moving(false));
}

void CompareReload(Table& table) {
    const auto prepare = [](char build) {
        std::filesystem::copy_file(TACTUS_RELOAD_SUBJECT, "next");
        std::ofstream{"next", std::ios::app} << build;
    };
    const auto replace = [] { std::filesystem::rename("next", "game"); };
    const auto reloading = [&] {
        std::filesystem::remove("live.part-1.tactus");
        prepare('1');
        replace();
        prepare('2');
        return TimeInTerminal({"./game", "--reload", "--set", "grains=10000", "--record", "live.tactus"}, {"1,", "2,"},
                              replace);
    };
    // The recording of the stretch after a reload begins with a snapshot.
    table.CompareTrials("a reload of 10,000 objects, against a start and restore", AtMost(3), 15, reloading,
                        [] { return TimeInTerminal({"./game", "replay", "live.part-1.tactus"}, {"", "2,"}, [] {}); });
}

void Studying(Table& table) {
    CompareFramesBack(table);
    CompareReload(table);
}

const Group studyingGroup("studying", Studying);

}  // namespace
}  // namespace bench
