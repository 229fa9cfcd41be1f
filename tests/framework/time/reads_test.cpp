#include <support/probe.hpp>
#include <support/refusal.hpp>

namespace tactus::test::reads {

/// In milliseconds, rounded to the nanosecond: "DeltaTime FixedDeltaTime UnscaledDeltaTime".
std::string Deltas(const ITimeService& time, Clock clock) {
    const auto text = [](double seconds) { return detail::FormatSeconds(Duration{seconds * 1000s}.Nanoseconds()); };
    return text(time.DeltaTime(clock)) + ' ' + text(time.FixedDeltaTime(clock)) + ' ' +
           text(time.UnscaledDeltaTime(clock));
}

/// Gameplay takes a step of 20 ms every 40 ms, and Background one of 100 ms every 50 ms.
struct Rig : ProbeRig {
    Rig() {
        time.SetTimeScale(Clock::Gameplay, 0.5);
        time.SetTimeScale(Clock::Background, 2);
        manager.LoadScene("a");
    }
    std::function<void(Probe&)> Reading(Clock clock) {
        return [this, clock](Probe&) { Note(Deltas(time, clock)); };
    }
};

BOOST_FIXTURE_TEST_SUITE(reads, Rig)

BOOST_AUTO_TEST_CASE(in_its_own_step_a_clocks_delta_is_the_step) {
    a.fixedUpdate = Reading(Clock::Gameplay);
    manager.Advance(40ms);
    BOOST_TEST(log == "20 20 40");
}

BOOST_AUTO_TEST_CASE(in_another_clocks_step_deltas_follow_the_ratio_of_scales) {
    a.fixedUpdate = Reading(Clock::Background);
    manager.Advance(40ms);
    BOOST_TEST(TakeLog() == "80 80 40");
    time.Pause(Clock::Background);
    manager.Advance(40ms);
    BOOST_TEST(log == "0 0 40");
}

BOOST_AUTO_TEST_CASE(a_step_reads_scales_as_they_were_when_it_began) {
    const Clock child = time.AddClock("", Hz(1), Clock::Background);
    a.fixedUpdate = [&](Probe&) {
        time.SetTimeScale(Clock::Gameplay, 0);
        time.SetTimeScale(Clock::Gameplay, 1);
        time.SetTimeScale(Clock::Background, 3);
        Note(Deltas(time, Clock::Gameplay) + ',');
        Note(Deltas(time, child));
    };
    manager.Advance(40ms);
    BOOST_TEST(TakeLog() == "20 20 40, 80 80 40");
    manager.Advance(20ms);
    BOOST_TEST(log == "20 20 20, 60 60 20");
}

BOOST_AUTO_TEST_CASE(outside_a_step_deltas_are_of_the_last_frame) {
    BOOST_TEST(Deltas(time, Clock::Gameplay) == "0 10 0");
    a.update = Reading(Clock::Gameplay);
    manager.RunFrame(30ms);
    BOOST_TEST(TakeLog() == "15 10 30");
    manager.Advance(1s);
    time.SetTimeScale(Clock::Gameplay, 2);
    BOOST_TEST(Deltas(time, Clock::Gameplay) == "15 40 30");
    time.Pause(Clock::Gameplay);
    BOOST_TEST(Deltas(time, Clock::Gameplay) == "0 0 30");
    manager.RunFrame(1h);
    BOOST_TEST(log == "0 0 250");
}

BOOST_AUTO_TEST_CASE(a_frames_delta_adds_up_what_changed_within_it) {
    Clock added;
    a.fixedUpdate = [&](Probe&) {
        time.SetTimeScale(Clock::Background, 3);
        time.Resume(Clock::UI);
        added = time.AddClock("", Hz(1));
    };
    time.Pause(Clock::UI);
    manager.RunFrame(50ms);
    BOOST_TEST(Deltas(time, Clock::Background) == "110 300 50");
    BOOST_TEST(Deltas(time, Clock::UI) == "10 40 50");
    BOOST_TEST(Deltas(time, added) == "10 1000 50");
}

BOOST_AUTO_TEST_CASE(in_start_and_stop_every_delta_is_the_step) {
    a.stop = b.start = Reading(Clock::Background);
    a.fixedUpdate = [](Probe& probe) { probe.LoadScene("b"); };
    time.Pause(Clock::Background);
    manager.RunFrame(40ms);
    BOOST_TEST(log == "100 100 100 100 100 100");
}

BOOST_AUTO_TEST_CASE(time_is_ticks_plus_alpha_in_steps, *boost::unit_test::tolerance(1e-12)) {
    manager.Advance(50ms);
    BOOST_TEST(time.StepSize(Clock::Gameplay) == 0.02);
    BOOST_TEST(time.Ticks(Clock::Gameplay) == 1U);
    BOOST_TEST(time.Alpha(Clock::Gameplay) == 0.25);
    BOOST_TEST(time.Time(Clock::Gameplay) == 0.025);
    BOOST_TEST(time.UnscaledTime(Clock::Gameplay) == 0.05);
}

BOOST_AUTO_TEST_CASE(alpha_is_0_in_a_clocks_own_step_and_at_most_1) {
    // Both fall due a third of a nanosecond late, so both have a remainder.
    const Clock first = time.AddClock("", Hz(60));
    const Clock second = time.AddClock("", Hz(60));
    std::vector<double> alphas;
    a.onStep = [&](Probe&, Clock) { alphas.push_back(time.Alpha(second)); };
    manager.Advance(17ms);
    BOOST_TEST(alphas == (std::vector<double>{1, 0}));
    BOOST_TEST(time.Ticks(first) == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::reads
