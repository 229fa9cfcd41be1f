#include <sim/cli/walk.hpp>

#include <tactus/cli/command.hpp>

namespace tactus::test::commands {

BOOST_FIXTURE_TEST_SUITE(run, WalkRig)

BOOST_AUTO_TEST_CASE(json_is_one_object_with_the_scene_time_ticks_hash_and_state) {
    const auto result = Json("run walk --for 1s --inputs walk.txt");
    BOOST_TEST(result.at("scene") == "walk");
    BOOST_TEST(result.at("now_ns") == 1'000'000'000);
    BOOST_TEST(result.at("ticks").dump() == R"({"Background":10,"Gameplay":50,"UI":30})");
    BOOST_TEST(result.at("hash") == hash);
    BOOST_TEST(result.at("state").at("place").at("x") == 20);
    BOOST_TEST(result.at("state").at("frames") == 60);
}

BOOST_AUTO_TEST_CASE(options_reach_the_scene) {
    Save("name.txt", "Ali");
    const auto result =
        Json("run walk --for 1s --inputs walk.txt --set stride=3 --asset name=name.txt --rate gameplay=100 --fps 25");
    BOOST_TEST(result.at("state").at("place").at("x") == 3 * 40);
    BOOST_TEST(result.at("state").at("name") == "Ali");
    BOOST_TEST(result.at("state").at("frames") == 25);
    const auto roll = [&](const std::string& seed) {
        return Json("run walk --ticks 0 --seed " + seed)["state"]["roll"];
    };
    BOOST_TEST(roll("7") == roll("7"));
    BOOST_TEST(roll("7") != roll("8"));
}

BOOST_AUTO_TEST_CASE(a_run_ends_at_its_tick_its_time_or_a_quit_whichever_is_first) {
    Save("quit.txt", "0.09 tap q");
    BOOST_TEST(Json("run walk --ticks 7 --for 1s").at("now_ns") == 140'000'000);
    BOOST_TEST(Json("run walk --ticks 700 --for 1s").at("now_ns") == 1'000'000'000);
    BOOST_TEST(Do("run walk --for 1h --inputs quit.txt").Is(0, "quit at 0.1s"));
}

BOOST_AUTO_TEST_CASE(the_screen_is_printed_as_text) {
    BOOST_TEST(Do("run walk --for 1s --inputs walk.txt --screen").out.starts_with(std::string(20, ' ') + "Kim\n"));
}

BOOST_AUTO_TEST_CASE(a_trace_has_a_column_for_each_number_and_is_the_same_from_a_replay) {
    const std::string options = " --fields place --trace-every 300ms --trace ";
    Prepare("run walk --for 1s --inputs walk.txt" + options + "run.csv");
    Prepare("replay walk.tactus --speed max" + options + "replay.csv");
    BOOST_TEST(Load("run.csv") == "time_s,place.x,place.y\n0,0,0\n0.3,10,0\n0.6,20,0\n0.9,20,0\n");
    BOOST_TEST(Load("replay.csv") == Load("run.csv"));
}

BOOST_AUTO_TEST_CASE(a_script_saved_by_a_spreadsheet_gives_the_same_hash) {
    Save("saved.csv", "\xEF\xBB\xBFMy moves;;\r\nTime;Action;What\r\n0,51;RELEASE;Right\r\n;;\r\n0,11;Press;RIGHT");
    const Answer answer = Do("run walk --for 1s --inputs saved.csv");
    BOOST_TEST(answer.Hash() == hash);
    BOOST_TEST(answer.err.starts_with("warning: saved.csv:1: skipped"), answer.err);
}

BOOST_AUTO_TEST_CASE(what_had_no_effect_is_warned_of) {
    Save("empty.txt", "");
    BOOST_TEST(Do("run walk --for 1s --set strid=2").Is(0, "\"strid\""));
    BOOST_TEST(Do("run walk --for 0.2s --inputs walk.txt").Is(0, "before 1 of the script's events"));
    BOOST_TEST(Do("run walk --for 1s --inputs empty.txt").Is(0, "warning: empty.txt has no events"));
    BOOST_TEST(Json("run bare --for 1s").at("warnings").dump().find("no TACTUS_STATE") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(bad_input_has_status_2_names_its_cause_and_writes_nothing) {
    Save("typo.txt", "1 tap space\n2 tap spcae\n");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"run wlak --for 1", "did you mean \"walk\""},
        {"run --for 1", "SCENE"},
        {"run walk", "would never end"},
        {"run walk --for 1 --sede 1", "did you mean \"--seed\""},
        {"run walk --for 1 extra", "\"extra\""},
        {"run walk --for nan", "--for"},
        {"run walk --for=-1s", "--for"},
        {"run walk --for 2000000h", "--for"},
        {"run walk --ticks 1.5", "--ticks"},
        {"run walk --ticks 999999999999999", "longer than the timeline"},
        {"run walk --for 1 --seed=-1", "--seed"},
        {"run walk --for 1 --speed 0", "--speed"},
        {"run walk --for 1 --speed nan", "--speed"},
        {"run walk --for 1 --fps 3", "at least 4"},
        {"run walk --for 1 --rate Gameplay=0", "--rate"},
        {"run walk --for 1 --rate Gameplay=100001", "--rate"},
        {"run walk --for 1 --rate Physics=50", "Gameplay, UI, Background"},
        {"run walk --for 1 --set stride", "takes a name, = and a value"},
        {"run walk --for 1 --set stride=far", "\"stride\""},
        {"run walk --for 1 --set stride=1 --set stride=2", "twice"},
        {"run walk --for 1 --asset name=absent.txt", "cannot read \"absent.txt\""},
        {"run walk --for 1 --inputs .", "Is a directory"},
        {"run walk --for 1 --inputs typo.txt", "typo.txt:2: unknown key \"spcae\""},
        {"run walk --for 1 --inputs walk.tactus", "walk.tactus"},
        {"run walk --for 1 --keyframe-every soon", "--keyframe-every"},
        {"run walk --for 1 --trace t.csv --fields plaec", "did you mean \"place\""},
        {"run walk --for 1 --fields place", "needs --trace"},
    };
    for (const auto& [line, words] : cases) {
        const Answer answer = Do(line + " --record new.tactus");
        BOOST_TEST(answer.Is(2, words), line << " gave " << answer.status << ": " << answer.err);
        BOOST_TEST(answer.out.empty());
        BOOST_TEST(!std::filesystem::remove("new.tactus"), line << " left a recording");
        BOOST_TEST(Json(line).contains("error"));
    }
}

BOOST_AUTO_TEST_CASE(a_tick_that_never_comes_stops_the_run) {
    Save("pause.txt", "0.1 tap p");
    BOOST_TEST(Do("run walk --ticks 100 --fps 4 --inputs pause.txt").Is(2, "has stood still at tick 6"));
}

BOOST_AUTO_TEST_CASE(no_command_overwrites_its_own_input) {
    const std::string before = Load("walk.txt") + Load("walk.tactus");
    std::filesystem::create_symlink("walk.txt", "link.txt");
    for (const char* line : {"run walk --for 1 --inputs walk.txt --record ./walk.txt",
                             "run walk --for 1 --inputs walk.txt --trace link.txt",
                             "run walk --for 1 --asset name=walk.txt --record walk.txt",
                             "run walk --for 1 --record both --trace both", "replay walk.tactus --trace walk.tactus"}) {
        BOOST_TEST(Do(line).Is(2, "would overwrite"));
    }
    BOOST_TEST(Load("walk.txt") + Load("walk.tactus") == before);
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_written_is_reported) {
    BOOST_TEST(Do("run walk --for 1 --record /dev/full").Is(2, "No space left"));
    BOOST_TEST(Do("run walk --for 1 --trace /dev/full").Is(2, "No space left"));
    BOOST_TEST(Do("run walk --for 1 --record absent/a.tactus").Is(2, "cannot write \"absent/a.tactus\""));
}

BOOST_AUTO_TEST_CASE(every_command_has_help_with_an_example) {
    const Answer overview = Do("--help");
    for (const detail::Command& command : detail::AllCommands()) {
        BOOST_TEST(overview.Is(0, "\n  " + command.name + ' '));
        BOOST_TEST(Do(command.name + " --help").Is(0, "Example:\n  game " + command.name));
    }
    BOOST_TEST(Do("help run").Is(0, "game run walk --for"));
    BOOST_TEST(Do("--version").Is(0, "walks (tactus "));
    BOOST_TEST(Do("verfy a").Is(2, "did you mean \"verify\""));
}

BOOST_AUTO_TEST_CASE(scenes_are_listed_in_order) {
    BOOST_TEST(Do("scenes").out == "walk   Go to the right\nwatch\nbare\n");
    BOOST_TEST(Json("scenes").at("scenes").at(1).at("key") == "watch");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::commands
