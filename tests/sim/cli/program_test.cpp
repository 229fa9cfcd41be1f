#include <csignal>
#include <thread>

#include <sim/cli/walk.hpp>
#include <spawn.h>
#include <support/refusal.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include <tactus/files/recording_file.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/sockets/online.hpp>

namespace tactus::test::commands {

/// Starts the real program by way of the shell, which runs `before` first. Its stdout and stderr go to printed.txt.
pid_t StartProgram(const std::string& words, const std::string& before = "") {
    std::string shell = "sh";
    std::string flag = "-c";
    std::string line = before + "exec \"$0\" " + words + " >printed.txt 2>&1";
    std::string program = TACTUS_PROGRAM;
    const std::array<char*, 5> arguments{shell.data(), flag.data(), line.data(), program.data(), nullptr};
    pid_t child = 0;
    BOOST_TEST_REQUIRE(posix_spawnp(&child, "sh", nullptr, nullptr, arguments.data(), environ) == 0);
    return child;
}

/// The status is as a shell gives it: 128 more than a signal's number.
Answer AwaitProgram(pid_t child) {
    int status = 0;
    BOOST_TEST_REQUIRE(waitpid(child, &status, 0) == child);
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), CommandRig::Load("printed.txt"), ""};
}

BOOST_FIXTURE_TEST_SUITE(program, WalkRig)

BOOST_AUTO_TEST_CASE(a_signal_leaves_a_whole_recording_and_reaches_the_shell) {
    for (const int signal : {SIGINT, SIGTERM}) {
        const std::string path = std::to_string(signal) + ".tactus";
        const pid_t child = StartProgram("run orbits --for 1h --speed 100 --record " + path);
        const auto isUnderWay = [&] {
            return std::filesystem::exists(path) && std::filesystem::file_size(path) > 4000;
        };
        for (int waits = 0; waits < 3000 && !isUnderWay(); ++waits) std::this_thread::sleep_for(10ms);
        kill(child, signal);
        const Answer stopped = AwaitProgram(child);
        BOOST_TEST(stopped.Is(128 + signal));
        const Answer replayed = AwaitProgram(StartProgram("replay --speed max " + path));
        BOOST_TEST(replayed.Is(0, "the same in"));
        BOOST_TEST(replayed.Hash() == stopped.Hash());
    }
}

BOOST_AUTO_TEST_CASE(a_disk_that_fills_is_reported_and_the_recording_is_good_up_to_there) {
    BOOST_TEST(AwaitProgram(StartProgram("run orbits --for 1h --record full.tactus", "ulimit -f 16; "))
                   .Is(2, "cannot write \"full.tactus\""));
    BOOST_TEST(AwaitProgram(StartProgram("verify full.tactus")).Is(3, "it is good up to frame"));
}

BOOST_AUTO_TEST_CASE(the_one_call_helpers_refuse_what_is_wrong_or_unsafe) {
    SceneManager manager{game};
    CHECK_REFUSED(static_cast<void>(manager.GetScene<Scene>()), "no scene has been loaded");
    manager.LoadScene(game.SceneKeys().front());
    CHECK_BAD_INPUT(FeedScript(manager, "1s tap a\n2s tap spcae", "moves"), "moves:2");
    BOOST_TEST(manager.Save().ToBytes() == [&] {
        SceneManager unfed{game};
        unfed.LoadScene(game.SceneKeys().front());
        return unfed.Save().ToBytes();
    }());
    CHECK_BAD_INPUT(VerifyFile(game, "missing.tactus"), "missing.tactus");
    CHECK_BAD_INPUT(ServeGame(manager, {.address = "127.0.0.1:0", .url = "games.example"}), "https://");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::commands
