#pragma once

#include <tactus/engine/calls.hpp>
#include <tactus/engine/clocks.hpp>
#include <tactus/engine/loops.hpp>
#include <tactus/engine/node_input.hpp>
#include <tactus/engine/object_store.hpp>
#include <tactus/engine/random_streams.hpp>
#include <tactus/engine/scene_stack.hpp>
#include <tactus/engine/service_store.hpp>
#include <tactus/engine/supplies.hpp>
#include <tactus/engine/watchers.hpp>
#include <tactus/input/event_queue.hpp>
#include <tactus/input/input_log.hpp>

namespace tactus::detail {

/// The parts that a simulation is made of. Each guards its own data, and uses only parts that stand above it here.
/// Stepper, Changer and Snapshots do things to them; nothing outside the engine sees them.
struct World {
    World(const Game& game, Settings settings, Edition edition, NodeHost& host);
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    [[nodiscard]] Instant Now() const { return clocks.GetTimeline().Now(); }
    /// Makes it what a new one with its supplies is, but for the watchers and the host's services. No node gets a Stop.
    /// Call ServiceStore::EndRestart once the first scene is loaded.
    void Restart();
    /// Says where the exception that is being handled happened.
    [[nodiscard]] SimulationError::Place PlaceOfException() const;

    const Game& game;
    NodeHost& host;
    Supplies supplies;
    RandomStreams random;
    EventQueue pending;
    Calls calls;
    Watchers watchers{calls};
    Loops loops;
    InputLog input{calls.GetEdition(), game.Controls()};
    Clocks clocks{calls, input, random, supplies.Rates()};
    NodeInput nodeInput{input, clocks.GetTimeline()};
    MemoryWatch watch;
    ServiceStore services{game, calls, clocks, watch};
    ObjectStore objects{game, calls, clocks, nodeInput, watch};
    SceneStack scenes{game, host, calls, clocks, input, objects, watch};
};

}  // namespace tactus::detail
