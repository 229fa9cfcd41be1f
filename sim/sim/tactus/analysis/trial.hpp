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
};

struct Trial {
    std::optional<RunFailure> failure;
    /// How many frames ran, including the one that failed.
    std::size_t frames = 0;
    /// Whole, even after a crash. Empty if it was not asked for, or if the first scene did not start.
    std::string recording;
};

/// Runs the scenario in a child process, until it ends, quits or fails.
Trial RunTrial(const Game& game, const Scenario& scenario, const TrialOptions& options);

/// Seeded input for any scene. It favours the keys that the scene has lately asked about, which is how it gets through
/// a sequence that blind chance would not.
class RandomInput {
public:
    RandomInput(std::uint64_t seed, std::set<Key> excluded);

    /// Adds the events of the frame that is about to run.
    void GenerateInput(SceneManager& manager, const PlannedFrame& frame, std::vector<Event>& events);

private:
    void NoteAskedKeys(SceneManager& manager);
    Key ChooseKey();
    std::vector<Event> Act(const Game& game);
    Event MoveControl(const ControlRange& control);
    std::vector<Event> Strike(Key key, bool keepsHeld);

    Rng rng;
    std::set<Key> excluded;
    /// The keys that the scene queried in the last steps that queried any.
    std::vector<Key> asked;
    std::set<Key> held;
    Size screen{80, 24};
    std::chrono::nanoseconds nextAt{};
};

}  // namespace tactus::detail
