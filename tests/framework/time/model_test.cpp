#include <algorithm>

#include <support/probe.hpp>
#include <support/refusal.hpp>

#include <tactus/core/intrinsics.hpp>

namespace tactus::test::model {

using detail::UInt128;

/// The rules of time done the slow way: every clock is looked at, and has time added to it, for every step.
class NaiveTimeline {
public:
    [[nodiscard]] std::size_t Count() const { return clocks.size(); }
    void Add(Rate rate, std::optional<std::size_t> parent, int order, std::int64_t phase) {
        clocks.push_back({rate, parent, order, static_cast<UInt128>(phase) * 1'000'000 * rate.Numerator()});
    }
    void Scale(std::size_t clock, std::uint64_t millionths) { clocks[clock].scale = millionths; }
    void Pause(std::size_t clock) { ++clocks[clock].pauses; }
    void Resume(std::size_t clock) { clocks[clock].pauses = std::max(0, clocks[clock].pauses - 1); }

    void Advance(std::int64_t length) {
        for (auto left = static_cast<UInt128>(length);;) {
            std::optional<std::size_t> next;
            for (std::size_t clock = 0; clock < Count(); ++clock) {
                if (Speed(clock) > 0 && Wait(clock) <= left && (!next || Turn(clock) < Turn(*next))) next = clock;
            }
            const UInt128 passed = next ? Wait(*next) : left;
            for (std::size_t clock = 0; clock < Count(); ++clock) clocks[clock].filled += passed * Speed(clock);
            now += static_cast<std::int64_t>(passed);
            left -= passed;
            if (!next) return;
            clocks[*next].filled -= Capacity(*next);
            clocks[*next].extra = 0;
            onStep(*next, now);
        }
    }

    std::function<void(std::size_t, std::int64_t)> onStep;

private:
    struct Entry {
        Rate rate;
        std::optional<std::size_t> parent;
        int order = 0;
        /// What its phase adds to its first step.
        UInt128 extra = 0;
        std::uint64_t scale = 1'000'000;
        int pauses = 0;
        UInt128 filled = 0;
    };

    /// 0 for a clock that is paused, which also stops its children.
    [[nodiscard]] std::uint64_t Pace(std::size_t clock) const {
        const Entry& entry = clocks[clock];
        if (entry.pauses > 0) return 0;
        if (!entry.parent) return entry.scale;
        return std::min<std::uint64_t>((entry.scale * Pace(*entry.parent) + 500'000) / 1'000'000, 1'000'000'000);
    }
    [[nodiscard]] UInt128 Speed(std::size_t clock) const {
        return UInt128{Pace(clock)} * clocks[clock].rate.Numerator();
    }
    [[nodiscard]] UInt128 Capacity(std::size_t clock) const {
        return UInt128{1'000'000'000'000'000} * clocks[clock].rate.Denominator() + clocks[clock].extra;
    }
    [[nodiscard]] UInt128 Wait(std::size_t clock) const {
        const UInt128 filled = clocks[clock].filled;
        return filled >= Capacity(clock) ? 0 : (Capacity(clock) - filled - 1) / Speed(clock) + 1;
    }

    [[nodiscard]] std::pair<UInt128, int> Turn(std::size_t clock) const { return {Wait(clock), clocks[clock].order}; }

    std::vector<Entry> clocks;
    std::int64_t now = 0;
};

/// The product behind the same calls.
class RealTimeline {
public:
    RealTimeline() {
        rig.time.PauseAll();
        rig.a.onStep = [this](Probe&, Clock clock) {
            onStep(static_cast<std::size_t>(std::ranges::find(clocks, clock) - clocks.begin()),
                   rig.manager.Now().count());
        };
        rig.manager.LoadScene("a");
    }

    [[nodiscard]] std::size_t Count() const { return clocks.size(); }
    void Add(Rate rate, std::optional<std::size_t> parent, int order, std::int64_t phase) {
        clocks.push_back(
            rig.time.AddClock("", rate, {parent ? std::optional{clocks[*parent]} : std::nullopt, order, phase * 1ns}));
    }
    void Scale(std::size_t clock, std::uint64_t millionths) {
        rig.time.SetTimeScale(clocks[clock], static_cast<double>(millionths) / 1e6);
    }
    void Pause(std::size_t clock) { rig.time.Pause(clocks[clock]); }
    void Resume(std::size_t clock) {
        if (rig.time.GetPauseCount(clocks[clock]) > 0) rig.time.Resume(clocks[clock]);
    }
    void Advance(std::int64_t length) { rig.manager.Advance(std::chrono::nanoseconds{length}); }

    std::function<void(std::size_t, std::int64_t)> onStep;

private:
    ProbeRig rig;
    std::vector<Clock> clocks;
};

struct Mix {
    std::vector<Rate> rates;
    std::vector<std::uint64_t> scales;
    std::int64_t stride = 0;
};

/// Runs random commands, between steps and inside them. Gives the clock and the instant of each step.
template <class Timeline>
std::vector<std::int64_t> RunCase(std::uint64_t seed, const Mix& mix) {
    Timeline timeline;
    Rng rng{seed};
    const auto pick = [&](const auto& choices) { return choices[rng.Int(0U, choices.size() - 1)]; };
    const auto add = [&](std::optional<std::size_t> parent) {
        const Rate rate = pick(mix.rates);
        const int order = pick(std::array{-128, -1, 0, 0, 0, 127});
        const std::int64_t longest = std::min<std::int64_t>(mix.stride, 1'000'000'000);
        timeline.Add(rate, parent, order,
                     pick(std::array<std::int64_t, 5>{0, 0, longest / 4, longest, rng.Int(0, longest)}));
    };
    const auto command = [&] {
        const std::size_t clock = rng.Int(0U, timeline.Count() - 1);
        const int roll = rng.Int(0, 9);
        if (roll < 2 && timeline.Count() < 12) {
            add(roll == 0 ? std::optional{clock} : std::nullopt);
        } else if (roll < 5) {
            timeline.Scale(clock, pick(mix.scales));
        } else if (roll < 6) {
            timeline.Pause(clock);
        } else {
            timeline.Resume(clock);
        }
    };
    std::vector<std::int64_t> trace;
    timeline.onStep = [&](std::size_t clock, std::int64_t now) {
        trace.insert(trace.end(), {static_cast<std::int64_t>(clock), now});
        if (rng.Chance(0.2)) command();
    };
    for (int clock = 0; clock < 3; ++clock) add(std::nullopt);
    for (int round = 0; round < 40; ++round) {
        timeline.Advance(rng.Chance(0.5) ? mix.stride : rng.Int(0, mix.stride));
        command();
    }
    return trace;
}

BOOST_AUTO_TEST_CASE(the_timeline_takes_the_same_steps_as_a_naive_model) {
    const std::vector<std::uint64_t> extremes{0, 1, 999, 1'000'000, 999'999'999, 1'000'000'000};
    const std::vector<Mix> mixes{
        {{Hz(50), Hz(100), Hz(25)}, {0, 500'000, 1'000'000, 2'000'000}, 40'000'000},
        {{Hz(60), Hz(144), Hz(30000, 1001), Hz(7, 3)}, {0, 1, 333'333, 1'000'000, 2'718'282}, 50'000'000},
        {{Hz(100'000), Hz(99'999), Hz(4'294'967'295, 42'953)}, extremes, 100},
        {{Hz(1, 86'400), Hz(1, 4'294'967'295), Hz(3, 1'000'003)}, extremes, 1'000'000'000'000},
    };
    for (const Mix& mix : mixes) {
        std::size_t compared = 0;
        for (std::uint64_t seed = 0; seed < 50; ++seed) {
            const std::vector<std::int64_t> expected = RunCase<NaiveTimeline>(seed, mix);
            BOOST_TEST_REQUIRE((RunCase<RealTimeline>(seed, mix) == expected), "seed " << seed);
            compared += expected.size() / 2;
        }
        BOOST_TEST(compared > 1000U);
    }
}

}  // namespace tactus::test::model
