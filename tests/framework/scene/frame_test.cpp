#include <support/probe.hpp>
#include <support/refusal.hpp>

namespace tactus::test::frames {

struct Rig : ProbeRig, Observer {
    Rig() {
        a.onStep = [this](Probe& probe, Clock clock) { Note(StepName(probe, clock)); };
        a.update = Noting("update");
        manager.LoadScene("a");
        manager.Attach(*this);
    }
    void OnEvent(const Event& event) override { Note(event.name); }
    [[nodiscard]] std::chrono::nanoseconds NextSample() const override { return sampleAt; }
    void OnSample() override {
        sampleAt = std::chrono::nanoseconds::max();
        Note("sample");
        if (onSample) onSample();
    }

    std::chrono::nanoseconds sampleAt = std::chrono::nanoseconds::max();
    std::function<void()> onSample;
};

BOOST_FIXTURE_TEST_SUITE(frames, Rig)

BOOST_AUTO_TEST_CASE(at_one_instant_come_steps_then_events_then_the_frame) {
    manager.FeedAt(40ms, Event::Message("event"));
    sampleAt = 40ms;
    const FrameResult frame = manager.RunFrame(40ms);
    BOOST_TEST(log == "G1 G2 U1 event update sample");
    BOOST_TEST(frame.steps == 3U);
    BOOST_TEST(Ms(frame.length) == 40);
    BOOST_TEST(Ms(frame.dropped) == 0);
}

BOOST_AUTO_TEST_CASE(a_sample_splits_no_frame) {
    sampleAt = 20ms;
    manager.RunFrame(45ms);
    BOOST_TEST(log == "G1 sample G2 U1 update");
}

BOOST_AUTO_TEST_CASE(a_stall_of_an_hour_is_one_short_frame_and_the_rest_is_reported) {
    const FrameResult frame = manager.RunFrame(1h);
    BOOST_TEST(Ms(frame.length) == 250);
    BOOST_TEST(Ms(frame.dropped) == 3'599'750);
    BOOST_TEST(frame.steps == 12U + 6U + 2U);
    BOOST_TEST(Ms(manager.RunFrame(250ms).dropped) == 0);
}

BOOST_AUTO_TEST_CASE(frames_stay_bounded_when_a_step_costs_more_than_it_simulates) {
    std::chrono::nanoseconds owed = 20ms;
    for (int frame = 0; frame < 100; ++frame) {
        const std::uint64_t before = time.Ticks(Clock::Gameplay);
        manager.RunFrame(owed);
        owed = 30ms * (time.Ticks(Clock::Gameplay) - before) + 10ms;
        BOOST_TEST_REQUIRE(Ms(owed) <= 13 * 30 + 10);
    }
    BOOST_TEST(Ms(owed) >= 12 * 30);
    BOOST_TEST(time.Ticks(Clock::Gameplay) == static_cast<std::uint64_t>(manager.Now() / 20ms));
}

BOOST_AUTO_TEST_CASE(advance_has_no_cap_no_budget_and_no_update) {
    a.onStep = nullptr;
    const FrameResult result = manager.Advance(1h);
    BOOST_TEST(result.steps == 3600U * (50 + 25 + 10));
    BOOST_TEST(Ms(result.dropped) == 0);
    BOOST_TEST(!result.isFrame);
    BOOST_TEST(log == "");
}

BOOST_AUTO_TEST_CASE(the_budget_cuts_a_frame_only_between_instants) {
    manager.FeedAt(40ms, Event::Message("on"));
    manager.FeedAt(40ms + 1ns, Event::Message("after"));
    const FrameResult frame = manager.RunFrame(100ms, {.steps = 2});
    BOOST_TEST(TakeLog() == "G1 G2 U1 on update");
    BOOST_TEST(Ms(frame.length) == 40);
    BOOST_TEST(Ms(frame.dropped) == 60);
    manager.RunFrame(20ms);
    BOOST_TEST(log == "after G3 update");
}

BOOST_AUTO_TEST_CASE(a_frame_that_needs_exactly_its_budget_is_whole) {
    manager.FeedAt(45ms, Event::Message("event"));
    const FrameResult frame = manager.RunFrame(59ms, {.steps = 3});
    BOOST_TEST(log == "G1 G2 U1 event update");
    BOOST_TEST(Ms(frame.length) == 59);
    BOOST_TEST(Ms(frame.dropped) == 0);
}

BOOST_AUTO_TEST_CASE(the_last_tick_ends_a_frame_with_its_instant_and_drops_nothing) {
    manager.FeedAt(40ms, Event::Message("on"));
    const FrameResult frame = manager.RunFrame(100ms, {.lastTick = 2});
    BOOST_TEST(TakeLog() == "G1 G2 U1 on update");
    BOOST_TEST(Ms(frame.length) == 40);
    BOOST_TEST(Ms(frame.dropped) == 0);
    manager.RunFrame(100ms, {.lastTick = 2, .clock = Clock::UI});
    BOOST_TEST(log == "G3 G4 U2 update");
}

BOOST_AUTO_TEST_CASE(a_last_tick_holds_for_one_frame_only) {
    manager.RunFrame(10ms, {.lastTick = 1});
    BOOST_TEST(Ms(manager.RunFrame(50ms).length) == 50);
}

BOOST_AUTO_TEST_CASE(frames_that_were_cut_run_the_same_again_from_their_lengths) {
    const auto prepare = [](Rig& rig) {
        for (int index = 1; index <= 60; ++index) rig.manager.FeedAt(index * 10ms, Event::Message("event"));
        // Pausing in a tie leaves a step due, which then runs at the instant of the Resume.
        rig.a.fixedUpdate = [](Probe& probe) {
            if (probe.Tick() % 4 == 2) probe.Time().Pause(Clock::UI);
            if (probe.Tick() % 4 == 3) probe.Time().Resume(Clock::UI);
        };
    };
    for (std::uint64_t budget = 1; budget <= 9; ++budget) {
        Rig live;
        Rig again;
        prepare(live);
        prepare(again);
        while (live.manager.Now() < 600ms) {
            const FrameResult frame = live.manager.RunFrame(100ms, {.steps = budget, .lastTick = 10});
            BOOST_TEST_REQUIRE(again.manager.RunFrame(frame.length, {.steps = 0}).steps == frame.steps);
            BOOST_TEST_REQUIRE(again.manager.Hash() == live.manager.Hash());
        }
        BOOST_TEST(again.log == live.log);
    }
}

BOOST_AUTO_TEST_CASE(an_observer_that_changes_the_scene_does_so_before_the_next_step) {
    b.start = Noting("b");
    sampleAt = 30ms;
    onSample = [&] { manager.LoadScene("b"); };
    manager.Advance(50ms);
    BOOST_TEST(log == "G1 sample b");

    sampleAt = 70ms;
    onSample = [&] { manager.Quit(); };
    BOOST_TEST(Ms(manager.Advance(1s).length) == 20);
    BOOST_TEST(manager.HasQuit());
}

BOOST_AUTO_TEST_CASE(an_observer_can_quit_at_the_end_of_a_frame) {
    sampleAt = 30ms;
    onSample = [&] { manager.Quit(); };
    manager.RunFrame(30ms);
    BOOST_TEST(manager.HasQuit());
}

struct Recorder : Observer {
    [[nodiscard]] bool IsRecording() const override { return true; }
};

BOOST_AUTO_TEST_CASE(a_recorded_simulation_takes_only_events_from_outside) {
    a.fixedUpdate = [](Probe& probe) { probe.Time().Pause(Clock::Background); };
    Recorder recorder;
    manager.Attach(recorder);
    const std::uint64_t hash = manager.Hash();
    CHECK_REFUSED(time.Pause(Clock::UI), "being recorded");
    CHECK_REFUSED(time.SetTimeScale(Clock::UI, 2), "being recorded");
    CHECK_REFUSED(time.AddClock("", Hz(1)), "being recorded");
    CHECK_REFUSED(time.Hold(Clock::UI, ""), "being recorded");
    CHECK_REFUSED(manager.LoadScene("b"), "being recorded");
    CHECK_REFUSED(manager.Quit(), "being recorded");
    BOOST_TEST(manager.Hash() == hash);

    manager.Feed(Event::Message("event"));
    manager.Advance(20ms);
    BOOST_TEST(log == "event G1");
    manager.Detach(recorder);
    time.Resume(Clock::Background);
}

BOOST_AUTO_TEST_CASE(a_hold_released_from_outside_stops_a_recorded_run) {
    PauseHold hold = time.Hold(Clock::UI, "host");
    Recorder recorder;
    manager.Attach(recorder);
    hold.Release();
    CHECK_REFUSED(manager.Advance(1ms), "a hold was released");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::frames
