#define BOOST_TEST_MODULE catch
#include <boost/test/unit_test.hpp>

#include <tactus/analysis/check.hpp>
#include <tactus/analysis/explore.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/replay/script.hpp>

#include "game.hpp"

using namespace tactus;

BOOST_AUTO_TEST_CASE(the_basket_moves_30_columns_a_second) {
    const Game game = MakeGame();
    SceneManager manager{game};
    manager.LoadScene("catch");
    manager.Feed(Event::Press(Key::Right));
    manager.Advance(0.5s);
    BOOST_TEST(manager.GetScene<Catch>().basket == 20 + 15);
}

BOOST_AUTO_TEST_CASE(a_scripted_game_replays_from_its_file) {
    const Game game = MakeGame();
    SceneManager manager{game};
    manager.LoadScene("catch");
    FeedScript(manager, "0.1s press left\n0.3s release left");
    RecordingFile recording{manager, "scripted.tactus"};
    manager.Advance(1s);
    recording.Finish();
    BOOST_TEST(manager.GetScene<Catch>().basket == 20 - 6);

    const Verdict verdict = VerifyFile(game, "scripted.tactus");
    BOOST_TEST((verdict.kind == Verdict::Kind::Same), verdict.ToText());
}

BOOST_AUTO_TEST_CASE(the_game_is_deterministic_and_survives_random_input) {
    const CheckReport report = Check(MakeGame(), "catch", {.length = 10s, .runs = 1});
    BOOST_TEST(report.Passed(), report);
}

BOOST_AUTO_TEST_CASE(the_goal_can_be_reached_and_no_rule_is_broken_on_the_way) {
    const ExploreReport report = Explore(MakeGame(), "catch", {.stopsAtGoals = true});
    BOOST_TEST(report.Passed(), report);
}
