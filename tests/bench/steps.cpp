#include <bench/bare_nodes.hpp>
#include <bench/stage.hpp>

namespace bench {
namespace {

/// The loop that one would write by hand: three accumulators, and the same virtual calls.
class BareLoop {
public:
    void Run(std::int64_t frames, bool updates) {
        BareScene* called = scene.get();
        for (; frames > 0; --frames) {
            for (int clock = 0; clock < 3; ++clock) {
                for (accumulators[clock] += frame.count(); accumulators[clock] >= steps[clock];
                     accumulators[clock] -= steps[clock]) {
                    called->OnStep(clock);
                    if (clock == 0) called->FixedUpdate();
                }
            }
            if (updates) called->Update();
        }
    }

    /// A frame has 100 / 60 steps.
    Work Steps() {
        return [this](std::int64_t times) { Run(times * 6 / 10, false); };
    }

private:
    std::unique_ptr<BareScene> scene = MakeIdleScene();
    std::array<std::int64_t, 3> steps{16'666'667, 33'333'333, 100'000'000};
    std::array<std::int64_t, 3> accumulators{};
};

void CompareManyClocks(Table& table, BareLoop& bare, int count) {
    Stage<Empty> stage;
    tactus::Rng rng{1};
    double stepsInSecond = 100;
    for (int index = 3; index < count; ++index) {
        const tactus::Rate rate = tactus::Hz(rng.Int(10, 240));
        stage.manager.Time().AddClock("", rate);
        stage.manager.Advance(1ns * rng.Int(0, 20'000));
        stepsInSecond += rate.Hertz();
    }
    table.Compare(
        "a step among " + Grouped(count) + " running clocks", AtMost(count > 1000 ? 20 : 10),
        [&](std::int64_t times) { stage.manager.Advance(1s * (static_cast<double>(times) / stepsInSecond)); },
        bare.Steps());
}

void Steps(Table& table) {
    BareLoop bare;
    Stage<Empty> empty;
    table.Compare(
        "a step of an empty scene", AtMost(2), [&](std::int64_t times) { empty.manager.Advance(10ms * times); },
        bare.Steps());
    table.Compare("a frame of an empty scene", AtMost(4), empty.Frames(),
                  [&](std::int64_t times) { bare.Run(times, true); });
    for (const int count : {1000, 10'000}) CompareManyClocks(table, bare, count);

    for (const int count : {100'000, 999'000}) {
        Stage<Empty> idle;
        tactus::ITimeService& time = idle.manager.Time();
        for (int index = 0; index < count; ++index) time.Pause(time.AddClock("", tactus::Hz(60)));
        table.Compare("a frame with " + Grouped(count) + " paused clocks", AtMost(1.5), idle.Frames(), empty.Frames());
    }
    for (const int count : {100'000, 1'000'000}) {
        Stage<Empty> idle;
        for (int index = 0; index < count; ++index) idle.Scene().Spawn<Mover>()->SetActive(false);
        table.Compare("a frame with " + Grouped(count) + " inactive objects", AtMost(1.5), idle.Frames(),
                      empty.Frames());
    }
}

const Group stepsGroup("steps", Steps);

}  // namespace
}  // namespace bench
