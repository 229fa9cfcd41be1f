#pragma once

#include <tactus/analysis/scenario.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/process/child.hpp>

namespace tactus::detail {

/// An exception from a simulation, or the end of its process.
struct RunFailure {
    /// With the scene and the tick.
    std::string message;
    /// The same for two that are the same fault, whenever they happen.
    std::string signature;
    std::string scene;
    std::uint64_t tick = 0;
    bool isCrash = false;
};
BOOST_DESCRIBE_STRUCT(RunFailure, (), (message, signature, scene, tick, isCrash))

RunFailure FailureOf(const SimulationError& error);
/// For a child that died.
RunFailure FailureOf(const ChildResult& child, const Scenario& scenario);

/// Called before each frame. It may add events in that frame.
using GenerateInput = std::function<void(SceneManager&, const PlannedFrame&, std::vector<Event>&)>;

/// The frames of a scenario, for a FrameLoop in a child process. It tells the parent of each, so that a crash or a hang
/// can be placed.
class ScenarioFrames final : public FrameSource {
public:
    ScenarioFrames(SceneManager& manager, const Scenario& scenario, ChildLink& link, GenerateInput generateInput = {});

    [[nodiscard]] SceneManager& Manager() override { return manager; }
    [[nodiscard]] std::optional<std::chrono::nanoseconds> NextEnd() const override;
    FrameResult RunNext(std::chrono::nanoseconds due) override;
    [[nodiscard]] const PlannedFrame& Last() const { return scenario.frames[count - 1]; }

private:
    SceneManager& manager;
    const Scenario& scenario;
    ChildLink& link;
    GenerateInput generateInput;
    /// In place of the scenario's, when it improvises.
    std::vector<Event> events;
    std::size_t count = 0;
};

struct TrialOptions {
    bool records = false;
    /// After every frame.
    bool renders = false;
    ChildOptions child{};
    GenerateInput generateInput{};
};

struct Trial {
    std::optional<RunFailure> failure;
    /// With the one that failed.
    std::size_t frames = 0;
    /// Whole, even after a crash. Empty if it was not asked for, or if the first scene did not start.
    std::string recording;
};

/// Runs the scenario in a child process, until it ends, quits or fails.
Trial RunTrial(const Game& game, const Scenario& scenario, const TrialOptions& options);

}  // namespace tactus::detail
