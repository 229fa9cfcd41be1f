#pragma once

#include <set>

#include <tactus/analysis/scenario.hpp>
#include <tactus/math/rng.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/process/child.hpp>

namespace tactus::detail {

/// An exception from a simulation, or the end of its process.
struct RunFailure {
    /// With the scene and the tick.
    std::string message;
    /// Equal for two failures with the same cause, whenever they happen.
    std::string signature;
    std::string scene;
    std::uint64_t tick = 0;
    bool isCrash = false;
};
BOOST_DESCRIBE_STRUCT(RunFailure, (), (message, signature, scene, tick, isCrash))

RunFailure FailureOf(const SimulationError& error);
RunFailure FailureOf(const ChildResult& child, const Scenario& scenario);
/// Throws the InputError that caused the error, if one did.
void ThrowIfBadInput(const SimulationError& error);

/// A scene's key as part of a file's name.
std::string FileStem(std::string key);
/// Writes the recording of a finding, and gives its path.
std::string KeepRecordingIn(const std::string& folder, const std::string& name, std::string_view bytes);

/// Called before each frame. It may add events in that frame.
using GenerateInput = std::function<void(SceneManager&, const PlannedFrame&, std::vector<Event>&)>;

/// Runs the frames of a scenario in a child process, until `after` gives false for one. It tells the parent of each, so
/// that a crash or a hang can be placed. With `generateInput`, that takes the place of the scenario's events.
void RunFrames(SceneManager& manager, const Scenario& scenario, ChildLink& link,
               const std::function<bool(const PlannedFrame&)>& after, const GenerateInput& generateInput = {});

struct TrialOptions {
    bool records = false;
    /// Whether to draw after every frame.
    bool renders = false;
    ChildOptions child{};
    GenerateInput generateInput{};
    /// Given the simulation before it starts. The trial ends once the function that it returns gives true after a
    /// frame.
    std::function<std::function<bool()>(SceneManager&)> watch{};
};

struct Trial {
    /// True if both reached what they watched for, or both failed from one cause.
    [[nodiscard]] bool EndsAs(const Trial& other) const {
        return other.failure ? failure && failure->signature == other.failure->signature : isReached;
    }

    std::optional<RunFailure> failure;
    /// How many frames ran, including the one that failed.
    std::size_t frames = 0;
    /// Whole, even after a crash. Empty if it was not asked for, or if the first scene did not start.
    std::string recording;
    bool isReached = false;
    /// At the end, unless it failed.
    std::uint64_t hash = 0;
    /// A sentence for each parameter and asset that nothing had read by then.
    std::vector<std::string> unread{};
};

/// Runs the scenario in a child process, until it ends, quits or fails.
Trial RunTrial(const Game& game, const Scenario& scenario, const TrialOptions& options);

}  // namespace tactus::detail
