#pragma once

#include <tactus/batch/episode.hpp>

namespace tactus::detail {

/// How an episode began, and its actions: all that is needed to run it again.
struct EpisodeLog {
    /// What a Batch::Restart adds to a seed.
    struct Origin {
        Params params;
        std::optional<Snapshot> snapshot;
        bool reseeds = false;
    };

    std::uint64_t seed = 0;
    std::uint64_t steps = 0;
    ByteWriter actions{};
    /// Null for the usual start.
    std::shared_ptr<const Origin> origin{};
    /// Of the game's state at its end; nothing if it failed or was interrupted.
    std::optional<std::uint64_t> digest{};
    /// False once its actions have passed the limit.
    bool isWhole = true;
};

/// What the environments of a batch have in common.
struct AgentTask {
    /// Loads the scene once, to check the options against it. Throws InputError.
    AgentTask(const Game& game, BatchOptions given);

    const Game& game;
    BatchOptions options;
    Actions actions;
    std::vector<AgentFields> fields;
    /// The place on the stack, from 1, of the scene that the agents play.
    std::size_t depth = 1;
    /// That scene's key.
    std::string playedScene;
    /// Each thread takes a copy.
    std::optional<Agents> agents;
    /// Is asked between the steps of an action that has several.
    std::function<bool()> isInterrupted = [] { return false; };
};

/// One simulation that agents play, an episode after another. It must not be moved.
class Environment {
public:
    /// Starts the scene, or restores the snapshot, and runs it until the agents can act. Once the scene is there,
    /// `onOpen` is called, if it is given.
    void Open(const AgentTask& task, const EpisodeLog& log, const std::function<void()>& onOpen = {});
    /// Takes an action for each player, and gives whether the episode has terminated.
    bool Act(const AgentTask& task, Agents& agents, const Rows& rows, const double* action);
    /// Of the declared fields, the input and the time. It costs a fraction of the whole hash.
    [[nodiscard]] std::uint64_t DigestOfState(StatePacker& packer) const;

    std::optional<SceneManager> manager;
    /// That of the manager; null while there is none.
    Simulation* simulation = nullptr;
    Episode episode;

private:
    void Start(const AgentTask& task, const EpisodeLog& log);
    /// Runs frames up to the scene's next step.
    void StepScene();
    /// Runs frames while the scene is covered or its clock stands still.
    void AwaitScene();

    boost::container::small_vector<double, 2> inForce;
    /// The manager has the task's own scene and settings, so Reset can begin the next episode.
    bool isUsual = false;
};

/// Runs an episode again, and gives the bytes of its recording. Throws if it does not end as the log says.
std::string RecordAgain(const AgentTask& task, const EpisodeLog& log);

}  // namespace tactus::detail
