#include <cmath>

#include <boost/test/unit_test.hpp>
#include <session/replay/recording_rig.hpp>
#include <support/fake_time.hpp>
#include <support/refusal.hpp>

#include <tactus/pacing/runner.hpp>
#include <tactus/replay/decoder.hpp>

namespace tactus::test {
namespace {

std::function<void(Probe&)> ThrowingAt(std::uint64_t tick) {
    return [tick](Probe& probe) {
        if (probe.Tick() == tick) throw std::runtime_error("out of fuel");
    };
}

bool Says(const Verdict& verdict, std::string_view words) { return verdict.ToText().find(words) != std::string::npos; }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(Replaying, RecordingRig)

BOOST_AUTO_TEST_CASE(AReplayHasTheSameStepsAtAnySpeed) {
    a.fixedUpdate = [&](Probe& probe) {
        if (!probe.Input().Pressed(Key::Space)) return;
        Note(std::to_string(probe.Tick()));
        probe.value += static_cast<double>(probe.Tick());
    };
    Record();
    for (const int step : {7, 8, 499}) {
        manager.FeedAt(step * 20ms - 5ms, Event::Press(Key::Space));
        manager.FeedAt(step * 20ms - 4ms, Event::Release(Key::Space));
    }
    RunFrames(500);
    recorder->Finish();
    BOOST_TEST(TakeLog() == "7 8 499");

    for (const auto& [speed, length] : {std::pair{0.25, 40'000}, {1.0, 10'000}, {8.0, 1250}, {flatOut, 0}}) {
        boost::asio::io_context context;
        const auto wall = std::make_shared<FakeTime>(context);
        std::istringstream stream{bytes};
        Player player{game, stream};
        Runner runner{context.get_executor(), player, {.speed = speed}, wall};
        runner.Start({});
        wall->Run();
        BOOST_TEST(Ms(wall->Elapsed()) == length);
        BOOST_TEST(TakeLog() == "7 8 499");
        BOOST_TEST(player.GetVerdict().ToText() == "the same in 500 frames, to 10s");
        BOOST_TEST(player.Manager().Hash() == manager.Hash());
    }
}

BOOST_AUTO_TEST_CASE(LogicInUpdateReplaysThroughUnevenFrames) {
    a.update = [](Probe& probe) {
        probe.value = probe.value / 2 + probe.Dt() + static_cast<double>(probe.Random().Int(0, 99)) +
                      static_cast<double>(probe.Input().Text().size());
    };
    Record({.keyframeEvery = 100ms});
    for (const std::chrono::nanoseconds length : {0ns, 1ns, 2ns, 1ns, 16'666'667ns, 16'666'666ns, 900'000'000ns, 0ns}) {
        manager.Feed(Event::Text("abc"));
        manager.RunFrame(length);
    }
    manager.Advance(3s);
    manager.RunFrame(200ms, {.steps = 2});
    const Verdict verdict = FinishAndReplay();
    BOOST_TEST((verdict.kind == Verdict::Kind::Same), verdict.ToText());
    BOOST_TEST(verdict.frame == 10U);
    BOOST_TEST(verdict.now.count() == manager.Now().count());
}

BOOST_AUTO_TEST_CASE(SettingsAndEveryKindOfEventAreRecorded) {
    RecordingRig rig{{.seed = 9, .params = {{"g", 3}}, .assets = {{"map", "mine"}}, .rates = {{"Gameplay", Hz(100)}}}};
    std::vector<Event> seen;
    rig.a.start = [&](Probe& probe) {
        rig.Note(std::string{probe.Asset("map")} + std::to_string(probe.Param("g", 0)));
    };
    rig.a.fixedUpdate = [&](Probe& probe) {
        for (const Event& event : probe.Input(anyPlayer).Events()) seen.push_back(event);
    };
    rig.Record();
    for (const Event& event :
         {Event::Join("Kim").From(255), Event::Press(Key::F12, Modifiers::Ctrl), Event::Repeat(Key::F12),
          Event::Release(Key::F12), Event::Text({"a\0b", 3}), Event::MouseMove(-32'767, 32'767),
          Event::MousePress(Key::MouseRight, 1, 2), Event::Wheel(-3, 4, 5), Event::Resize(100, 30), Event::Focus(),
          Event::Message("name", "payload"), Event::Leave().From(255), Event::Blur()}) {
        rig.manager.Feed(event);
        rig.RunFrames(1);
    }
    const std::vector<Event> live = std::exchange(seen, {});
    BOOST_TEST(rig.FinishAndReplay().ToText() == "the same in 13 frames, to 0.26s");
    BOOST_TEST(live.size() >= 13U);
    BOOST_TEST((seen == live));
    BOOST_TEST(rig.log == "mine3 mine3");
}

BOOST_AUTO_TEST_CASE(AValueFromOutsideIsNamedByFrameAndField) {
    double outside = 1;
    a.fixedUpdate = [&](Probe& probe) { probe.value = probe.Tick() >= 30 ? outside : 0; };
    Record({.keyframeEvery = 1s});
    RunFrames(120);
    outside = std::nextafter(1.0, 2.0);
    const Verdict verdict = FinishAndReplay();
    BOOST_TEST(verdict.ToText() ==
               "first differs in frame 30, at 0.6s, in scene \"a\" (ticks: Gameplay 30, UI 15, Background 6)\n"
               "  at the keyframe at 1s:\n"
               "    scene \"a\": value: 1 recorded, 1.0000000000000002 replayed (1 ulp apart)");
    BOOST_TEST(Replay(bytes, {.verify = false}).frame == 120U);
}

BOOST_AUTO_TEST_CASE(ADifferenceInStartIsFrameZero) {
    double starts = 0;
    a.start = [&](Probe& probe) { probe.value = ++starts; };
    Record();
    RunFrames(3);
    game.SetVersion("2.0");
    const Verdict verdict = FinishAndReplay();
    BOOST_TEST(Says(verdict, "frame 0 (after Start)"));
    BOOST_TEST(Says(verdict, "value: 1 recorded, 2 replayed"));
    BOOST_TEST(Says(verdict, "this is version \"2.0\""));
}

BOOST_AUTO_TEST_CASE(ADifferenceThatHealsBeforeTheKeyframeIsStillReported) {
    double outside = 1;
    a.fixedUpdate = [&](Probe& probe) { probe.value = probe.Tick() == 2 ? outside : 0; };
    Record();
    RunFrames(5);
    outside = 2;
    const Verdict verdict = FinishAndReplay();
    BOOST_TEST(Says(verdict, "first differs in frame 2,"));
    BOOST_TEST(Says(verdict, "--keyframe-every 0"));
}

BOOST_AUTO_TEST_CASE(AFailureIsRecordedAndHappensAgain) {
    for (const auto hook : {&ProbeHooks::fixedUpdate, &ProbeHooks::update}) {
        RecordingRig rig;
        rig.a.*hook = ThrowingAt(4);
        rig.Record();
        BOOST_CHECK_THROW(rig.RunFrames(9), SimulationError);
        const Verdict again = rig.Replay(rig.bytes);
        BOOST_TEST(Says(again, "fails in frame 4, at 0.08s\n  as it did when it was recorded"));
        BOOST_TEST(Says(again, "out of fuel"));

        rig.a.*hook = nullptr;
        const Verdict mended = rig.Replay(rig.bytes);
        BOOST_TEST(Says(mended, "first differs in frame 4,"));
        BOOST_TEST(Says(mended, "the replay did not fail there"));

        rig.a.*hook = ThrowingAt(2);
        const Verdict earlier = rig.Replay(rig.bytes);
        BOOST_TEST(Says(earlier, "first differs in frame 2,"));
        BOOST_TEST(Says(earlier, "in the replay, "));
    }
}

BOOST_AUTO_TEST_CASE(AnEventReachesTheSinkBeforeTheStepThatReadsIt) {
    a.fixedUpdate = [&](Probe& probe) {
        if (!probe.Input().Pressed(Key::X)) return;
        detail::RecordingDecoder decoder;
        decoder.Push(bytes);
        while (const auto record = decoder.Next()) {
            if (const auto* event = std::get_if<Event>(&*record)) Note(KeyName(event->key));
        }
    };
    Record({.flushEvery = 1h});
    manager.FeedAt(30ms, Event::Press(Key::X));
    manager.RunFrame(100ms);
    BOOST_TEST(log == "x");
}

BOOST_AUTO_TEST_CASE(OnlyEventsChangeASimulationWhileItIsRecorded) {
    Record();
    RunFrames(1);
    CHECK_REFUSED(manager.LoadScene("b"), "record");
    CHECK_REFUSED(manager.PushScene("b"), "record");
    CHECK_REFUSED(manager.Quit(), "record");
    CHECK_REFUSED(time.Pause(Clock::Gameplay), "record");
    CHECK_REFUSED(time.SetTimeScale(Clock::UI, 2), "record");
    CHECK_REFUSED(time.AddClock("extra", Hz(5)), "record");
    CHECK_REFUSED(time.Hold(Clock::UI, "menu"), "record");
    CHECK_REFUSED(Top().Random(), "record");
    RunFrames(1);
    BOOST_TEST(FinishAndReplay().ToText() == "the same in 2 frames, to 0.04s");
    BOOST_CHECK_NO_THROW(manager.LoadScene("b"));
}

BOOST_AUTO_TEST_CASE(ARecorderFinishedInMidFrameKeepsTheWholeFrames) {
    a.fixedUpdate = [](Probe& probe) {
        if (probe.Tick() == 4) probe.Emit("over", "");
    };
    manager.OnOutput([&](const std::string&, const std::string&) { recorder->Finish(); });
    Record();
    RunFrames(5);
    BOOST_TEST(Replay(bytes).ToText() == "the same in 3 frames, to 0.06s");
}

BOOST_AUTO_TEST_CASE(ASinkThatFailsStopsTheSimulation) {
    manager.LoadScene("a");
    std::ostringstream stream;
    const Recorder failing{manager, stream, {.flushEvery = 0s}};
    RunFrames(2);
    stream.setstate(std::ios::badbit);
    CHECK_REFUSED(RunFrames(1), "could not be written");
    BOOST_TEST(Says(Replay(stream.str()), "good up to frame 2,"));
}

BOOST_AUTO_TEST_CASE(APlayerStopsInMidFrameWhenAsked) {
    Record();
    manager.RunFrame(100ms);
    manager.RunFrame(100ms);
    recorder->Finish();
    std::istringstream stream{bytes};
    Player player{game, stream, {.until = 150ms}};
    BOOST_TEST(Ms(player.Run().now) == 150);
    BOOST_TEST(player.Manager().Time().Ticks(Clock::Gameplay) == 7U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
