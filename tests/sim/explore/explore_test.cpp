#include <fstream>

#include <sim/explore/games.hpp>
#include <support/command_rig.hpp>
#include <support/refusal.hpp>

#include <tactus/analysis/explore.hpp>
#include <tactus/files/recording_file.hpp>

namespace tactus::test::explore {
namespace {

/// A walk along a line. The parameter "trouble" says what lies at 12, and at -12.
struct Walk : Scene {
    void Start() override {}
    void FixedUpdate() override {
        const std::string trouble = Param("trouble", "none");
        const bool isStuck = trouble == "pit" && place <= -12;
        if (!isStuck) place = std::clamp(place + Axis{}.Tapped(Input()).x, -20, 20);
        if (Input(2).Pressed(Key::Space) && Input(1).Held(Key::Space)) areTogether = true;
        if (trouble == "rules") {
            Always(place != 12, "the east is safe");
            Always(place != -12, "the west is safe");
        }
        if (trouble == "crash" && place == -12) std::abort();
        for (volatile bool spins = trouble == "hang" && place == -12; spins;) {
        }
        // A restore does not bring a static back, and a new process begins it again.
        static int calls = 0;
        if (trouble == "static") Always(++calls < 2000, "the count is small");
        Sometimes(place == 20, "the end");
        Sometimes(trouble == "typo", "teh end");
    }

    int place = 0;
    bool areTogether = false;
    std::string name = "Kim";
    TACTUS_STATE(Walk, Scene, place, areTogether, name)
};

/// A switch opens a far door for 4 s. The goal behind it needs a key that ends the game at the start.
struct Yard : Scene {
    void Start() override {}
    void FixedUpdate() override {
        const Point way = Axis{}.Held(Input());
        const double x = std::min(px + 8 * Dt() * way.x, 50.0), y = std::clamp(py + 8 * Dt() * way.y, 0.0, 20.0);
        if (x < 0) Quit();
        if (x < 40 || x > 41 || (openFor > 0 && y > 17)) px = x, py = y;
        openFor = std::max(openFor - Dt(), 0.0);
        if (px > 22 && px < 25 && py < 3 && Input().Pressed(Key::E)) openFor = 4;
        hasPrize = hasPrize || (px > 48 && py > 10 && py < 12);
        Sometimes(hasPrize && px < 43 && py < 2, "the prize is put away");
    }

    double px = 0.1;
    bool hasPrize = false;
    double py = 10;
    int unused = 0;
    double openFor = 0;
    TACTUS_STATE(Yard, Scene, px, hasPrize, py, unused, openFor)
};

Game MakeWalk(bool declaresTypo = true) {
    Game game = MakeGames();
    game.AddScene<Yard>("yard");
    game.AddGoal("the prize is put away", {"yard"});
    game.AddScene<Walk>("walk");
    game.AddGoal("the end", {"walk"});
    if (declaresTypo) game.AddGoal("teh end", {"boxes"});
    return game;
}

struct ExploreRig : CommandRig {
    ExploreRig() : CommandRig(MakeWalk()) {}

    [[nodiscard]] ExploreReport Search(const std::string& trouble, ExploreOptions options = {.steps = 30'000}) const {
        options.settings.params = {{"trouble", trouble}};
        return Explore(game, "walk", options);
    }
};

bool Has(const std::string& text, const std::string& words) { return text.find(words) != std::string::npos; }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(exploring, ExploreRig)

BOOST_AUTO_TEST_CASE(a_goal_is_reached_by_a_recording_that_verifies_and_has_only_the_strokes_that_it_needs,
                     *boost::unit_test::label("long")) {
    const ExploreReport report = Search("none");
    BOOST_TEST_REQUIRE(report.Passed(), report);
    const Discovery& goal = report.goals.at(0);
    BOOST_TEST((VerifyFile(game, goal.recording).kind == Verdict::Kind::Same));
    BOOST_TEST(Do("replay " + goal.recording + " --headless --speed max --json").Is(0, "\"place\":20"));
    // 20 presses, each with its release.
    BOOST_TEST(goal.events <= 40U);
}

BOOST_AUTO_TEST_CASE(each_broken_rule_is_reported_once_and_the_goal_behind_them_is_not_reached,
                     *boost::unit_test::label("long")) {
    const ExploreReport report = Search("rules");
    BOOST_TEST_REQUIRE(report.failures.size() == 2U, report);
    BOOST_TEST(Has(report.ToText(), "the east is safe"));
    BOOST_TEST(Has(report.ToText(), "the west is safe"));
    BOOST_TEST(!report.goals.at(0).steps);
    BOOST_TEST(Do("replay " + report.failures[0].recording + " --headless --speed max").Is(1, "is safe"));
}

BOOST_AUTO_TEST_CASE(the_search_goes_on_after_a_crash_or_a_hang, *boost::unit_test::label("long")) {
    for (const auto& [trouble, word] : {std::pair{"crash", "crashed"}, {"hang", "hung"}}) {
        const ExploreReport report = Search(trouble, {.steps = 30'000, .jobs = 2, .folder = {}, .patience = 1s});
        BOOST_TEST_REQUIRE(report.failures.size() == 1U, report);
        BOOST_TEST(Has(report.failures[0].name, word), report);
        BOOST_TEST(report.steps > *report.failures[0].steps, report);
    }
}

BOOST_AUTO_TEST_CASE(a_failure_that_does_not_replay_is_reported_as_a_lack_of_determinism) {
    const ExploreReport report = Search("static", {.steps = 2100});
    BOOST_TEST_REQUIRE(report.failures.size() == 1U, report);
    BOOST_TEST(Has(report.failures[0].name, "not deterministic"));
    BOOST_TEST(report.failures[0].recording.empty());
}

BOOST_AUTO_TEST_CASE(a_goal_that_was_not_declared_is_refused) {
    CHECK_BAD_INPUT(Explore(MakeWalk(false), "walk", {.steps = 100}), "teh end");
}

BOOST_AUTO_TEST_CASE(a_timed_door_a_deadly_key_and_scattered_fields_need_no_hints, *boost::unit_test::label("long")) {
    const ExploreReport report = Explore(game, "yard", {.stopsAtGoals = true, .folder = {}});
    BOOST_TEST(report.Passed(), report);
    BOOST_TEST(Do("explore yard --until hasPrize=5").Is(2, "holds true or false"));
}

BOOST_AUTO_TEST_CASE(a_fault_deep_in_a_maze_is_found_alike_on_any_number_of_jobs, *boost::unit_test::label("long")) {
    const ExploreReport alone = Explore(game, "maze", {.stopsAtFailure = true, .folder = {}});
    BOOST_TEST_REQUIRE(alone.failures.size() == 1U, alone);
    BOOST_TEST(Has(alone.failures[0].name, "the last room is safe"));
    BOOST_TEST(Explore(game, "maze", {.stopsAtFailure = true, .jobs = 3, .folder = {}}).ToText() == alone.ToText());
}

BOOST_AUTO_TEST_CASE(a_pit_is_a_dead_end_and_a_walk_without_one_has_none, *boost::unit_test::label("long")) {
    const ExploreReport report = Search("pit", {.steps = 100'000, .findsDeadEnds = true});
    BOOST_TEST_REQUIRE(report.deadEnds.size() == 1U, report);
    BOOST_TEST(Do("replay " + report.deadEnds[0].recording + " --headless --speed max --json").Is(0, "\"place\":-12"));
    BOOST_TEST(Search("none", {.steps = 100'000, .findsDeadEnds = true}).Passed());
}

BOOST_AUTO_TEST_CASE(conditions_seats_and_a_resumed_recording_work_from_the_command_line,
                     *boost::unit_test::label("long")) {
    BOOST_TEST(Do("explore walk --steps 30000 --until areTogether=true --players 2").Is(0, "reached: areTogether"));
    BOOST_TEST(Do("explore walk --steps 30000 --until place>20").Is(1, "NOT REACHED: place>20"));
    BOOST_TEST(Do("explore walk --steps 30000 --until place<-11 --set trouble=pit --json").Is(0, "\"recording\""));
    BOOST_TEST(
        Do("explore walk --steps 30000 --until place<-11 --set trouble=pit -o new/finds").Is(0, "new/finds/explore"));
    const std::string inPit = Search("pit", {.steps = 30'000, .until = {"place<-11"}}).goals.back().recording;
    std::filesystem::copy_file(inPit, "pit.tactus");
    BOOST_TEST(Do("explore --resume pit.tactus --steps 30000").Is(1, "NOT REACHED: the end"));
    BOOST_TEST(Do("explore --resume pit.tactus --at 0s --steps 30000").Is(0, "reached: the end"));
}

BOOST_AUTO_TEST_CASE(a_resumed_search_seats_new_players_and_forgets_goals_that_were_lost_again,
                     *boost::unit_test::label("long")) {
    std::string script;
    // 20 steps to the end, and then 32 back into the pit.
    for (int tap = 1; tap <= 52; ++tap)
        script += std::to_string(tap * 50) + (tap <= 20 ? "ms tap right\n" : "ms tap left\n");
    std::ofstream{"there-and-back.txt"} << script;
    Prepare("run walk --set trouble=pit --inputs there-and-back.txt --for 3s --record back.tactus");
    BOOST_TEST(Do("explore --resume back.tactus --steps 10000").Is(1, "NOT REACHED: the end"));
    BOOST_TEST(Do("explore --resume back.tactus --players 2 --until areTogether").Is(0, "reached: areTogether"));
}

BOOST_AUTO_TEST_CASE(a_misspelt_parameter_is_named, *boost::unit_test::label("long")) {
    BOOST_TEST(Do("explore walk --steps 30000 --set truble=pit").Is(0, "truble"));
}

BOOST_AUTO_TEST_CASE(bad_options_are_refused_before_the_search) {
    for (const auto& [options, words] : {std::pair{"--until plaec=3", "plaec"},
                                         {"--until name>3", "name"},
                                         {"--until place=far", "far"},
                                         {"--cells place/0", "above 0"},
                                         {"--prefer name", "needs one number"},
                                         {"--map place", "two fields"},
                                         {"--steps 0", "--steps"},
                                         {"--at 1s", "--resume"}}) {
        BOOST_TEST(Do(std::string{"explore walk "} + options).Is(2, words));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::explore
