#pragma once

#include <tactus/process/child.hpp>
#include <tactus/analysis/scenario.hpp>

namespace tactus::detail {

/// An exception from a simulation, or the end of its process.
struct Mishap {
    /// With the scene and the tick.
    std::string message;
    /// The same for two that are the same fault, whenever they happen.
    std::string signature;
    std::string scene;
    std::uint64_t tick = 0;
    bool isCrash = false;
};
BOOST_DESCRIBE_STRUCT(Mishap, (), (message, signature, scene, tick, isCrash))

Mishap MishapOf(const SimulationError& error);
/// For a child that died.
Mishap MishapOf(const ChildResult& child, const Scenario& scenario);

struct TrialOptions {
    bool records = false;
    /// After every frame.
    bool renders = false;
    ChildOptions child{};
    /// Called in the child before each frame. It may add events in that frame.
    std::function<void(SceneManager&, const PlannedFrame&, std::vector<Event>&)> improvise{};
};

struct Trial {
    std::optional<Mishap> mishap;
    /// With the one that failed.
    std::size_t frames = 0;
    /// Whole, even after a crash. Empty if it was not asked for, or if the first scene did not start.
    std::string recording;
};

/// Runs the scenario in a child process, until it ends, quits or fails.
Trial RunTrial(const Game& game, const Scenario& scenario, const TrialOptions& options);

}  // namespace tactus::detail
