#include <csignal>
#include <fstream>
#include <set>

#include <support/refusal.hpp>

#include <tactus/files/user_files.hpp>

#include "tmux.hpp"

namespace tactus::test {
namespace {

/// A shell puts the terminal's modes back itself after a signal, so they are read before it can.
void StartSubject(const Tmux& tmux) {
    std::ofstream{tmux.folder / "start"} << "trap : INT QUIT\n"
                                            "sh -c 'echo $$ >pid; exec terminal_subject --record game.tactus'\n"
                                            "status=$?\n"
                                            "stty -g | cmp - modes && exit $status\n";
    tmux.Start("sh start", "resize 80 24");
}

void SignalSubject(const Tmux& tmux, int signal) {
    pid_t subject = 0;
    std::ifstream{tmux.folder / "pid"} >> subject;
    BOOST_TEST_REQUIRE(subject > 0);
    kill(subject, signal);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(live, Tmux)

BOOST_AUTO_TEST_CASE(ctrl_c_as_kitty_sends_it_ends_a_game_that_is_stuck) {
    StartSubject(*this);
    Send("6");
    while (!exists(folder / "stuck")) std::this_thread::sleep_for(10ms);
    Send("\x1b[99;5u");
    ExpectShell(128 + SIGINT);
    Await("did not stop");
    Start("terminal_subject inspect game.tactus --inputs", "press    6");
}

BOOST_AUTO_TEST_CASE(a_game_started_by_another_program_carries_on_after_ctrl_z_and_fg) {
    Start("sh -c 'terminal_subject --record game.tactus; exit $?'", "resize 80 24");
    for (const char* key : {"a", "b", "c"}) {
        Press("C-z");
        Await("ready>");
        Enter("fg");
        Await("hello nobody");
        Send(key);
        Await(std::string{"press "} + key);
    }
    Send("q");
    ExpectShell(0);
}

BOOST_AUTO_TEST_CASE(a_game_is_played_from_start_to_exit_and_replays) {
    Start("tactus play lander --set gravity=100", "Come down on the pad");
    Press("Space");
    Await("fly again");
    Press("q");
    ExpectShell(0);
    Await("recorded to " + (folder / "tactus/recordings/play-").string());
    Start("tactus verify tactus/recordings/*", "the same in");
    ExpectShell(0);
}

BOOST_AUTO_TEST_CASE(the_viewer_pauses_steps_seeks_and_shows_keys_and_fields) {
    std::ofstream{folder / "keys.txt"} << "19s press x\n21s release x\n";
    Start("terminal_subject run subject --for 100s --inputs keys.txt --record game.tactus", "hash");
    Start("terminal_subject replay game.tactus --speed 0.01", "/ 1:40.00");
    Press("Space Home");
    Await("paused");
    Await("0:00.00");
    Press("Right Right");
    Await("0:20.00");
    Await("q quit      x");
    Press(", s Up");
    Await("subject, frame 1199");
    Await(R"(seen[0]  "press x")");
    Await("0.02×");
    Press(".");
    Await("subject, frame 1200");
    Send("\x1b[<0;18;23M\x1b[<0;18;23m");
    Await("subject, frame 0");
    Press("End");
    Await("1:40.00 / 1:40.00");
    Press("Left");
    Await("1:30.00");
    Press("q");
    ExpectShell(0);
    Await("the same in 5400 frames");

    Start("terminal_subject replay game.tactus --speed max", "the same in 6000 frames");
}

BOOST_AUTO_TEST_CASE(the_terminal_is_put_back_on_every_way_out) {
    struct WayOut {
        std::string keys;
        int signal;
        int status;
        /// 3 where the program had no chance to end the recording.
        int readStatus;
        std::string words = "recorded to game.tactus";
    };
    const std::vector<WayOut> ways{
        {"q", 0, 0, 0},
        {"1", 0, 1, 0, "thrown on purpose"},
        {"2", 0, 128 + SIGSEGV, 3},
        {"3", 0, 128 + SIGSEGV, 3},
        {"4", 0, 128 + SIGABRT, 3, "terminat"},
        {"5", 0, 7, 3},
        {"C-c", 0, 128 + SIGINT, 0},
        {"-l '\x1b[99;5u'", 0, 128 + SIGINT, 0},
        {"'C-\\'", 0, 128 + SIGQUIT, 3},
        {"", SIGTERM, 128 + SIGTERM, 0},
        {"", SIGHUP, 128 + SIGHUP, 0},
        {"", SIGSEGV, 128 + SIGSEGV, 3},
    };
    for (const WayOut& way : ways) {
        BOOST_TEST_INFO_SCOPE(way.keys << ' ' << way.signal);
        StartSubject(*this);
        way.signal != 0 ? SignalSubject(*this, way.signal) : Press(way.keys);
        ExpectShell(way.status);
        Await(way.words);
        Await("recorded to game.tactus");
        Enter("clear; terminal_subject inspect game.tactus --inputs; echo read=$?");
        Await("read=" + std::to_string(way.readStatus));
        Await(way.keys.size() == 1 ? ' ' + way.keys + '\n' : "80 24");
    }
}

BOOST_AUTO_TEST_CASE(a_suspended_game_gives_the_terminal_back_and_is_painted_again) {
    Start("terminal_subject", "hello nobody");
    Press("C-z");
    ExpectShell(128 + SIGTSTP);
    Enter("bg; echo behind=$?");
    Await("behind=0");
    Enter("fg");
    Await("hello nobody");
    Press("Left");
    Await("release left");
    Press("C-z");
    Await("ready>");
    Start("kill %1; until ! kill -0 %1 2>/dev/null; do sleep 0.1; done; echo gone=$?", "gone=0");
    ExpectShell(0);
}

BOOST_AUTO_TEST_CASE(keys_the_mouse_a_paste_and_the_size_reach_the_scene) {
    Start("terminal_subject", "resize 80 24");
    Press("Escape");
    Await("release escape");
    Send("\x1b[<0;10;5M");
    Await("press mouseleft 9 4");
    Ask("set-buffer 'q\n한' \\; paste-buffer -p");
    Await(R"(type "q\n한")");
    Ask("resize-window -x 10 -y 3");
    Await("resize 10\n");
    Ask("resize-window -x 100 -y 30");
    Await("resize 100 30");
    Await(std::string(94, ' ') + "corner\n");
    Press("h F3");
    Await("the shop");
    Press("F3");
    Await("the shop", false);
    BOOST_TEST(Screen().find("f3") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_name_is_harmless_and_what_is_printed_waits_for_the_end) {
    Start(R"(terminal_subject --set name=$'K\e[2Ji\am\xc2\x9b')", "hello K\uFFFD[2Ji\uFFFDm\uFFFD");
    Press("w p");
    Await("release p");
    BOOST_TEST(Screen().find("mind") == std::string::npos);
    BOOST_TEST(Screen().find("printed") == std::string::npos);
    Press("q");
    ExpectShell(0);
    Await(R"(warning: mind K\x1b[2Ji\x07m)");
    Await("printed meanwhile");
}

BOOST_AUTO_TEST_CASE(without_a_terminal_play_says_what_to_use) {
    Start("tactus play lander </dev/null", "use: tactus run lander --for 10s --screen");
    ExpectShell(2);
    BOOST_TEST(!std::filesystem::exists(folder / "tactus"));
}

BOOST_AUTO_TEST_CASE(only_the_newest_of_its_own_recordings_are_kept) {
    const std::filesystem::path kept = detail::RecordingFolder("a/b", folder.c_str(), "/home/kim");
    BOOST_TEST(kept == folder / "a_b/recordings");
    BOOST_TEST(detail::RecordingFolder("hop", "relative", "/home/kim") == "/home/kim/.local/state/hop/recordings");
    CHECK_BAD_INPUT(detail::RecordingFolder("hop", "", nullptr), "--record");
    CHECK_BAD_INPUT(detail::StartKeptRecording(folder / "modes/below", 0, 3), "--record");

    std::filesystem::rename(detail::StartKeptRecording(kept, 0, 3), kept / "play-best.tactus");
    // The last is from a clock that has been put back.
    for (const std::time_t now : {86'400, 86'461, 86'461, 60}) detail::StartKeptRecording(kept, now, 3);
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator{kept}) names.insert(entry.path().stem());
    const std::set<std::string> wanted{"play-19700101-000100-00", "play-19700102-000101-00", "play-19700102-000101-01",
                                       "play-best"};
    BOOST_TEST(names == wanted, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
