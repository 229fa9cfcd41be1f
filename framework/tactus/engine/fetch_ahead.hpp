#pragma once

#include <span>

#include <tactus/core/prefetch.hpp>
#include <tactus/engine/simulation.hpp>

// A loop over more simulations than the cache holds would wait for memory in every frame. It calls these functions for
// the simulations that are soon to run, in the order in which they stand here: each reads what the last has fetched.
namespace tactus::detail {

/// The parts of the engine that a frame reads. Of the larger ones, that is their first few lines.
[[gnu::always_inline]] inline void PrefetchEngine(const Simulation& simulation) {
    Prefetch<64>(&simulation.stepper);
    Prefetch<64>(&simulation.pending);
    Prefetch<sizeof simulation.calls + sizeof simulation.observers>(&simulation.calls);
    Prefetch<sizeof simulation.input>(&simulation.input);
    Prefetch<448>(&simulation.clocks);
    Prefetch<64>(&simulation.nodeInput);
    Prefetch<sizeof simulation.scenes>(&simulation.scenes);
}

/// The scene, the clocks and the input, which lie outside the engine.
[[gnu::always_inline]] inline void PrefetchState(const Simulation& simulation) {
    Prefetch<192>(simulation.scenes.Top());
    Prefetch<64>(simulation.scenes.Scenes().data());
    Prefetch<128>(simulation.input.State().readers.data());
    Prefetch<64>(simulation.input.State().players.data());
    const std::vector<ClockRecord>& clocks = simulation.GetTimeline().Slots();
    for (const ClockRecord& clock : std::span{clocks}.first(std::min<std::size_t>(clocks.size(), 4)))
        Prefetch<256>(&clock);
}

[[gnu::always_inline]] inline void PrefetchStack(const Simulation& simulation) {
    for (const auto& stacked : simulation.scenes.Scenes()) Prefetch<sizeof *stacked>(stacked.get());
}

}  // namespace tactus::detail
