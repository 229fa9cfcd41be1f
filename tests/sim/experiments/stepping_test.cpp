#include <algorithm>
#include <sstream>
#include <tuple>

#include <boost/test/unit_test.hpp>
#include <support/refusal.hpp>
#include <support/thing.hpp>

#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus::test::stepping {

BOOST_FIXTURE_TEST_SUITE(stepping, ThingRig)

BOOST_AUTO_TEST_CASE(step_ends_at_exactly_the_nth_step) {
    const Clock thirty = time.AddClock("thirty", Hz(30));
    BOOST_TEST(manager.Step(thirty).length.count() == 33'333'334);
    BOOST_TEST(time.Ticks(thirty) == 1U);
    manager.Step(thirty, 29);
    BOOST_TEST((manager.Now() == 1s));
    BOOST_TEST(manager.Step(0).steps == 0U);

    // The UI clock's step at 1,040 ms halves the speed, and that at 1,120 ms makes it four times the usual.
    Top().After(40ms, [&] { time.SetTimeScale(Clock::Gameplay, 0.5); }, Clock::UI);
    Top().After(120ms, [&] { time.SetTimeScale(Clock::Gameplay, 4); }, Clock::UI);
    manager.Step(5);
    BOOST_TEST(Ms(manager.Now()) == 1125);

    time.Pause(Clock::Gameplay);
    CHECK_REFUSED(manager.Step(), "\"Gameplay\" stands still");
    manager.Step(Clock::UI);
    a.onStep = [](Probe& probe, Clock) { probe.Quit(); };
    manager.Step(Clock::UI, 1000);
    BOOST_TEST(manager.HasQuit());
}

BOOST_AUTO_TEST_CASE(reset_gives_what_a_new_manager_would_be) {
    a.fixedUpdate = [&](Probe& probe) { probe.value += probe.Random().Real() + probe.Random("wind").Real(); };
    a.update = [&](Probe& probe) { probe.value += probe.Random().Real(); };
    for (const std::uint64_t seed : {7U, 8U, 7U}) {
        Add();
        time.Pause(time.AddClock("extra", Hz(7)));
        manager.Feed(Event::Press(Key::A));
        manager.FeedAt(1h, Event::Press(Key::B));
        manager.RunFrame(100ms);
        Top().hold = time.Hold(Clock::UI, "held");
        const PauseHold hosts = time.Hold(Clock::Background, "the host's");
        for (int child = 0; child < 10; ++child) time.AddClock("", Hz(9), {.parent = Clock::Gameplay, .order = -1});
        time.SetTimeScale(Clock::Gameplay, 3);
        time.Pause(Clock::Gameplay);
        manager.Feed(Event::Message("note").From(2));
        manager.RunFrame(1ms);
        manager.PushScene("b");
        if (seed == 8) manager.Quit();
        manager.Reset(seed);

        SceneManager fresh{game, {.seed = seed}};
        fresh.LoadScene("a");
        BOOST_TEST(manager.Hash() == fresh.Hash());
        BOOST_TEST((manager.Save().ToBytes() == fresh.Save().ToBytes()));
        for (SceneManager* one : {&manager, &fresh}) one->RunFrame(200ms);

        BOOST_TEST(manager.Hash() == fresh.Hash());
    }
    CHECK_REFUSED(SceneManager{game}.Reset(1), "has loaded a scene");

    manager.Reset(3);
    std::stringstream file;
    Recorder recorder{manager, file};
    manager.Step(10);
    CHECK_REFUSED(manager.Reset(4), "being recorded");
    recorder.Finish();
    BOOST_TEST((Player{game, file}.Run().kind == Verdict::Kind::Same));
}

// The model lists each clock's steps by arithmetic, and sorts them.
BOOST_AUTO_TEST_CASE(clocks_step_by_instant_then_order_then_age_also_after_a_restore) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        Rng rng{seed};
        manager.Reset(seed);
        std::vector<std::tuple<std::int64_t, int, Clock>> model;
        for (int count = rng.Int(1, 12); count > 0; --count) {
            const int hertz = std::array{30, 50, 100, 200}[rng.Int(0U, 3U)];
            const int order = std::array{-128, -1, 0, 0, 127}[rng.Int(0U, 4U)];
            const std::int64_t phase = rng.Chance(0.5) ? 0 : rng.Int(1, 12) * 5'000'000;
            const int scale = rng.Int(1, 2);
            const Clock clock = time.AddClock("", Hz(hertz), {.order = order, .phase = phase * 1ns});
            time.SetTimeScale(clock, scale);
            for (std::int64_t step = 1; step < 200; ++step) {
                const std::int64_t divisor = std::int64_t{hertz} * scale;
                const std::int64_t instant = (step * 1'000'000'000 + phase * hertz + divisor - 1) / divisor;
                if (instant <= 300'000'000) model.emplace_back(instant, order, clock);
            }
        }
        std::ranges::sort(model);

        std::size_t next = 0, wrong = 0;
        a.onStep = [&](Probe&, Clock clock) {
            if (clock <= Clock::Background) return;
            const auto& [instant, order, due] = model.at(next++);
            wrong += static_cast<std::size_t>(instant != manager.Now().count() || due != clock);
        };
        while (manager.Now() < 300ms) {
            manager.Advance(std::min<std::chrono::nanoseconds>(rng.Int(1, 40'000) * 1us, 300ms - manager.Now()));
            manager.Restore(Snapshot::FromBytes(manager.Save().ToBytes()));
        }
        BOOST_TEST_REQUIRE((wrong == 0 && next == model.size()), "seed " << seed);
    }
    a.onStep = nullptr;
}

BOOST_AUTO_TEST_CASE(a_phase_holds_alpha_at_zero_and_a_delay_still_counts_from_the_call) {
    const Clock late = time.AddClock("late", Hz(100), {.parent = Clock::UI, .phase = 4ms});
    Top().After(13ms, [&] { Note(std::to_string(manager.Now() / 1ms)); }, late);
    manager.Advance(3ms);
    BOOST_TEST(time.Alpha(late) == 0);
    manager.Advance(6ms);
    BOOST_TEST(time.Alpha(late) == 0.5);
    manager.Advance(1s);
    BOOST_TEST(log == "14");
    time.Pause(Clock::UI);
    BOOST_TEST(time.IsPaused(late));

    CHECK_REFUSED(time.AddClock("", Hz(100), {.order = 128}), "from -128 to 127");
    CHECK_REFUSED(time.AddClock("", Hz(100), {.phase = 1001ms}), "at most a second");
    CHECK_REFUSED(time.AddClock("", Hz(100), {.phase = -1ms}), "negative");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::stepping
