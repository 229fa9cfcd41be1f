#include <sim/analysis/broken_scenes.hpp>
#include <support/command_rig.hpp>
#include <unistd.h>

#include <tactus/process/child.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::test::broken {

struct ShrinkRig : CommandRig {
    ShrinkRig() : CommandRig(MakeBrokenGame()) {}

    /// The command's output, or how its process died.
    [[nodiscard]] std::string DoInChild(const std::string& line) const {
        const detail::ChildResult child = detail::RunInChild([&](detail::ChildLink&) { return Do(line).err; });
        return child.death + child.answer;
    }

    /// The events of a script, without their times.
    static std::string Actions(const std::string& path) {
        std::vector<std::string> actions;
        for (const Event& event : ParseScript(Load(path)).events) actions.push_back(detail::DescribeEvent(event));
        return detail::Join(actions);
    }
};

BOOST_FIXTURE_TEST_SUITE(shrink, ShrinkRig)

BOOST_AUTO_TEST_CASE(five_thousand_inputs_shrink_to_the_three_keys_that_crash, *boost::unit_test::label("long")) {
    const std::vector<std::string> keys{"j", "7", "a", "space", "up", "x", "enter"};
    Rng rng{1};
    std::string script;
    int step = 0;
    const auto tap = [&](const std::string& key) { script += std::to_string(20 * ++step) + "ms tap " + key + '\n'; };
    while (step < 2497) tap(keys[rng.Int(0U, keys.size() - 1)]);
    for (const char* key : {"j", "7", "f5"}) tap(key);
    Save("noise.txt", script);

    const std::string signal = " --set signal=" + std::to_string(SIGSEGV);
    BOOST_TEST(DoInChild("run lock --for 60s --inputs noise.txt --record big.tactus" + signal) ==
               "crashed with SIGSEGV");
    const Answer answer = Do("shrink big.tactus -o small.tactus");
    BOOST_TEST(answer.Is(0, "scene \"lock\" crashed with SIGSEGV in frame 4"));
    BOOST_TEST(answer.Is(0, "from 5000 events"));
    BOOST_TEST(Actions("small.tactus.txt") == "press j, press 7, press f5");

    // Three keys need three steps, which end in the fourth frame.
    BOOST_TEST(Do("inspect small.tactus").Is(0, "frames                4\n"));
    BOOST_TEST(DoInChild("verify small.tactus") == "crashed with SIGSEGV");
    const std::string small = Load("small.tactus.txt");
    BOOST_TEST(DoInChild(small.substr(small.find("# game ") + 7)) == "crashed with SIGSEGV");
}

BOOST_AUTO_TEST_CASE(a_smaller_run_that_fails_another_way_is_not_taken) {
    Save("moves.txt", "1 tap l\n2 tap k\n3 tap j\n4 tap 7\n5 tap f5\n6 tap a");
    Prepare("run lock --for 9s --fps 25 --set decoy=true --inputs moves.txt --record big.tactus", 1);
    BOOST_TEST(Do("shrink big.tactus -o small.tactus --script small.txt").Is(0, "--fps 25"));
    BOOST_TEST(Actions("small.txt") == "press j, press 7, press f5");
    BOOST_TEST(Do("verify small.tactus").Is(1, "as it did when it was recorded"));
    BOOST_TEST(Do("verify small.tactus").Is(1, "opened at tick 3"));
}

BOOST_AUTO_TEST_CASE(a_fault_in_drawing_shrinks_too) {
    Save("moves.txt", "1 tap a\n2 tap space\n3 tap b\n4 tap space\n5 tap space");
    Prepare("run bad-drawing --for 6s --inputs moves.txt --record big.tactus");
    BOOST_TEST(Do("shrink big.tactus -o small.tactus").Is(0, "fails only when it is drawn"));
    BOOST_TEST(Actions("small.tactus.txt") == "press space, press space");
    BOOST_TEST(Do("replay small.tactus --speed max --screen").Is(1, "cannot draw two"));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_shrunk_is_refused_and_nothing_is_written) {
    Prepare("run lock --for 1s --record good.tactus");
    BOOST_TEST(Do("shrink good.tactus -o small.tactus").Is(2, "nothing to shrink"));
    BOOST_TEST(Do("shrink good.tactus -o good.tactus").Is(2, "would overwrite"));
    BOOST_TEST(Do("shrink good.tactus -o absent/small.tactus").Is(2, "cannot write"));
    BOOST_TEST(Do(Game{"other"}, "shrink good.tactus -o small.tactus").Is(2, "this program is \"other\""));
    BOOST_TEST(!std::filesystem::exists("small.tactus"));
}

BOOST_AUTO_TEST_CASE(a_child_that_hangs_or_exits_is_told_from_one_that_returns) {
    const auto hang = [](detail::ChildLink&) { return std::to_string(pause()); };
    BOOST_TEST(detail::RunInChild(hang, {.patience = 20ms}).death == "hung");
    const detail::ChildResult exited = detail::RunInChild([](detail::ChildLink& link) -> std::string {
        link.send("so far");
        std::_Exit(0);
    });
    BOOST_TEST(exited.death == "ended the program with status 0");
    BOOST_TEST(exited.sent == "so far");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::broken
