#include <cmath>

#include <support/probe.hpp>
#include <support/refusal.hpp>

#include <tactus/time/step_queue.hpp>

namespace tactus::test::steps {

BOOST_FIXTURE_TEST_SUITE(steps, ProbeRig)

BOOST_AUTO_TEST_CASE(three_clocks_always_exist) {
    const Game plain{"plain"};
    std::string clocks;
    for (const ClockInfo& info : SceneManager{plain}.Clocks()) clocks += info.name + detail::FormatRate(info.rate);
    BOOST_TEST(clocks == "Gameplay60UI30Background10");
}

BOOST_AUTO_TEST_CASE(a_step_is_due_at_the_first_whole_nanosecond_and_not_before) {
    const Clock clock = time.AddClock("", Hz(60));
    std::uint64_t ticks = 0;
    for (const auto due : {16'666'667ns, 33'333'334ns, 50'000'000ns}) {
        manager.Advance(due - 1ns - manager.Now());
        BOOST_TEST(time.Ticks(clock) == ticks);
        manager.Advance(1ns);
        BOOST_TEST(time.Ticks(clock) == ++ticks);
    }
}

BOOST_AUTO_TEST_CASE(steps_run_by_instant_then_age_however_time_is_cut_up) {
    for (const std::chrono::microseconds piece : {100'000us, 50'000us, 20'000us, 12'500us, 10us}) {
        ProbeRig rig{{.rates = {{"Gameplay", Hz(60)}, {"UI", Hz(50)}}}};
        rig.a.onStep = [&](Probe& probe, Clock clock) { rig.Note(StepName(probe, clock)); };
        rig.manager.LoadScene("a");
        while (rig.manager.Now() < 100ms) rig.manager.RunFrame(piece);
        BOOST_TEST(rig.log == "G1 U1 G2 U2 G3 U3 G4 U4 G5 G6 U5 B1");
    }
}

// On the accumulator alone, where 155 million steps are quick even in a build without optimisation.
BOOST_AUTO_TEST_CASE(thirty_days_in_uneven_pieces_do_not_drift) {
    constexpr detail::Instant end = std::chrono::nanoseconds{30 * 24h}.count();
    constexpr detail::UInt128 full = 1'000'000'000'000'000;
    detail::Accumulator accumulator;
    accumulator.Restart(0, 0, 60'000'000, full);
    Rng rng{1};
    std::uint64_t ticks = 0;
    detail::Instant due = accumulator.Due();
    for (detail::Instant now = 0; now < end;) {
        now = std::min(end, now + rng.Int(1, 20'000'000'000));
        for (; due <= now; due = accumulator.Step()) ++ticks;
        accumulator.Restart(now, accumulator.Phase(now), 60'000'000, full);
    }
    BOOST_TEST(ticks == 155'520'000U);
    BOOST_TEST((accumulator.Phase(end) == 0));
}

BOOST_AUTO_TEST_CASE(a_fractional_rate_does_not_drift_in_uneven_frames) {
    const Clock video = time.AddClock("video", Hz(30000, 1001));
    Rng rng{2};
    while (manager.Now() < 1000s) manager.RunFrame(1ns * rng.Int(0, 250'000'000));
    manager.Advance(1001s - manager.Now());
    BOOST_TEST(time.Ticks(video) == 30'000U);
    BOOST_TEST(time.Time(video) == 1001);
}

BOOST_AUTO_TEST_CASE(scale_changes_when_steps_run_and_not_what_they_compute) {
    std::vector<double> heights;
    for (const double scale : {0.25, 1.0, 4.0}) {
        ProbeRig rig;
        double speed = 10;
        rig.a.fixedUpdate = [&](Probe& probe) {
            speed -= 10 * probe.Dt();
            probe.value += speed * probe.Dt();
        };
        rig.manager.LoadScene("a");
        rig.time.SetTimeScale(Clock::Gameplay, scale);
        rig.manager.Advance(1s / scale);
        BOOST_TEST(rig.time.Ticks(Clock::Gameplay) == 50U);
        BOOST_TEST(rig.time.Alpha(Clock::Gameplay) == 0);
        heights.push_back(rig.Top().value);
    }
    BOOST_TEST(std::fabs(heights[0] - 4.9) < 1e-12);
    BOOST_TEST(heights[1] == heights[0]);
    BOOST_TEST(heights[2] == heights[0]);
}

BOOST_AUTO_TEST_CASE(pauses_are_counted_so_a_second_ends_after_the_last_resume) {
    std::chrono::milliseconds left = 1s;
    a.fixedUpdate = [&](Probe& probe) {
        left -= 20ms;
        if (left == 0ms) Note(std::to_string(probe.Tick()) + '@' + detail::FormatDuration(manager.Now()));
    };
    manager.LoadScene("a");
    manager.Advance(0.4s);
    time.Pause(Clock::Gameplay);
    manager.Advance(1s);
    time.Pause(Clock::Gameplay);
    BOOST_TEST(time.GetPauseCount(Clock::Gameplay) == 2);
    manager.Advance(1s);
    time.Resume(Clock::Gameplay);
    manager.Advance(3s);
    time.Resume(Clock::Gameplay);
    manager.Advance(3s);
    BOOST_TEST(log == "50@6s");
    CHECK_REFUSED(time.Resume(Clock::Gameplay), "Resume without a Pause");
}

BOOST_AUTO_TEST_CASE(a_step_that_was_due_runs_when_its_clock_runs_again) {
    a.fixedUpdate = [](Probe& probe) {
        if (probe.Tick() == 2) probe.Time().Pause(Clock::UI);
    };
    manager.LoadScene("a");
    manager.Advance(55ms);
    BOOST_TEST(time.Ticks(Clock::UI) == 0U);
    BOOST_TEST(time.Alpha(Clock::UI) == 1);
    time.Resume(Clock::UI);
    manager.Advance(0ms);
    BOOST_TEST(time.Ticks(Clock::UI) == 1U);
}

BOOST_AUTO_TEST_CASE(a_childs_scale_is_multiplied_rounded_half_up_and_capped) {
    const Clock child = time.AddClock("child", Hz(1), Clock::UI);
    const auto effective = [&](double parents, double own) {
        time.SetTimeScale(Clock::UI, parents);
        time.SetTimeScale(child, own);
        return manager.Clocks().back().scale;
    };
    BOOST_TEST(effective(0.5, 0.000001) == 0.000001);
    BOOST_TEST(effective(0.499999, 0.000001) == 0);
    BOOST_TEST(effective(100, 100) == 1000);
    BOOST_TEST(time.GetTimeScale(child) == 100);
}

BOOST_AUTO_TEST_CASE(global_controls_act_on_clocks_without_a_parent) {
    const Clock root = time.AddClock("", Hz(1));
    const Clock child = time.AddClock("", Hz(1), root);
    time.SetGlobalTimeScale(3);
    manager.Advance(1s);
    BOOST_TEST(time.Ticks(child) == 3U);
    time.PauseAll();
    BOOST_TEST(time.IsPaused(child));
    BOOST_TEST(time.GetPauseCount(child) == 0);
    BOOST_TEST(manager.Advance(1s).steps == 0U);
    time.Resume(Clock::UI);
    time.ResumeAll();
    BOOST_TEST(!time.IsPaused(child));
    BOOST_TEST(time.GetPauseCount(Clock::UI) == 0);
}

BOOST_AUTO_TEST_CASE(a_hold_pauses_apart_from_the_count_until_it_is_destroyed) {
    {
        PauseHold first = time.Hold(Clock::Gameplay, "menu");
        const PauseHold moved = std::move(first);
        CHECK_REFUSED(time.Resume(Clock::Gameplay), "without a Pause");
        time.ResumeAll();
        BOOST_TEST(time.IsPaused(Clock::Gameplay));
        BOOST_TEST(manager.Clocks()[0].holds == std::vector<std::string>{"menu"});
    }
    BOOST_TEST(!time.IsPaused(Clock::Gameplay));
}

BOOST_AUTO_TEST_CASE(a_hold_may_outlive_its_simulation) {
    const PauseHold hold = SceneManager{game}.Time().Hold(Clock::UI, "");
    BOOST_TEST(!hold);
}

BOOST_AUTO_TEST_CASE(what_is_refused_changes_nothing) {
    const std::uint64_t hash = manager.Hash();
    for (const double scale : {-0.1, 1000.1, std::nan(""), HUGE_VAL}) {
        CHECK_REFUSED(time.SetTimeScale(Clock::UI, scale), "from 0 to 1000");
        CHECK_REFUSED(time.SetGlobalTimeScale(scale), "from 0 to 1000");
    }
    CHECK_REFUSED(time.AddClock("UI", Hz(1)), "already a clock named");
    CHECK_REFUSED(time.AddClock(std::string(257, 'x'), Hz(1)), "at most 256");
    CHECK_REFUSED(time.AddClock("orphan", Hz(1), Clock{}), "empty");
    CHECK_REFUSED(manager.Advance(-1ns), "negative");
    BOOST_TEST(manager.Hash() == hash);
}

BOOST_AUTO_TEST_CASE(clocks_nest_64_deep) {
    Clock clock = Clock::UI;
    for (int depth = 2; depth <= 64; ++depth) clock = time.AddClock("", Hz(1), clock);
    CHECK_REFUSED(time.AddClock("", Hz(1), clock), "64 deep");
}

BOOST_AUTO_TEST_CASE(the_timeline_ends_at_two_to_the_62) {
    time.PauseAll();
    const Clock slow = time.AddClock("", Hz(1, 4'294'967'295));
    manager.Advance(std::chrono::nanoseconds{std::int64_t{1} << 62});
    BOOST_TEST(time.Ticks(slow) == 1U);
    CHECK_REFUSED(manager.Advance(1ns), "the timeline ends");
    BOOST_TEST(!manager.HasFailed());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::steps
