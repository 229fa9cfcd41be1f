#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tactus/scene/stacked_scene.hpp>
#include <tactus/state/image.hpp>
#include <tactus/time/clock_record.hpp>

namespace tactus::detail {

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

struct SceneChange {
    enum class Kind : std::uint8_t { Load, Push, Pop, Quit };

    Kind kind = Kind::Load;
    const SceneType* type = nullptr;
    Params params{};
};

/// The scenes that are loaded, and the change to them that is waiting.
class SceneStack {
public:
    explicit SceneStack(Simulation& simulation) : simulation(simulation) {}
    SceneStack(const SceneStack&) = delete;
    SceneStack& operator=(const SceneStack&) = delete;

    /// Null before the first load.
    [[nodiscard]] Scene* Top() const { return top; }
    /// From the bottom up.
    [[nodiscard]] const std::vector<std::unique_ptr<StackedScene>>& Scenes() const { return scenes; }
    /// Null if it is not on the stack.
    [[nodiscard]] StackedScene* Find(NodeId id) const;
    [[nodiscard]] bool HasQuit() const { return quit; }

    /// Throws if the change could not be made.
    void Check(const SceneChange& change) const;
    /// Takes the place of any change that is waiting, except a Quit.
    void Request(SceneChange change);
    /// Makes the waiting changes to objects and scenes, and any that they lead to. No method of a node may be running.
    void Commit();
    /// From the top down, without Stop.
    void DestroyScenes();

    void Save(StackState& state) const;
    /// Makes the stored scenes exist, keeping those that do already if `reuse`. Their fields are yet to be read.
    void Load(const StackState& state, bool reuse);
    /// Those of every scene and object.
    void CancelTasks();
    /// True if any has an Awake of its own.
    bool WakeAll();
    /// Destroys the instances that Game::KeepScene has kept.
    void DropSpares();
    /// True during the Awake and Start of a scene that has just been loaded.
    [[nodiscard]] bool IsStarting(const GameNode& node) const { return &node == starting; }
    void PackScenes(StatePacker& packer) const;
    /// A sentence for each class of scene that was loaded and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

private:
    /// What is known of a type that was ever loaded.
    struct KnownType {
        const SceneType* type = nullptr;
        /// What its declaration leaves out.
        std::string omission{};
        /// For a kept scene: how it was constructed, and the one that waits for the next load.
        std::string constructedFields{};
        Clock constructedClock{};
        std::unique_ptr<Scene> spare{};
    };

    KnownType* FindKnown(const SceneType& type);
    /// Puts a scene on the stack, without a callback.
    void Add(const SceneType& type, NodeId id, Params params);
    std::unique_ptr<Scene> Make(const SceneType& type);
    void SetCovered(StackedScene& stacked, bool covered);
    /// Takes the top scene and its objects away, without Stop.
    void RemoveTop();
    void Apply(SceneChange change);
    void Begin(const SceneType& type, Params params);
    void StopScene(StackedScene& stacked);
    void EndTop();

    Scene* top = nullptr;
    bool quit = false;
    const GameNode* starting = nullptr;
    Simulation& simulation;
    std::vector<std::unique_ptr<StackedScene>> scenes;
    std::optional<SceneChange> waiting;
    NodeId nodesMade = 0;
    std::vector<KnownType> known;
};

}  // namespace tactus::detail
