#include <sim/cli/walk.hpp>

namespace tactus::test::commands {

BOOST_FIXTURE_TEST_SUITE(replay, WalkRig)

BOOST_AUTO_TEST_CASE(a_replay_ends_with_the_hash_of_the_run_at_any_speed) {
    for (const std::string speed : {"max", "50x"}) {
        const Answer answer = Do("replay walk.tactus --speed " + speed);
        BOOST_TEST(answer.Is(0, "the same in 60 frames, to 1s"));
        BOOST_TEST(answer.Hash() == hash);
    }
    BOOST_TEST(Json("verify walk.tactus").at("files").at(0).at("hash") == hash);
}

BOOST_AUTO_TEST_CASE(a_replay_can_stop_at_any_instant) {
    BOOST_TEST(Json("replay walk.tactus --speed max --to 305ms").at("state").at("place").at("x") == 10);
    const auto state = Json("inspect walk.tactus --at 305ms");
    BOOST_TEST(state.at("now_ns") == 305'000'000);
    BOOST_TEST(state.at("state").at("place").at("x") == 10);
    BOOST_TEST(Do("inspect walk.tactus --at 1s").Hash() == hash);
    BOOST_TEST(Do("inspect walk.tactus --at 2s").Is(2, "past the end of the recording, at 1s"));
}

BOOST_AUTO_TEST_CASE(a_replay_can_start_part_way) {
    Prepare("run walk --for 1s --inputs walk.txt --keyframe-every 0.2s --record keyed.tactus");
    BOOST_TEST(Do("replay keyed.tactus --speed max --from 0.45s").Hash() == hash);
    BOOST_TEST(Do("replay keyed.tactus --speed max --from 0.45s").Is(0, "skipped were not checked"));
    Prepare("replay keyed.tactus --speed max --from 0.45s --to 0.5s --trace part.csv --fields place.x");
    // Steps 6 to 22 have moved it by 0.45 s, and two more by 0.4833 s.
    BOOST_TEST(Load("part.csv") == "time_s,place.x\n0.45,17\n0.466666667,18\n0.483333334,19\n0.5,20\n");

    Prepare("replay keyed.tactus --from 0.45s --record tail.tactus");
    BOOST_TEST(Do("verify tail.tactus").Is(0, "the same in 33 frames"));
    BOOST_TEST(Do("replay keyed.tactus --from 0.6s --to 0.5s").Is(2, "--from"));
    BOOST_TEST(Do("replay keyed.tactus --from 2s").Is(2, "past the end"));
}

BOOST_AUTO_TEST_CASE(a_scene_that_reads_the_wall_clock_is_named_with_its_frame_and_field) {
    Prepare("run watch --for 1s --record watch.tactus");
    const Answer answer = Do("verify watch.tactus");
    BOOST_TEST(answer.Is(1, "first differs in frame 36, at 0.6s, in scene \"watch\" (ticks: Gameplay 30,"));
    BOOST_TEST(answer.Is(1, "scene \"watch\": stamp: "));
    BOOST_TEST(Json("verify watch.tactus").at("files").at(0).at("verdict").at("fields").at(0).at("path") == "stamp");
    BOOST_TEST(Do("replay watch.tactus --speed max").Is(1, "first differs in frame 36"));
    BOOST_TEST(Do("replay watch.tactus --speed max --no-verify").Is(0, "at 1s"));
}

BOOST_AUTO_TEST_CASE(old_inputs_make_a_new_recording_once_the_game_has_changed) {
    Game changed{"walks"};
    changed.AddScene<ClockWatch>("walk");
    BOOST_TEST(Do(changed, "replay walk.tactus --no-verify --record changed.tactus").Is(0));
    BOOST_TEST(Do("verify changed.tactus").Is(1));
    BOOST_TEST(Do("replay changed.tactus --no-verify --record back.tactus").Hash() == hash);
    BOOST_TEST((Load("back.tactus") == Load("walk.tactus")));
    BOOST_TEST(Do("replay walk.tactus --no-verify --record walk.tactus").Is(2, "would overwrite"));
}

BOOST_AUTO_TEST_CASE(a_scene_that_throws_has_status_1_and_throws_again_in_its_recording) {
    Save("trip.txt", "0.09 tap x");
    const std::string failure = "scene \"walk\" failed in FixedUpdate, at tick 5 of Gameplay: tripped";
    BOOST_TEST(Do("run walk --for 1s --inputs trip.txt --record trip.tactus").Is(1, failure));
    BOOST_TEST(Do("verify trip.tactus").Is(1, "as it did when it was recorded: " + failure));
    BOOST_TEST(Json("inspect trip.tactus").at("failure") == failure);
}

BOOST_AUTO_TEST_CASE(a_recording_that_is_cut_short_is_good_up_to_there_with_status_3) {
    Prepare("run walk --for 3s --record long.tactus");
    const std::string whole = Load("long.tactus");
    Save("cut.tactus", whole.substr(0, whole.size() - 1));
    for (const char* line : {"verify cut.tactus", "replay cut.tactus --speed max", "inspect cut.tactus"}) {
        BOOST_TEST(Do(line).Is(3, "good up to frame 180, at 3s"));
    }
    BOOST_TEST(Do("inspect cut.tactus --at 1s").Is(0));
    BOOST_TEST(Do("inspect cut.tactus --at 4s").Is(3, "cut short"));
}

BOOST_AUTO_TEST_CASE(verify_reads_every_file_and_gives_the_status_that_matters_most) {
    Prepare("run watch --for 1s --record watch.tactus");
    Save("cut.tactus", Load("walk.tactus").substr(0, 20));
    BOOST_TEST(Do("verify cut.tactus walk.tactus").Is(3, "walk.tactus: the same"));
    BOOST_TEST(Do("verify cut.tactus absent.tactus walk.tactus").Is(2, "cannot read \"absent.tactus\""));
    BOOST_TEST(Do("verify absent.tactus watch.tactus cut.tactus").Is(1));
}

BOOST_AUTO_TEST_CASE(what_is_not_a_recording_of_this_game_has_status_2) {
    for (const std::string command : {"verify ", "replay ", "inspect --at 0 "}) {
        BOOST_TEST(Do(command + "walk.txt").Is(2, "not a tactus recording"));
        BOOST_TEST(Do(MakeWalkGame("runs"), command + "walk.tactus").Is(2, "\"walks\", and this program is \"runs\""));
    }
}

BOOST_AUTO_TEST_CASE(verify_says_when_it_checked_nothing_of_a_scene) {
    Prepare("run bare --for 1s --record bare.tactus");
    BOOST_TEST(Do("verify bare.tactus").Is(0, "nothing of that class was checked"));
}

BOOST_AUTO_TEST_CASE(inspect_sums_a_recording_up) {
    const auto summary = Json("inspect walk.tactus");
    BOOST_TEST(summary.at("game") == "walks");
    BOOST_TEST(summary.at("frames") == 60);
    BOOST_TEST(summary.at("events") == 2);
    BOOST_TEST(summary.at("keyframes") == 2);
    BOOST_TEST(summary.at("bytes") == Load("walk.tactus").size());
}

BOOST_AUTO_TEST_CASE(the_inputs_that_inspect_prints_run_again_to_the_same_hash) {
    for (const std::string options : {"--seed 7 --fps 25 --set stride=2 --rate Gameplay=30000/1001", "--fps 29.97",
                                      "--fps 30000/1001", "--fps 7"}) {
        const Answer first = Do("run walk --for 1.23s --inputs walk.txt --record odd.tactus " + options);
        const std::string script = Do("inspect odd.tactus --inputs").out;
        Save("SCRIPT", script);
        BOOST_TEST(Do(script.substr(script.find("# game ") + 7) + " --record again.tactus").Hash() == first.Hash());
        BOOST_TEST((Load("again.tactus") == Load("odd.tactus")), script);
    }
}

BOOST_AUTO_TEST_CASE(the_time_that_a_viewer_shows_names_its_frame) {
    // Frame 7 ends at 116.67 ms, and a step of Gameplay follows at 120 ms.
    BOOST_TEST(Json("inspect walk.tactus --at 0:00.12")["now_ns"] == 116'666'667);
    BOOST_TEST(Json("inspect walk.tactus --at 0.12s")["now_ns"] == 120'000'000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::commands
