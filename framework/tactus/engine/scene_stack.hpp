#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <tactus/engine/object_store.hpp>

namespace tactus::detail {

struct SceneChange {
    enum class Kind : std::uint8_t { Load, Push, Pop, Quit };

    Kind kind = Kind::Load;
    /// For Load and Push.
    std::string key{};
    Params params{};
};

struct StoredScene {
    std::string key;
    NodeId id = 0;
    Params params;
    Clock clock;
    std::uint64_t inputHorizon = 0;
};
BOOST_DESCRIBE_STRUCT(StoredScene, (), (key, id, params, clock, inputHorizon))

struct StackState {
    NodeId nodesMade = 0;
    bool quit = false;
    std::vector<StoredScene> scenes;
};
BOOST_DESCRIBE_STRUCT(StackState, (), (nodesMade, quit, scenes))

/// Owns the scenes that are loaded, and begins, covers and ends them.
class SceneStack {
public:
    enum class Edge : std::uint8_t {
        /// Before the scene's Awake.
        Begins,
        /// The scene is the current one, and a change to the stack or a Quit is about to be made.
        WillChange,
        HasEnded
    };
    using EdgeHook = std::function<void(const std::string& key, Edge edge)>;

    SceneStack(const Game& game, Simulation& simulation, Calls& calls, Clocks& clocks, InputLog& input,
               ObjectStore& objects, MemoryWatch& watch)
        : game(game),
          simulation(simulation),
          calls(calls),
          clocks(clocks),
          input(input),
          objects(objects),
          watch(watch) {}
    SceneStack(const SceneStack&) = delete;
    SceneStack& operator=(const SceneStack&) = delete;

    /// Null before the first load.
    [[nodiscard]] Scene* Top() const { return top; }
    /// From the bottom of the stack up.
    [[nodiscard]] const std::vector<std::unique_ptr<StackedScene>>& Scenes() const { return scenes; }
    [[nodiscard]] StackedScene* Find(NodeId id) const;
    [[nodiscard]] bool HasQuit() const { return quit; }
    /// True during the Awake and Start of a scene that has just been loaded.
    [[nodiscard]] bool IsStarting(const GameNode& node) const { return topIsStarting && &node == top; }
    /// The scene's input is blocked while a copy of the result exists.
    [[nodiscard]] std::shared_ptr<const NodeId> BlockInput(NodeId scene);
    void WatchEdges(EdgeHook hook) { onEdge = std::move(hook); }

    /// Throws if the change could not be made. Returns the scene that it would begin, if any.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    const SceneType* Check(const SceneChange& change) const;
    /// No method of a node may be running.
    void Apply(SceneChange change);
    /// Puts a scene on the stack, and calls its Awake and Start.
    void Begin(const SceneType& type, Params params);
    /// Destroys the scenes from the top down, without Stop, including those kept by Game::KeepScene.
    void DestroyScenes();
    /// As DestroyScenes, and then numbers scenes from 1 again.
    void Restart();

    void Save(StackState& state) const;
    void PackFields(StatePacker& packer) const;
    /// Makes the stored scenes exist, keeping those that do already if `reuse`. Their fields are yet to be read.
    /// Throws FormatError.
    void Load(const StackState& state, bool reuse);
    /// Cancels the tasks of every scene and object.
    void CancelTasks();
    /// Calls Awake on each. False if none has an Awake of its own.
    bool WakeAll();
    /// Names a task that no snapshot could hold; empty if there is none.
    [[nodiscard]] std::string Blocker() const;
    /// A sentence for each class of scene that was loaded and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

private:
    /// What is known of a type that was ever loaded.
    struct KnownType {
        const SceneType* type = nullptr;
        /// A warning if the class leaves TACTUS_STATE out; otherwise empty.
        std::string omission{};
        /// For a kept scene: how it was constructed, and the one that waits for the next load.
        std::string constructedFields{};
        Clock constructedClock{};
        std::unique_ptr<Scene> spare{};
        /// An undeclared member of the kept scene has changed since it was constructed.
        bool hasChanged = false;
    };

    KnownType* FindKnown(const SceneType& type);
    std::unique_ptr<Scene> Make(const SceneType& type);
    /// Add pushes a scene; RemoveTop removes the top one with its objects. Neither calls Start or Stop.
    void Add(const SceneType& type, NodeId id, Params params);
    void RemoveTop();
    void NoteTop();

    void SetCovered(StackedScene& stacked, bool covered);
    void StopScene(StackedScene& stacked);
    void EndTop();
    void SetQuit(bool hasQuit);

    Scene* top = nullptr;
    bool quit = false;
    bool topIsStarting = false;
    const Game& game;
    Simulation& simulation;
    Calls& calls;
    Clocks& clocks;
    InputLog& input;
    ObjectStore& objects;
    MemoryWatch& watch;
    std::vector<std::unique_ptr<StackedScene>> scenes;
    NodeId nodesMade = 0;
    std::vector<KnownType> known;
    EdgeHook onEdge;
};

}  // namespace tactus::detail
