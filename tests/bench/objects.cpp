#include <queue>

#include <bench/bare_nodes.hpp>
#include <bench/stage.hpp>
#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/replay/recorder.hpp>

namespace bench {
namespace {

/// Gives the bytes that each object takes.
double CompareObjects(Table& table, int count) {
    Stage<Empty> stage{[](tactus::Game& game) { game.AddObject<Mover>("mover"); }};
    const std::size_t before = HeapBytes();
    for (int index = 0; index < count; ++index) stage.Scene().Spawn<Mover>();
    const auto bytes = static_cast<double>(HeapBytes() - before);
    std::vector<std::unique_ptr<BareObject>> bare(static_cast<std::size_t>(count));
    for (auto& object : bare) object = MakeBareMover();

    const Work ours = [&](std::int64_t times) {
        for (; times > 0; --times) stage.manager.Advance(frame);
    };
    const auto callAll = [&] {
        for (const auto& object : bare) object->FixedUpdate(1 / 60.0);
    };
    table.Compare("FixedUpdate of " + Grouped(count) + " objects", AtMost(1), ours, Repeating(callAll));

    const std::vector<char> declared(bare.size() * (sizeof(tactus::Transform) + sizeof(tactus::Vector3d)), 1);
    const tactus::Recorder recorder{stage.manager, [](std::string_view /*bytes*/) {}, {.keyframeEvery = 1000h}};
    table.Compare("the same recorded, against that and XXH3", AtMost(1.5), ours, Repeating([&] {
                      callAll();
                      benchmark::DoNotOptimize(tactus::detail::Digest({declared.data(), declared.size()}));
                  }));
    return bytes / count;
}

/// Each repeats every 100 steps, and a hundredth of them fire in each.
double CompareTimers(Table& table, int count) {
    std::uint64_t fired = 0;
    const auto callback = [&fired] { ++fired; };
    Stage<Empty> stage;
    const tactus::Clock clock = stage.manager.Time().AddClock("", tactus::Hz(1000));
    const std::size_t before = HeapBytes();
    for (int step = 0; step < 100; ++step) {
        for (int index = 0; index < count / 100; ++index) stage.Scene().Every(100ms, callback, clock);
        stage.manager.Advance(1ms);
    }
    const auto bytes = static_cast<double>(HeapBytes() - before);

    // The step that it is due in, then its place in the order of creation.
    using Due = std::pair<std::int64_t, std::size_t>;
    std::priority_queue<Due, std::vector<Due>, std::greater<>> queue;
    const std::vector<std::function<void()>> callbacks(static_cast<std::size_t>(count), callback);
    for (std::size_t index = 0; index < callbacks.size(); ++index)
        queue.emplace(1 + index * 100 / callbacks.size(), index);
    std::int64_t now = 0;

    table.Compare(
        "a step of " + Grouped(count) + " timers, 1% firing (speed)", AtLeast(4),
        [&](std::int64_t times) { stage.manager.Advance(1ms * times); },
        [&](std::int64_t times) {
            for (const std::int64_t last = now + times; now < last;) {
                for (++now; queue.top().first <= now;) {
                    const std::size_t index = queue.top().second;
                    queue.pop();
                    callbacks[index]();
                    queue.emplace(now + 100, index);
                }
            }
        });
    return bytes / count;
}

void CompareAtTwoSizes(Table& table, const std::string& what, int count, double (*compare)(Table&, int)) {
    const double small = compare(table, count);
    const double large = compare(table, 10 * count);
    table.Add({"memory of " + what + ", among ten times as many", fmt::format("{:.0f} B", large),
               fmt::format("{:.0f} B", small), large / small, AtMost(1.25)});
}

void Objects(Table& table) {
    CompareObjects(table, 10'000);
    CompareAtTwoSizes(table, "an object", 100'000, CompareObjects);
}

void Timers(Table& table) { CompareAtTwoSizes(table, "a timer", 100'000, CompareTimers); }

const Group objectsGroup("objects", Objects);
const Group timersGroup("timers", Timers);

}  // namespace
}  // namespace bench
