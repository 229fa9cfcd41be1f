// The recordings in format-1 were made by the first release. They must always verify: never make them again.

#include <filesystem>
#include <fstream>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <support/command_rig.hpp>
#include <support/refusal.hpp>

#include <scenes/game.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/replay/player.hpp>

#include "rules_game.hpp"

namespace tactus::test::editions {

const std::string firstFormat = FORMATS_FOLDER "format-1/";

Verdict VerdictOn(const Game& game, const std::string& path, bool newestRules) {
    std::ifstream stream{path, std::ios::binary};
    return Player{game, stream, {.newestRules = newestRules}}.Run();
}

/// It verifies, and would not under today's rules: so it does depend on the old one.
void ExpectOldRule(const Game& game, const std::string& path) {
    BOOST_TEST_INFO_SCOPE(path);
    const Verdict verdict = VerdictOn(game, path, false);
    BOOST_TEST((verdict.kind == Verdict::Kind::Same), verdict.ToText());
    BOOST_TEST((VerdictOn(game, path, true).kind == Verdict::Kind::Differs));
}

struct RulesRig : CommandRig {
    RulesRig() : CommandRig(rules_game::MakeGame()) {}
};

BOOST_AUTO_TEST_SUITE(edition)

BOOST_AUTO_TEST_CASE(a_first_release_recording_of_each_changed_rule_verifies) {
    const Game game = rules_game::MakeGame();
    for (const std::string& scene : game.SceneKeys()) {
        if (scene != "overlay") ExpectOldRule(game, firstFormat + "rules/" + scene + ".tactus");
    }
    ExpectOldRule(scenes::MakeGame(), firstFormat + "rules/map-with-spaces.tactus");
}

BOOST_AUTO_TEST_CASE(a_first_release_recording_of_each_shipped_scene_verifies_and_seeks) {
    const Game game = scenes::MakeGame();
    for (const char* name : {"arena", "camera", "lab", "lander", "menu", "orbits", "shooter", "title"}) {
        BOOST_TEST_INFO_SCOPE(name);
        std::ifstream stream{firstFormat + "games/" + name + ".tactus", std::ios::binary};
        Player player{game, stream};
        BOOST_TEST((player.Run().kind == Verdict::Kind::Same), player.GetVerdict().ToText());
        const std::uint64_t hash = player.Manager().Hash();
        BOOST_TEST(player.Seek(player.GetSpan()->end * 9 / 10).find("wrong hash") == std::string::npos);
        BOOST_TEST((player.Run().kind == Verdict::Kind::Same));
        BOOST_TEST(player.Manager().Hash() == hash);
    }
}

BOOST_FIXTURE_TEST_CASE(a_verified_copy_keeps_the_edition_and_an_unverified_one_is_a_new_run, RulesRig) {
    Save("old.tactus", Load(firstFormat + "rules/whole-steps.tactus"));
    BOOST_TEST(Do("inspect old.tactus --json").Is(0, R"("format":1,"game":"rules","game_version":"","edition":1)"));
    Prepare("replay old.tactus --record copy.tactus");
    BOOST_TEST(Do("inspect copy.tactus --json").Is(0, R"("format":3,"game":"rules","game_version":"","edition":1)"));
    BOOST_TEST(Do("diff old.tactus copy.tactus").Is(0));
    BOOST_TEST(Do("verify copy.tactus").Is(0));

    BOOST_TEST(Do("replay old.tactus --no-verify --record new.tactus").Is(0, "each1 each2 each3 each4 each5"));
    BOOST_TEST(Do("diff old.tactus new.tactus").Is(1, "edition: 1 in A, 3 in B"));
    BOOST_TEST(Do("verify new.tactus").Is(0));
}

BOOST_AUTO_TEST_CASE(the_host_of_an_old_replay_keeps_todays_rules_and_so_does_its_snapshot) {
    struct Measuring : Observer {
        void OnFrame(const FrameResult& /*frame*/) override { width = TextWidth("\U0001FAE9"); }
        int width = 0;
    } observer;
    const Game game = rules_game::MakeGame();
    std::ifstream stream{firstFormat + "rules/blur.tactus", std::ios::binary};
    Player player{game, stream};
    SceneManager host{game};
    host.Restore(player.Manager().Save());
    player.Manager().Attach(observer);
    player.Run();
    player.Manager().Detach(observer);
    BOOST_TEST(observer.width == 2);
    BOOST_TEST(TextWidth("\U0001FAE9") == 2);

    host.Feed(Event::Press(Key::D));
    host.Feed(Event::Blur());
    host.Advance(20ms);
    BOOST_TEST(!host.GetCurrentScene()->Input().Held(Key::D));
}

BOOST_AUTO_TEST_CASE(a_later_edition_is_refused_by_number) {
    const Game game = rules_game::MakeGame();
    detail::RecordingHeader header;
    header.game = "rules";
    header.scene = "blur";
    header.edition = static_cast<detail::Edition>(4);
    const std::string payload = detail::Compress(detail::ToBytes(header));
    std::istringstream stream{detail::MakePrelude(2) + detail::MakeBlock({detail::BlockKind::Header, payload}, 0)};
    CHECK_BAD_INPUT((Player{game, stream}), "edition 4");
}

// Format 3 left sweep files as they were.
BOOST_AUTO_TEST_CASE(a_sweep_that_the_second_release_began_is_finished_and_merged) {
    const CommandRig rig{scenes::MakeGame()};
    const std::string sweep = "sweep lander-flight --for 2s --seeds 1..6 --vary gravity=1,2 --fields pad,fuel ";
    std::filesystem::copy(FORMATS_FOLDER "format-2/first-shard.csv", "first.csv");
    std::filesystem::copy(FORMATS_FOLDER "format-2/unfinished-shard.csv", "second.csv");
    BOOST_TEST(rig.Do(sweep + "--shard 2/2 -o second.csv").Is(0, "already has 3 of its 6 runs"));
    rig.Prepare("merge first.csv second.csv -o merged.csv");
    rig.Prepare(sweep + "-o whole.csv");
    BOOST_TEST(rig.Load("merged.csv") == rig.Load("whole.csv"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::editions
