// A file of each format that was ever released. They must always open: never make them again.

#include <fstream>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <support/toy.hpp>

#include <scenes/game.hpp>
#include <tactus/replay/player.hpp>

#include "kiln_game.hpp"

namespace tactus::test::formats {

std::string Kept(const std::string& name) {
    std::ostringstream bytes;
    bytes << std::ifstream{FORMATS_FOLDER + name, std::ios::binary}.rdbuf();
    return bytes.str();
}

const toy::Board& BoardOf(const SceneManager& manager) { return manager.GetScene<toy::Board>(); }

// It has 2 s of 20 ms frames, an event of each kind, and a keyframe every 0.5 s.
BOOST_AUTO_TEST_CASE(a_recording_of_format_1_replays_and_seeks) {
    struct Kinds : Observer {
        void OnEvent(const Event& event) override { seen.push_back(static_cast<int>(event.kind)); }
        std::vector<int> seen;
    } kinds;
    std::istringstream stream{Kept("format-1.tactus")};
    Player player{toy::TheGame(), stream};
    player.Manager().Attach(kinds);
    const Verdict verdict = player.Run();
    player.Manager().Detach(kinds);
    BOOST_TEST((verdict.kind == Verdict::Kind::Same), verdict.ToText());
    BOOST_TEST(verdict.frame == 100U);
    BOOST_TEST(kinds.seen == (std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
    BOOST_TEST(std::get<std::string>(BoardOf(player.Manager()).last) == "하나");

    BOOST_TEST(player.Seek(1.6s) == "");
    BOOST_TEST(player.Manager().Time().Ticks(Clock::Gameplay) == 96U);
    BOOST_TEST((player.Run().kind == Verdict::Kind::Same));
}

// It was saved from toy::Start().
BOOST_AUTO_TEST_CASE(a_snapshot_of_format_1_restores_whole) {
    SceneManager restored{toy::TheGame()};
    BOOST_TEST(restored.Restore(Snapshot::FromBytes(Kept("format-1.snapshot"))).empty());
    BOOST_TEST((restored.Now() == 40ms));
    BOOST_TEST(std::get<std::string>(BoardOf(restored).last) == "a");
    BOOST_TEST(restored.Time().IsPaused(Clock::Background));

    SceneManager original = toy::Start();
    for (SceneManager* manager : {&restored, &original}) manager->Advance(2s);
    BOOST_TEST(restored.Hash() == original.Hash());
    BOOST_TEST(BoardOf(restored).Input().Held(Key::X));
}

/// The kiln at 4 s. Its heater steps at 0.13 s, 0.23 s and so on to 3.93 s: 39 times, and 30 of them after the gas was
/// set to 0.25 at 1 s.
void ExpectKilnAtItsEnd(const SceneManager& manager) {
    const auto& scene = manager.GetScene<kiln::Kiln>();
    BOOST_TEST((manager.Now() == 4s));
    BOOST_TEST(scene.heat == 30 * 0.25);
    BOOST_TEST(*scene.diary == std::string(39, '.'));
    BOOST_TEST(scene.unloaded == 1 + 2 + 3);
    BOOST_TEST(scene.firings == 4000 / 700);
}

/// The recording has 4 s, and a keyframe every 1.5 s.
void ExpectKilnToReplayAndSeek(const std::string& name) {
    const Game game = kiln::MakeGame();
    std::istringstream stream{Kept(name)};
    Player player{game, stream};
    BOOST_TEST((player.Run().kind == Verdict::Kind::Same), player.GetVerdict().ToText());
    ExpectKilnAtItsEnd(player.Manager());

    BOOST_TEST(player.Seek(1.6s) == "");
    BOOST_TEST((player.Run().kind == Verdict::Kind::Same));
    ExpectKilnAtItsEnd(player.Manager());
}

BOOST_AUTO_TEST_CASE(a_recording_of_format_2_replays_and_seeks) { ExpectKilnToReplayAndSeek("format-2/kiln.tactus"); }

// It was saved at 1.5 s of that recording.
BOOST_AUTO_TEST_CASE(a_snapshot_of_format_2_restores_whole) {
    const Game game = kiln::MakeGame();
    SceneManager restored{game};
    BOOST_TEST(restored.Restore(Snapshot::FromBytes(Kept("format-2/kiln.snapshot"))).empty());
    restored.Advance(2.5s);
    ExpectKilnAtItsEnd(restored);
}

// It is the run of format 2, recorded again.
BOOST_AUTO_TEST_CASE(a_recording_of_format_3_replays_and_seeks) { ExpectKilnToReplayAndSeek("format-3/kiln.tactus"); }

// It was saved at 0.5 s of the recording of tag.
BOOST_AUTO_TEST_CASE(a_snapshot_of_format_3_restores_whole) {
    const Game game = scenes::MakeGame();
    SceneManager restored{game};
    BOOST_TEST(restored.Restore(Snapshot::FromBytes(Kept("format-3/tag.snapshot"))).empty());
    BOOST_TEST_REQUIRE(restored.Players().size() == 2U);
    BOOST_TEST(restored.Players()[1].name == "Lee");

    std::istringstream stream{Kept("format-3/tag.tactus")};
    Player player{game, stream};
    BOOST_TEST(player.Seek(0.5s) == "");
    BOOST_TEST(restored.Hash() == player.Manager().Hash());
}

BOOST_AUTO_TEST_CASE(the_games_that_came_with_formats_2_and_3_still_verify) {
    const Game game = scenes::MakeGame();
    for (const std::string name : {"2/flock", "2/balance", "3/arena", "3/tag", "3/title", "3/vault"}) {
        std::istringstream stream{Kept("format-" + name + ".tactus")};
        Player player{game, stream};
        BOOST_TEST((player.Run().kind == Verdict::Kind::Same), name << ": " << player.GetVerdict().ToText());
    }
}

}  // namespace tactus::test::formats
