// No command loses a file that cannot be made again.

#include <fstream>

#include <tactus/files/recording_file.hpp>
#include <tactus/files/user_files.hpp>

#include "walk.hpp"

namespace tactus::test::commands {

struct OverlapRig : WalkRig {
    /// As `play` records.
    void RecordPlay(const std::string& path, std::uint64_t seed) const {
        SceneManager manager{game, {.seed = seed}};
        manager.LoadScene("walk");
        RecordingFile recording{manager, path, {.isLive = true}, [](const std::string& /*warning*/) {}};
        manager.Feed(Event::Press(Key::X));
        BOOST_CHECK_THROW(manager.RunFrame(20ms), SimulationError);
    }

    static bool IsKeptSomewhere(const std::string& content) {
        return std::ranges::any_of(std::filesystem::recursive_directory_iterator{"."}, [&](const auto& entry) {
            return entry.is_regular_file() && Load(entry.path().string()) == content;
        });
    }
};

BOOST_FIXTURE_TEST_SUITE(overlap, OverlapRig)

BOOST_AUTO_TEST_CASE(whatever_its_files_are_called_a_command_keeps_its_inputs_and_what_was_played_or_is_in_use) {
    game.AddSaveFile("save");
    const std::vector<std::string> names{"a.csv", "t/run-1.csv", "t/run-9.csv", "a-failed/run-1.tactus",
                                         "b",     "b.txt",       "link",        "busy"};
    // I is a script, R a played recording, and O an output.
    const std::vector<std::string> commands{
        "run walk --for 0.1s --inputs I --record O --trace O",
        "run walk --for 0.1s --asset name=I --save save=O",
        "replay R --headless --speed max --record O --trace O",
        "shrink R -o O",
        "shrink R -o O --script O",
        "sweep walk --for 0.1s --seeds 1..2 --inputs I --trace-dir t --restart -o O",
        "sweep walk --for 0.1s --asset name=R --trace-dir t -o O",
        "serve walk --listen 0 --for 0s --asset name=I --record O"};
    Rng random{1};
    const auto pick = [&](const std::vector<std::string>& among) {
        return among[static_cast<std::size_t>(random.Int(0, std::ssize(among) - 1))];
    };
    for (std::uint64_t trial = 0; trial < 150; ++trial) {
        for (const auto& entry : std::vector(std::filesystem::directory_iterator{"."}, {})) remove_all(entry.path());
        for (const char* folder : {"t", "a-failed"}) std::filesystem::create_directory(folder);
        std::vector<std::string> places{names.begin(), names.end() - 2};
        random.Shuffle(places);
        const std::string script = places[0], played = places[1];
        Save(script, "0.05s tap x\n");
        RecordPlay(played, trial);
        std::filesystem::create_symlink(places[static_cast<std::size_t>(random.Int(0, 1))], "link");
        detail::OutputFile busy{"busy"};
        busy.Write("time_s,being written\n");
        busy.Flush();

        std::vector<std::string> precious{Load(played), Load("busy")};
        std::string line;
        for (const char letter : pick(commands)) {
            if (letter == 'I') precious.push_back(Load(script));
            line += letter == 'I' ? script : letter == 'R' ? played : letter == 'O' ? pick(names) : std::string{letter};
        }
        static_cast<void>(Do(line));
        for (const std::string& content : precious) BOOST_TEST(IsKeptSomewhere(content), line << " lost a file");
    }
}

BOOST_AUTO_TEST_CASE(a_server_keeps_the_last_match_and_so_does_a_run) {
    RecordPlay("m.tactus", 1);
    const std::string match = Load("m.tactus");
    BOOST_TEST(Do("serve walk --listen 0 --for 0s --record m.tactus").Is(0, "it is kept as \"m.old-1.tactus\""));
    BOOST_TEST(Load("m.old-1.tactus") == match);
    BOOST_TEST(Do("run walk --for 0s --record m.old-1.tactus").Is(0, "kept as \"m.old-1.old-1.tactus\""));
}

BOOST_AUTO_TEST_CASE(a_kept_recording_that_is_being_written_is_not_removed) {
    const std::string open = detail::StartKeptRecording("kept", 1'000'000, 3);
    const detail::OutputFile writing{open};
    for (std::time_t second = 1; second <= 10; ++second) detail::StartKeptRecording("kept", 1'000'000 + second, 3);
    BOOST_TEST(std::filesystem::exists(open));
    BOOST_TEST(std::distance(std::filesystem::directory_iterator{"kept"}, {}) == 4);
}

BOOST_AUTO_TEST_CASE(a_save_that_another_game_has_written_is_copied_before_it_is_replaced) {
    Save("save", "first");
    detail::SaveKeeper older{{{"save", {"save", "first"}}}}, newer{{{"save", {"save", "first"}}}};
    BOOST_TEST(!newer.Keep("save", "newer").has_value());
    BOOST_TEST(older.Keep("save", "older").has_value());
    BOOST_TEST(!older.Keep("save", "older again").has_value());
    BOOST_TEST(Load("save") + '|' + Load("save.old-1") == "older again|newer");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::commands
