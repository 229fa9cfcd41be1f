#include <boost/test/unit_test.hpp>
#include <session/replay/recording_rig.hpp>

#include <tactus/replay/decoder.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test::slices {

/// Seven slices of state.
struct Heavy : Scene {
    void Start() override {}
    void FixedUpdate() override {
        ++stepsRun;
        if (Input().Pressed(Key::A)) ++presses;
        cells[Random().Int(0U, cells.size() - 1)] = Random().Next();
    }
    static inline int stepsRun = 0;
    int presses = 0;
    std::vector<std::uint64_t> cells = std::vector<std::uint64_t>(50'000);
    TACTUS_STATE(Heavy, Scene, presses, cells)
};

/// Thirty frames of 20 ms, with a key in each.
struct SlicesRig : RecordingRig {
    void RecordHeavy(const RecorderOptions& options) {
        game.AddScene<Heavy>("heavy");
        manager.LoadScene("heavy");
        const auto keep = [this](std::string_view block) {
            blockEnds.push_back(bytes.append(block).size());
            kinds += block[0] > 0 ? "?HFKEhs"[static_cast<unsigned char>(block[0])] : 'P';
        };
        recorder.emplace(manager, keep, options);
        for (int frame = 0; frame < 30; ++frame) {
            manager.Feed(frame % 2 == 0 ? Event::Press(Key::A) : Event::Release(Key::A));
            RunFrames(1);
            hashes.push_back(manager.Hash());
        }
        recorder->Finish();
    }

    /// A letter for each block; the small ones are a keyframe's head and slices.
    std::string kinds;
    std::vector<std::uint64_t> hashes;
};

BOOST_FIXTURE_TEST_SUITE(slices, SlicesRig)

BOOST_AUTO_TEST_CASE(events_pass_a_keyframe_that_is_under_way_and_a_seek_still_starts_from_it) {
    RecordHeavy({.keyframeEvery = 240ms});
    BOOST_TEST(kinds.find("hFsFsFsFsFsFsFsFsFsFF") != std::string::npos, kinds);
    BOOST_TEST(Replay(bytes).ToText() == "the same in 30 frames, to 0.6s");

    std::istringstream stream{bytes};
    Player player{game, stream};
    for (const int frame : {27, 12, 15, 24}) {
        Heavy::stepsRun = 0;
        BOOST_TEST(player.Seek(20ms * frame).empty());
        BOOST_TEST(player.Manager().Hash() == hashes[static_cast<std::size_t>(frame - 1)]);
        BOOST_TEST(Heavy::stepsRun == frame % 12);
    }
}

BOOST_AUTO_TEST_CASE(a_keyframe_is_finished_before_the_next) {
    RecordHeavy({.keyframeEvery = 60ms});
    BOOST_TEST(Replay(bytes).ToText() == "the same in 30 frames, to 0.6s");
    std::istringstream stream{bytes};
    BOOST_TEST(detail::RecordingReader{stream}.Survey().keyframes.size() == 11U);
}

BOOST_AUTO_TEST_CASE(a_recorder_that_keeps_nothing_back_slices_nothing) {
    RecordHeavy({.keyframeEvery = 240ms, .flushEvery = 0s});
    BOOST_TEST(kinds.find_first_of("hs") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_file_that_ends_among_slices_keeps_every_frame_that_it_has) {
    RecordHeavy({.keyframeEvery = 240ms});
    // The head follows frame 12. Each event then brings the frame before it, so four of them bring frames 13 to 15.
    const std::size_t end = blockEnds[kinds.find('h') + 8];
    std::string damaged = bytes;
    damaged[end + 6] ^= 1;
    for (const std::string& file : {bytes.substr(0, end), bytes.substr(0, end + 6), damaged}) {
        const Verdict verdict = Replay(file);
        BOOST_TEST((verdict.kind == Verdict::Kind::Damaged));
        BOOST_TEST(verdict.frame == 15U);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::slices
