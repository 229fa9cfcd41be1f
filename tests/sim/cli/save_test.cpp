#include <support/command_rig.hpp>

#include <tactus/tactus.hpp>

namespace tactus::test::commands {

/// Adds a mark to its save each time it starts.
class Tally : public Scene {
    void Start() override {
        marks = Asset("save") + '|';
        Emit("save", marks);
    }

    std::string marks;
    TACTUS_STATE(Tally, Scene, marks)
};

struct TallyRig : CommandRig {
    TallyRig() : CommandRig(Game{"tally"}) {
        game.AddScene<Tally>("tally");
        game.AddSaveFile("save");
    }
};

BOOST_FIXTURE_TEST_SUITE(saves, TallyRig)

BOOST_AUTO_TEST_CASE(a_run_reads_and_writes_the_save_and_its_replay_does_neither) {
    Prepare("run tally --ticks 1 --save save=new/game.save");
    Prepare("run tally --ticks 1 --save save=new/game.save --record second.tactus");
    BOOST_TEST(Load("new/game.save") == "||");

    Save("new/game.save", "later");
    BOOST_TEST(Do("replay second.tactus --speed max").Is(0, "marks = \"||\""));
    BOOST_TEST(Load("new/game.save") == "later");
    BOOST_TEST(std::distance(std::filesystem::directory_iterator{"new"}, {}) == 1);
}

BOOST_AUTO_TEST_CASE(a_save_and_the_folders_made_for_it_are_for_their_owner_alone) {
    using std::filesystem::perms;
    const auto modeOf = [](const char* path) { return std::filesystem::status(path).permissions(); };
    const perms before = modeOf(".");
    Prepare("run tally --ticks 1 --save save=new/deep/game.save");
    BOOST_TEST((modeOf("new") == perms::owner_all && modeOf("new/deep") == perms::owner_all && modeOf(".") == before));
    BOOST_TEST((modeOf("new/deep/game.save") == (perms::owner_read | perms::owner_write)));
}

BOOST_AUTO_TEST_CASE(a_save_that_cannot_be_kept_is_refused) {
    BOOST_TEST(Do("run tally --ticks 1 --save svae=game.save").Is(2, "did you mean \"save\""));
    BOOST_TEST(Do("run tally --ticks 1 --save save=.").Is(2, "not a plain file"));
    BOOST_TEST(Do("run tally --ticks 1 --save save=one --record one").Is(2, "one"));
    BOOST_TEST(!std::filesystem::exists("one"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::commands
