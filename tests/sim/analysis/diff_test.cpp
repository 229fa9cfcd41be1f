#include <cmath>

#include <sim/analysis/broken_scenes.hpp>
#include <support/command_rig.hpp>

namespace tactus::test::broken {

/// Another version of Sound, which goes wrong in its 30th step.
class Drifting : public Sound {
    void FixedUpdate() override {
        Sound::FixedUpdate();
        if (steps != 30) return;
        spots[3].y = 9;
        level = std::nextafter(std::nextafter(level, 1e9), 1e9);
    }
    TACTUS_STATE(Drifting, Sound)
};

struct DiffRig : CommandRig {
    DiffRig() : CommandRig(MakeBrokenGame()) {
        drifting.SetRate(Clock::Gameplay, Hz(50));
        drifting.SetVersion("2");
        drifting.AddScene<Drifting>("sound");
        Save("a.txt", "0.5 tap space\n1 tap space");
        Prepare("run sound --for 2s --inputs a.txt --record a.tactus");
    }

    [[nodiscard]] Answer DiffWith(const Game& maker, const std::string& options) const {
        BOOST_TEST_REQUIRE(Do(maker, "run sound --record b.tactus " + options).Is(0));
        return Do("diff a.tactus b.tactus");
    }

    Game drifting{"broken"};
};

BOOST_FIXTURE_TEST_SUITE(diff, DiffRig)

BOOST_AUTO_TEST_CASE(the_same_run_is_the_same_whatever_its_keyframes_and_frame_rate) {
    BOOST_TEST(DiffWith(game, "--for 2s --inputs a.txt --keyframe-every 0").Is(0, "the same in 120 frames, to 2s"));
    BOOST_TEST(DiffWith(game, "--for 2s --inputs a.txt --fps 25").Is(0, "only A has a frame at 0.016666667s"));
}

BOOST_AUTO_TEST_CASE(the_first_input_that_differs_is_shown_from_both_sides) {
    Save("b.txt", "0.5 tap space\n1.25 tap up");
    BOOST_TEST(DiffWith(game, "--for 2s --inputs b.txt")
                   .Is(1, "the inputs first differ at 1s\n  A: 1s press space\n  B: 1.25s press up\n"));
    BOOST_TEST(DiffWith(game, "--for 2s").Is(1, "A: 0.5s press space\n  B: no more input"));
}

BOOST_AUTO_TEST_CASE(the_first_frame_that_differs_is_named_with_paths_values_and_ulps) {
    const Answer answer = DiffWith(drifting, "--for 2s --inputs a.txt");
    BOOST_TEST(answer.Is(1, "the states first differ in frame 36, at 0.6s\n  at 2s:\n"));
    BOOST_TEST(answer.Is(1, "scene \"sound\": spots[3].y: 0 in A, 9 in B"));
    BOOST_TEST(answer.Is(1, "game version: \"\" in A, \"2\" in B"));
    BOOST_TEST(Do("diff a.tactus b.tactus --json").Is(1, R"("path":"spots[3].y","a":"0","b":"9")"));

    // A has no keyframe at that frame, but can be replayed to it.
    const Answer exact = DiffWith(drifting, "--for 2s --inputs a.txt --keyframe-every 0");
    BOOST_TEST(exact.Is(1, "at 0.6s:\n    scene \"sound\": level: "));
    BOOST_TEST(exact.Is(1, "(2 ulp apart)"));
    BOOST_TEST(Do(Game{"other"}, "diff a.tactus b.tactus").Is(1, "first differ in frame 36"));
}

BOOST_AUTO_TEST_CASE(different_settings_are_named) {
    BOOST_TEST(DiffWith(game, "--for 2s --inputs a.txt --seed 3").Is(1, "seed: 0 in A, 3 in B"));
    BOOST_TEST(DiffWith(game, "--for 2s --inputs a.txt --set x=1").Is(1, "parameter: x: (absent) in A, \"1\" in B"));
}

BOOST_AUTO_TEST_CASE(a_shorter_run_differs_and_a_cut_file_is_the_same_so_far) {
    BOOST_TEST(DiffWith(game, "--for 1.5s --inputs a.txt").Is(1, "A: ends at 2s\n  B: ends at 1.5s"));
    Save("cut.tactus", Load("a.tactus").substr(0, Load("a.tactus").size() - 200));
    BOOST_TEST(Do("diff a.tactus cut.tactus").Is(3, "B: the recording is cut short"));
    BOOST_TEST(Do("diff a.tactus a.txt").Is(2, "B: this is not a tactus recording"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::broken
