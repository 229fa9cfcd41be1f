#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <tactus/engine/clocks.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/scene.hpp>

namespace tactus::detail {

/// The engine's way to the callbacks and records that a node hides from everyone else.
struct NodeAccess {
    static constexpr auto awake = &GameNode::Awake;
    static constexpr auto start = &GameNode::Start;
    static constexpr auto stop = &GameNode::Stop;

    static void FixedUpdate(GameNode& node) { node.FixedUpdate(); }
    static void Update(GameNode& node) { node.Update(); }
    static void Render(const GameNode& node, Canvas& canvas) { node.Render(canvas); }
    static void OnStep(Scene& scene, Clock clock) { scene.OnStep(clock); }
    static void Reset(Scene& scene) { scene.Reset(); }

    static NodeRecord& Node(const GameNode& node) { return const_cast<NodeRecord&>(node.tactusNode); }
    static ObjectRecord& Object(const GameObject& object) { return *object.tactusObject; }
};

/// The records are the engine's own, so it may change them through a const node.
inline NodeRecord& NodeOf(const GameNode& node) { return NodeAccess::Node(node); }
inline ObjectRecord& ObjectOf(const GameObject& object) { return NodeAccess::Object(object); }

}  // namespace tactus::detail

namespace tactus {

class GameObject;

namespace detail {

/// Objects in the order they run. Removing leaves a null, so it is safe during a walk; adding is not.
class ObjectList {
public:
    /// The execution order, then the id.
    using Key = std::pair<int, std::uint64_t>;

    [[nodiscard]] const std::vector<GameObject*>& Objects() const { return objects; }
    [[nodiscard]] bool IsEmpty() const { return objects.empty() && arrivals.empty(); }

    void Add(Key key, GameObject& object);
    void Remove(Key key);
    /// Puts what was added in order, and closes the gaps once they are many. Call it before a walk.
    void Tidy() {
        if (gaps > 0 || !arrivals.empty()) Rearrange();
    }

private:
    void Rearrange();

    std::vector<GameObject*> objects;
    std::vector<Key> keys;
    /// Those that do not belong at the end.
    std::vector<std::pair<Key, GameObject*>> arrivals;
    std::size_t gaps = 0;
};

}  // namespace detail
}  // namespace tactus

namespace tactus::detail {

/// The objects and tasks of one scene.
struct SceneMembers {
    /// Null if no object was ever on that clock.
    ObjectList* FindList(Clock clock) {
        const std::uint32_t slot = Timeline::SlotOf(clock);
        return slot < byClock.size() && byClock[slot].first == clock ? &byClock[slot].second : nullptr;
    }
    [[nodiscard]] bool MayHaveWork() const { return !active.IsEmpty() || scheduler.HasEverHadJobs(); }

    Scheduler& scheduler;
    /// The active objects: all of them, and by the slot of their clock.
    ObjectList active{};
    std::vector<std::pair<Clock, ObjectList>> byClock{};
};

struct StackedScene : NodeHome {
    /// Makes them on first use, so that a scene with no object and no task pays for none.
    SceneMembers& Members(Clocks& clocks) {
        if (!members) {
            members = std::make_unique<SceneMembers>(SceneMembers{clocks.SchedulerFor(id)});
            members->scheduler.SetCovered(covered);
        }
        return *members;
    }

    const SceneType* type = nullptr;
    Params params{};
    std::unique_ptr<Scene> scene{};
    std::unique_ptr<SceneMembers> members{};
    /// Each InputBlock shares this, so input is blocked while it has other owners.
    std::shared_ptr<const NodeId> blocks{};
    /// The scene sees no key from before this many events had arrived.
    std::uint64_t inputHorizon = 0;
    /// Another scene lies over it.
    bool covered = false;
    MemoryWatch::Token watch{};
};

inline StackedScene& HomeOf(const NodeRecord& node) { return static_cast<StackedScene&>(*node.home); }
inline StackedScene& HomeOf(const GameNode& node) { return HomeOf(NodeOf(node)); }

inline std::uint64_t& InputHorizonOf(const GameNode& node) {
    return NodeOf(node).IsObject() ? ObjectOf(static_cast<const GameObject&>(node)).inputHorizon
                                   : HomeOf(node).inputHorizon;
}

}  // namespace tactus::detail
