#include <fstream>

#include "tmux.hpp"

namespace tactus::test {
namespace {

struct ReloadRig : Tmux {
    ReloadRig() { Build('1'); }

    /// Puts a new program in place, as a linker does.
    void Build(char build, std::uintmax_t cutTo = 0) const {
        std::filesystem::copy_file(PROGRAM_FOLDER "/reload_subject", folder / "next");
        std::ofstream{folder / "next", std::ios::app} << build;
        if (cutTo > 0) std::filesystem::resize_file(folder / "next", cutTo);
        std::filesystem::rename(folder / "next", folder / "game");
    }

    /// Space is pressed at 0.5 s and at 1.25 s, of 2 s.
    void RecordTwoPresses() const {
        std::ofstream{folder / "keys.txt"} << "0.5s tap space\n1.25s tap space\n";
        Start("./game run adding --for 2s --inputs keys.txt --record two.tactus", "sum = 2");
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(reload, ReloadRig)

BOOST_AUTO_TEST_CASE(a_game_carries_on_in_each_new_build_and_each_stretch_verifies_under_its_own) {
    Start("./game --reload --record game.tactus", "build 1, sum 0, plain.");
    Press("Space");
    Await("sum 1,");
    Build('5');
    Await("build 5, sum 1, five.");
    Await("spare");
    Press("Space");
    Await("sum 6,");
    Press("q");
    Await("recorded to game.part-1.tactus");
    ExpectShell(0);
    Start("./game verify game.part-1.tactus", "the same in");
    Build('1');
    Start("./game verify game.tactus", "the same in");
}

BOOST_AUTO_TEST_CASE(a_build_that_cannot_carry_on_leaves_the_old_one_running_with_the_reason) {
    Start("./game --reload", "build 1, sum 0");
    for (const auto& [build, reason] :
         {std::pair{'c', "SIGABRT"}, {'t', "failed in FixedUpdate"}, {'o', "\"other\""}}) {
        Build(build);
        Await(reason);
    }
    Build('2', 20);
    Await("cannot be started");
    Press("Space");
    Await("build 1, sum 1,");
    Build('2');
    Await("build 2, sum 1,");
    Press("C-c");
    ExpectShell(130);
}

BOOST_AUTO_TEST_CASE(an_asset_is_read_again_once_a_snapshot_can_be_taken) {
    std::ofstream{folder / "word.txt"} << "old";
    Start("./game --reload --asset word=word.txt", "sum 0, old.");
    Press("w Space");
    Await("sum 1, old.");
    std::ofstream{folder / "word.txt"} << "new";
    Await("sum 1, new.");
}

BOOST_AUTO_TEST_CASE(a_stretch_loops_from_the_same_state_with_the_same_keys_in_each_build) {
    RecordTwoPresses();
    Start("./game replay two.tactus --from 1s --to 1.5s --reload", "build 1, sum 2,");
    Await("build 1, sum 1,");
    Build('3');
    Await("build 3, sum 4,");
    Await("build 3, sum 1,");
    Press("End Space");
    Press("q");
    ExpectShell(0);
}

BOOST_AUTO_TEST_CASE(one_key_takes_a_replay_over_and_the_new_recording_holds_the_old) {
    RecordTwoPresses();
    Start("./game replay two.tactus --from 1s --speed 0.001", "sum 1,");
    Press("t");
    Await("you have taken over at 1.00s");
    Press("Space");
    Await("sum 2,");
    Press("q");
    ExpectShell(0);
    Start("./game verify adding/recordings/*.tactus", "the same in");
    Start("./game inspect adding/recordings/*.tactus --inputs", "0.5s");
    BOOST_TEST(Screen().find("1.25s") == std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
