#pragma once

#include <span>

#include <tactus/engine/simulation.hpp>

// A loop over more simulations than the cache holds would wait for memory in every frame. It calls PrefetchEngine for
// the simulation after the next, and PrefetchState, which reads what that has fetched, for the next.
namespace tactus::detail {

template <std::size_t bytes>
[[gnu::always_inline]] inline void Prefetch(const void* start) {
    constexpr std::size_t line = 64;
#pragma GCC unroll 32
    for (std::size_t offset = 0; offset < bytes; offset += line)
        __builtin_prefetch(static_cast<const char*>(start) + offset);
}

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

}  // namespace tactus::detail
