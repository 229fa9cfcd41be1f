#include <session/replay/recording_rig.hpp>
#include <support/fake_time.hpp>
#include <support/refusal.hpp>

#include <tactus/pacing/runner.hpp>
#include <tactus/replay/format.hpp>

namespace tactus::test::seeking {

struct SeekRig : RecordingRig {
    SeekRig() {
        a.fixedUpdate = [this](Probe& probe) {
            ++stepsRun;
            probe.value += probe.Random().Real() + (probe.Input().Pressed(Key::X) ? 100 : 0);
            if (extra) extra(probe);
        };
    }

    /// 500 frames of one step, with a keyframe each second.
    Player& RecordAndOpen(const PlayerOptions& options = {}) {
        Record({.keyframeEvery = 1s});
        for (const auto at : {130ms, 2010ms, 7990ms}) manager.FeedAt(at, Event::Press(Key::X));
        for (hashes = {manager.Hash()}; hashes.size() <= 500; hashes.push_back(manager.Hash())) RunFrames(1);
        recorder->Finish();
        stream.str(bytes);
        stepsRun = 0;
        return player.emplace(game, stream, options);
    }

    /// Seeks to the end of a step, which must give the hash of the straight run. Gives the steps that it took.
    int StepsToSeek(std::size_t step) {
        stepsRun = 0;
        why = player->Seek(step * 20ms);
        BOOST_TEST(player->Manager().Hash() == hashes.at(step));
        BOOST_TEST(player->GetVerdict().frame == step);
        return stepsRun;
    }

    std::function<void(Probe&)> extra;
    int stepsRun = 0;
    std::string why;
    std::vector<std::uint64_t> hashes;
    std::istringstream stream;
    std::optional<Player> player;
};

BOOST_FIXTURE_TEST_SUITE(Seeking, SeekRig)

BOOST_AUTO_TEST_CASE(a_seek_either_way_gives_the_hash_of_a_straight_run_and_costs_no_more_when_it_is_far) {
    RecordAndOpen();
    for (const std::size_t step : {400, 100, 400, 0, 500}) BOOST_TEST(StepsToSeek(step) == 0);
    for (const std::size_t step : {407, 7, 107, 457}) BOOST_TEST(StepsToSeek(step) == 7);
    BOOST_TEST(StepsToSeek(460) == 3);
    BOOST_TEST(why == "");
    BOOST_TEST((player->Run().kind == Verdict::Kind::Same));
    BOOST_TEST(player->Manager().Hash() == hashes.back());
    BOOST_TEST(Ms(player->GetSpan()->end) == 10'000);
}

BOOST_AUTO_TEST_CASE(past_keyframes_that_cannot_be_restored_it_replays_from_the_last_that_can_and_says_why) {
    extra = [](Probe& probe) {
        if (probe.Tick() == 120) probe.After(5s, [] {});
    };
    RecordAndOpen();
    BOOST_TEST(StepsToSeek(310) == 210);
    BOOST_TEST(why.starts_with(
                   "replayed from 2s, because the keyframe at 6s cannot be restored: scene \"a\" has a live callback"),
               why);
    BOOST_TEST(StepsToSeek(410) == 10);
}

BOOST_AUTO_TEST_CASE(a_keyframe_that_leads_to_the_wrong_hash_is_noticed_in_the_seek_or_after_it) {
    int undeclared = 0;
    a.awake = [&](Probe&) { undeclared = 0; };
    extra = [&](Probe& probe) { probe.value += ++undeclared; };
    RecordAndOpen();
    BOOST_TEST(StepsToSeek(410) == 1 + 410);
    BOOST_TEST(why.starts_with("replayed from the start, because the keyframe at 8s led to the wrong hash"), why);

    stream = std::istringstream{bytes};
    player.emplace(game, stream);
    BOOST_TEST(StepsToSeek(400) == 0);
    BOOST_TEST((player->Run().kind == Verdict::Kind::Same));
    BOOST_TEST(player->Manager().Hash() == hashes.back());
    BOOST_TEST(player->GetVerdict().ToText().find("replayed from the start") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_real_difference_is_still_found_at_its_first_frame) {
    RecordAndOpen();
    extra = [](Probe& probe) { probe.value += probe.Tick() >= 75 ? 1 : 0; };
    player->Seek(8.1s);
    BOOST_TEST((player->GetVerdict().kind == Verdict::Kind::Differs));
    BOOST_TEST(player->GetVerdict().frame == 75U);
}

BOOST_AUTO_TEST_CASE(a_replay_that_is_not_checked_uses_no_keyframe) {
    RecordAndOpen({.verify = false});
    BOOST_TEST(StepsToSeek(400) == 400);
}

BOOST_AUTO_TEST_CASE(a_paused_replay_runs_no_step_and_uses_up_no_input) {
    RecordAndOpen();
    boost::asio::io_context context;
    const auto wall = std::make_shared<FakeTime>(context);
    Runner runner{context.get_executor(), *player, {}, wall};
    runner.Start({});
    wall->RunFor(1200ms);
    runner.Pause();
    wall->RunFor(5s);
    BOOST_TEST(player->Manager().Hash() == hashes[60]);
    runner.Resume();
    wall->RunFor(1s);
    BOOST_TEST(player->Manager().Hash() == hashes[110]);
}

BOOST_AUTO_TEST_CASE(a_recorder_can_start_in_mid_run_unless_the_state_cannot_be_saved) {
    manager.LoadScene("a");
    manager.FeedAt(1500ms, Event::Press(Key::X));
    RunFrames(50);
    std::stringstream file;
    const TaskHandle task = Top().After(1s, [] {});
    CHECK_REFUSED(Recorder(manager, file), "live callback");
    task.Cancel();
    recorder.emplace(manager, file);
    RunFrames(50);
    recorder->Finish();

    Player late{game, file};
    BOOST_TEST(Ms(late.Manager().Now()) == 1000);
    BOOST_TEST(late.Run().frame == 50U);
    late.Seek(0s);
    BOOST_TEST(Ms(late.Manager().Now()) == 1000);
    BOOST_TEST((late.Run().kind == Verdict::Kind::Same));
    BOOST_TEST(late.Manager().Hash() == manager.Hash());
}

BOOST_AUTO_TEST_CASE(an_older_formats_keyframe_is_used_only_once_it_is_known_to_be_whole) {
    struct Wallet {
        int gold = 0;
    };
    RecordingRig rig;
    rig.a.fixedUpdate = [](Probe& probe) { ++probe.Services().Instance<Wallet>().gold; };
    rig.Record({.keyframeEvery = 200ms});
    rig.RunFrames(50);
    rig.recorder->Finish();

    // As release 0.2 would have written it, with nothing said of the wallet.
    std::string old = detail::MakePrelude(2);
    detail::BlockSplitter splitter;
    splitter.Push(rig.bytes);
    for (std::uint64_t index = 0; const std::optional<detail::Block> block = splitter.Next(); ++index) {
        std::string payload{block->payload};
        if (block->kind == detail::BlockKind::Keyframe) {
            auto keyframe = detail::FromBytes<detail::Keyframe>(payload);
            keyframe.blocker.clear();
            payload = detail::ToBytes(keyframe);
        }
        old += detail::MakeBlock({block->kind, payload}, index);
    }
    std::istringstream stream{old};
    Player player{rig.game, stream};
    for (const auto instant : {600ms, 900ms, 400ms}) {
        player.Seek(instant);
        BOOST_TEST(player.Manager().Services().Instance<Wallet>().gold == instant / 20ms);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::seeking
