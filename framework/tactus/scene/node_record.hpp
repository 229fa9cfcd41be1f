#pragma once

#include <cstdint>

#include <tactus/state/memory_watch.hpp>
#include <tactus/tasks/job.hpp>
#include <tactus/time/gate.hpp>

// What the engine keeps inside each node.

namespace tactus::detail {

class Simulation;

/// Set in the id of an object, so that objects and scenes are numbered apart.
inline constexpr std::uint64_t objectBit = std::uint64_t{1} << 63U;
/// What the nodes of one scene share, so that each need not hold it.
struct NodeHome {
    const TimeCaller* caller = nullptr;
    Simulation* simulation = nullptr;
    /// The scene's.
    std::uint64_t id = 0;
};

/// It is small because a step over many objects takes as long as their bytes take to read.
struct NodeRecord {
    [[nodiscard]] bool IsObject() const { return (id & objectBit) != 0; }
    /// True in a step of the node's clock, under the usual time service.
    [[nodiscard]] bool IsStepping() const { return home != nullptr && home->caller->stepping == clock; }

    /// Null until the node has joined a simulation.
    NodeHome* home = nullptr;
    Clock clock = Clock::Gameplay;
    std::uint64_t id = 0;
    JobList jobs;
};

/// What no step reads of an object. It lies apart from it.
struct ObjectRecord {
    /// The object sees no key from before this many events had arrived.
    std::uint64_t inputHorizon = 0;
    /// Where the object stands in its scene's lists, which lags behind its settings until the running callback ends.
    /// The empty clock if it is in no list.
    Clock listedClock;
    int listedOrder = 0;
    int executionOrder = 0;
    int drawOrder = 0;
    /// Its class, as an index among those that the simulation has met.
    std::uint32_t kind = 0;
    bool active = true;
    /// Start has been called, and Stop has not.
    bool started = false;
    /// Its Start or its Stop is running.
    bool startingOrStopping = false;
    bool destroyed = false;
    /// It waits to be given its new place in the lists.
    bool changed = false;
    /// It is inactive, and had read this many lasting events in its steps and in Update.
    bool idle = false;
    std::uint64_t readInSteps = 0;
    std::uint64_t readInUpdate = 0;
    MemoryWatch::Token watch{};
};

}  // namespace tactus::detail
