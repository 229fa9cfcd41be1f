#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <support/thing.hpp>

namespace tactus::test::exact {

/// With the usual rates: Gameplay 60 Hz, UI 30 and Background 10.
struct UsualRates : ProbeRig {
    UsualRates() : ProbeRig({.rates = {{"Gameplay", Hz(60)}, {"UI", Hz(30)}}}) { manager.LoadScene("a"); }

    std::uint64_t Tick(Clock clock = Clock::Gameplay) { return time.Ticks(clock); }
};

Task PlayFor(std::chrono::nanoseconds length) {
    return Play(Tween<double>{0, 1, length}, [](double /*value*/) {});
}

BOOST_FIXTURE_TEST_SUITE(exact_waits, UsualRates)

BOOST_AUTO_TEST_CASE(a_delay_on_another_clock_counts_from_the_call) {
    a.fixedUpdate = [&](Probe& probe) {
        if (probe.Tick() == 5)
            probe.After(100ms, [&] { Note(std::to_string(manager.Now() / 1ms)); }, Clock::Background);
    };
    manager.Advance(1s);
    BOOST_TEST(log == "200");
}

BOOST_AUTO_TEST_CASE(a_play_that_is_covered_before_the_first_step_goes_on_afterwards) {
    Top().StartCoroutine([&]() -> Task {
        co_await PlayFor(100ms);
        Note(std::to_string(Tick()));
    });
    manager.Advance(10ms);
    manager.PushScene("b");
    manager.Advance(992ms);
    manager.PopScene();
    manager.Advance(1s);
    // At 1,092 ms.
    BOOST_TEST(log == "66");
}

BOOST_AUTO_TEST_CASE(plays_in_a_row_do_not_drift) {
    Top().StartCoroutine([&]() -> Task {
        for (int round = 0; round < 100; ++round) co_await PlayFor(190ms);
        Note(std::to_string(Tick()));
    });
    manager.Advance(30s);
    BOOST_TEST(log == "1140");
}

BOOST_AUTO_TEST_CASE(a_delay_of_so_many_steps_takes_that_many_from_any_callback) {
    int late = 0, fired = 0;
    const auto ask = [&](Probe& probe) {
        for (std::uint64_t steps = 1; steps <= 120 && Tick() <= 3; ++steps) {
            const auto length = static_cast<double>(steps) * time.StepSize(Clock::Gameplay) * 1s;
            const auto expect = [&, due = Tick() + steps] { ++(Tick() == due ? fired : late); };
            probe.After(length, expect);
            probe.StartCoroutine([=]() -> Task {
                co_await PlayFor(Duration{length}.Nanoseconds());
                expect();
            });
        }
    };
    a.fixedUpdate = a.update = ask;
    int beats = 0;
    Top().Every(time.StepSize(Clock::Gameplay) * 1s, [&] { late += ++beats == static_cast<int>(Tick()) ? 0 : 1; });
    for (const auto length : {16'666'667ns, 16'666'667ns, 16'666'666ns}) manager.RunFrame(length);
    manager.Advance(3s);
    BOOST_TEST(late == 0);
    BOOST_TEST(fired == 3 * 2 * 2 * 120);
}

BOOST_AUTO_TEST_CASE(a_covered_task_keeps_the_time_that_it_had_left) {
    Top().After(100ms, [&] { Note(std::to_string(manager.Now() / 1ms)); }, Clock::Background);
    manager.Advance(10ms);
    manager.PushScene("b");
    manager.Advance(80ms);
    manager.PopScene();
    manager.Advance(1s);
    // 90 ms were left at 90 ms.
    BOOST_TEST(log == "200");
}

BOOST_AUTO_TEST_CASE(polling_does_not_shorten_the_wait_that_follows) {
    std::function<void()> poll = [&] {
        if (Tick() < 60) return static_cast<void>(Top().After(0s, poll));
        Top().After(1s, [&] { Note(std::to_string(Tick())); });
    };
    poll();
    manager.Advance(3s);
    BOOST_TEST(log == "119");
}

// The model counts in ninths of a millisecond, of which every step and every delay here is a whole number.
BOOST_AUTO_TEST_CASE(any_mix_of_waits_on_any_clocks_fires_where_arithmetic_says) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        UsualRates rig;
        Rng rng{seed};
        const std::array<Clock, 5> clocks{Clock::Gameplay, Clock::UI, Clock::Background,
                                          rig.time.AddClock("fast", Hz(90)), rig.time.AddClock("half", Hz(50))};
        rig.time.SetTimeScale(clocks[4], 0.5);
        constexpr std::array<std::int64_t, 5> period{150, 300, 900, 100, 360}, perMillisecond{9, 9, 9, 9, 18};
        const auto pick = [&] { return static_cast<std::size_t>(rng.Int(0, 4)); };
        const auto stepAt = [&](std::int64_t due, std::size_t clock) {
            return static_cast<std::uint64_t>((due + period[clock] - 1) / period[clock]);
        };
        int wrong = 0, left = 0;
        const auto expect = [&](std::size_t clock, std::uint64_t step) {
            wrong += static_cast<int>(rig.Tick(clocks[clock]) != step);
            --left;
        };

        // A coroutine's wait can end in the running step of its clock; on any other, the next step is the earliest.
        const auto waits = [&](std::int64_t due, std::size_t own) -> Task {
            for (std::size_t last = clocks.size(), count = 0; count < 12; ++count) {
                const bool plays = rng.Chance(0.4);
                const std::size_t clock = plays ? own : pick();
                const int length = rng.Int(1, rng.Chance(0.5) ? 12 : 300);
                due += length * perMillisecond[clock];
                const std::uint64_t step =
                    std::max(stepAt(due, clock), rig.Tick(clocks[clock]) + std::uint64_t{clock != last});
                if (plays) {
                    co_await PlayFor(length * 1ms);
                } else {
                    co_await Wait(length * 1ms, clocks[clock]);
                }
                expect(last = clock, step);
            }
        };
        std::function<void(std::int64_t, int)> callbacks = [&](std::int64_t from, int depth) {
            const std::size_t clock = pick();
            const int length = rng.Int(101, 300), count = rng.Int(1, 3);
            left += count;
            auto fire = [&, due = from, clock, length, depth]() mutable {
                expect(clock, stepAt(due += length * perMillisecond[clock], clock));
                if (depth > 0) callbacks(due, depth - 1);
            };
            count == 1 ? rig.Top().After(length * 1ms, fire, clocks[clock])
                       : rig.Top().Every(length * 1ms, fire, {count, clocks[clock]});
        };
        const auto begin = [&](std::int64_t now) {
            callbacks(now, 2);
            left += 12;
            const std::size_t own = pick();
            rig.Top().StartCoroutine([&, now, own] { return waits(now, own); }, clocks[own]);
        };
        rig.a.onStep = [&](Probe&, Clock clock) {
            const auto index = static_cast<std::size_t>(std::ranges::find(clocks, clock) - clocks.begin());
            if (rig.manager.Now() < 300ms && rng.Chance(0.1))
                begin(static_cast<std::int64_t>(rig.Tick(clock)) * period[index]);
        };
        rig.a.update = [&](Probe&) { begin(rig.manager.Now() / 1ms * 9); };
        rig.manager.RunFrame(rng.Int(1, 200) * 1ms);
        begin(rig.manager.Now() / 1ms * 9);
        rig.manager.Advance(12s);
        BOOST_TEST_REQUIRE((wrong == 0 && left == 0),
                           "seed " << seed << ": " << wrong << " wrong, " << left << " never fired");
    }
}

BOOST_AUTO_TEST_CASE(play_outlives_a_temporary_a_local_and_a_destroyed_owner) {
    std::array<double, 3> values{};
    const auto into = [&](std::size_t index) { return [&values, index](double value) { values.at(index) = value; }; };
    auto owned = std::make_unique<Tween<double>>(0, 7, 1s);
    Top().StartCoroutine([&] { return Play(Motion<double>{}.To(5, 1s), into(0)); });
    Top().StartCoroutine([&] {
        Tween<double> local{0, 6, 1s};
        return Play(local, into(1));
    });
    Top().StartCoroutine([&] { return Play(*owned, into(2)); });
    manager.Advance(500ms);
    BOOST_TEST(owned->Value() == 3.5);
    owned.reset();
    manager.Advance(500ms);
    BOOST_TEST(values == (std::array<double, 3>{5, 6, 7}));
}

Task Nest(int depth, std::vector<int>& destroyed) {
    const auto note = [&destroyed, depth](void* /*nothing*/) { destroyed.push_back(depth); };
    const std::unique_ptr<void, decltype(note)> local{&destroyed, note};
    if (depth == 0) co_await Wait(1h);
    if (depth > 0) co_await Nest(depth - 1, destroyed);
}

BOOST_AUTO_TEST_CASE(cancelling_a_million_nested_tasks_destroys_their_locals_innermost_first) {
    std::vector<int> destroyed;
    Top().StartCoroutine([&] { return Nest(999'999, destroyed); }).Cancel();
    BOOST_TEST(destroyed.size() == 1'000'000U);
    BOOST_TEST(std::ranges::is_sorted(destroyed));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::exact
