#include <sim/cli/walk.hpp>

namespace tactus::test::commands {

namespace {

/// The same game, but it walks twice as fast.
Game MakeFasterWalk() {
    struct Faster : Scene {
        void Start() override { roll = Random().Int(0, 1'000'000); }
        void FixedUpdate() override { place.x += Input().Held(Key::Right) ? 2 * stride : 0; }
        void Update() override { ++frames; }

        Point place;
        int stride = 1, roll = 0, frames = 0;
        std::string name = "Kim";
        TACTUS_STATE(Faster, Scene, place, stride, roll, frames, name)
    };
    Game game{"walks"};
    game.SetRate(Clock::Gameplay, Hz(50));
    game.AddScene<Faster>("walk");
    return game;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(resume, WalkRig)

BOOST_AUTO_TEST_CASE(a_run_that_is_resumed_ends_as_one_that_never_stopped) {
    const std::string original = Load("walk.tactus");
    BOOST_TEST(Do("run --resume walk.tactus --for 1s --record on.tactus").Hash() ==
               Do("run walk --for 2s --inputs walk.txt").Hash());
    BOOST_TEST(Do("verify on.tactus").Is(0, "the same in 120 frames"));
    BOOST_TEST(Do("inspect on.tactus --inputs").Is(0, "0.11s"));
    BOOST_TEST(Do("run --resume on.tactus --for 1s").err == "");
    BOOST_TEST(Load("walk.tactus") == original);
}

BOOST_AUTO_TEST_CASE(held_keys_are_let_go_and_a_script_counts_from_the_moment) {
    // Right has been held in steps 6 to 15.
    BOOST_TEST(Json("run --resume walk.tactus --at 0.3s --for 1s")["state"]["place"]["x"] == 10);
    Save("more.txt", "0.01s press right\n0.11s release right\n");
    const nlohmann::json resumed = Json("run walk --resume walk.tactus --at 0.3s --ticks 20 --inputs more.txt");
    BOOST_TEST(resumed["state"]["place"]["x"] == 10 + 5);
    BOOST_TEST(resumed["ticks"]["Gameplay"] == 15 + 20);
}

BOOST_AUTO_TEST_CASE(a_game_that_has_changed_carries_on_from_the_last_keyframe_and_says_so) {
    Prepare("run walk --for 1s --inputs walk.txt --record dense.tactus --keyframe-every 0.2s");
    const Game faster = MakeFasterWalk();
    const Answer answer = Do(faster, "run --resume dense.tactus --at 0.5s --for 0.1s --record on.tactus");
    BOOST_TEST(answer.Is(0, "carries on from the keyframe at 0.4s"));
    BOOST_TEST(answer.Is(0, "x: 15"));
    BOOST_TEST(Do(faster, "verify on.tactus").Is(0, "the same in 6 frames"));
}

BOOST_AUTO_TEST_CASE(a_game_that_quit_or_failed_is_resumed_just_before_that) {
    for (const std::string key : {"q", "x"}) {
        Save("end.txt", "0.5s tap " + key + '\n');
        Prepare("run walk --for 1s --inputs end.txt --record end.tactus", key == "q" ? 0 : 1);
        BOOST_TEST(Json("run --resume end.tactus --ticks 50")["ticks"]["Gameplay"] == 24 + 50);
    }
}

BOOST_AUTO_TEST_CASE(what_cannot_be_resumed_is_refused_with_its_cause) {
    const std::string whole = Load("walk.tactus");
    BOOST_TEST(Do("run --resume walk.tactus --at 5s --for 1s").Is(2, "past the end of the recording, at 1s"));
    BOOST_TEST(Do(MakeWalkGame("other"), "run --resume walk.tactus --for 1s").Is(2, "a recording of the game"));
    BOOST_TEST(Do("run bare --resume walk.tactus --for 1s").Is(2, "begins in the scene \"walk\""));
    BOOST_TEST(Do("run --resume walk.tactus --for 1s --record walk.tactus").Is(2, "an input of this command"));
    for (const std::string option : {"--seed 3", "--set stride=2", "--rate Gameplay=10"})
        BOOST_TEST(Do("run --resume walk.tactus --for 1s " + option).Is(2, "cannot change"));
    BOOST_TEST(Do("run walk --at 1s --for 1s").Is(2, "--at needs --resume"));
    BOOST_TEST(Do("run --for 1s").Is(2, "SCENE is required"));
    BOOST_TEST(Load("walk.tactus") == whole);

    Prepare("run walk --for 5s --inputs walk.txt --record long.tactus");
    Save("cut.tactus", Load("long.tactus").substr(0, Load("long.tactus").size() / 2));
    BOOST_TEST(Do("run --resume cut.tactus --at 4.9s --for 1s").Is(2, "cut short"));
}

BOOST_AUTO_TEST_CASE(a_save_that_the_recording_never_had_is_not_written_over) {
    struct Saving : Scene {
        void Start() override {}
        void FixedUpdate() override { Emit("save", "theirs"); }
        TACTUS_STATE(Saving, Scene)
    };
    game.AddScene<Saving>("saving");
    game.AddSaveFile("save");
    Prepare("run saving --for 0.1s --record saving.tactus");
    Save("my.sav", "mine");
    BOOST_TEST(Do("run --resume saving.tactus --for 0.1s --save save=my.sav").Is(0, "my.old-1.sav"));
    BOOST_TEST(Load("my.old-1.sav") + Load("my.sav") == "minetheirs");
}

BOOST_AUTO_TEST_CASE(a_search_carries_on_from_the_moment_too) {
    Save("far.txt", "0.01s press right\n");
    Prepare("run walk --for 20s --inputs far.txt --record far.tactus");
    // From the start, the goal is 1,005 steps away.
    const nlohmann::json found = Json("explore --resume far.tactus --until place.x>=1005 --steps 900 --jobs 1");
    BOOST_TEST_REQUIRE(found["goals"][0]["recording"].is_string(), found.dump());
    BOOST_TEST(Do("verify " + found["goals"][0]["recording"].get<std::string>()).Is(0));
}

BOOST_AUTO_TEST_CASE(inspect_lists_each_change_of_a_field) {
    const nlohmann::json changes = Json("inspect walk.tactus --changes place.x")["changes"];
    BOOST_TEST_REQUIRE(changes.size() == 1U + 20);
    BOOST_TEST(changes[0]["value"] == 0);
    // Step 6 is at 0.12 s, in frame 8, and step 25 ends frame 30.
    BOOST_TEST(changes[1]["frame"] == 8);
    BOOST_TEST(changes[20]["now_ns"] == 500'000'000);
    BOOST_TEST(Do("inspect walk.tactus --changes place.x").Is(0, "0.5s  19 -> 20"));
    BOOST_TEST(Do("inspect walk.tactus --changes plase").Is(2, "place"));
    BOOST_TEST(Do("inspect walk.tactus --changes place --inputs").Is(2, "only one"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::commands
