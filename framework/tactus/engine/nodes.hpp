#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <tactus/engine/clocks.hpp>
#include <tactus/input/input_log.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/scene.hpp>

namespace tactus {
namespace detail {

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

}  // namespace detail

class GameObject;

namespace detail {

/// Objects in the order they run. Removing leaves a null, so it is safe during a walk; adding is not.
class ObjectList {
public:
    struct Key {
        bool operator<(const Key& other) const { return std::pair{order, id} < std::pair{other.order, other.id}; }

        int order = 0;
        /// The object's class, which has no bearing on its place.
        std::uint32_t kind = 0;
        std::uint64_t id = 0;
    };
    /// Neighbours of one class, up to the place `end`.
    struct Run {
        std::uint32_t kind = 0;
        std::uint32_t end = 0;
    };

    static Key KeyOf(const GameObject& object) {
        return {ObjectOf(object).listedOrder, ObjectOf(object).kind, object.Id()};
    }

    [[nodiscard]] const std::vector<GameObject*>& Objects() const { return objects; }
    [[nodiscard]] const std::vector<Run>& Runs() const { return runs; }
    [[nodiscard]] bool IsEmpty() const { return objects.empty() && arrivals.empty(); }

    void Add(Key key, GameObject& object);
    void Remove(Key key);
    /// Puts what was added in order, and closes the gaps once they are many. Call it before a walk.
    void Tidy() {
        if (gaps > 0 || !arrivals.empty() || runs.empty()) Rearrange();
    }

private:
    void Rearrange();
    void Merge();
    void ExtendRuns(std::size_t place);

    std::vector<GameObject*> objects;
    std::vector<Key> keys;
    /// Added objects that do not belong at the end; Tidy merges them in.
    std::vector<std::pair<Key, GameObject*>> arrivals;
    /// Empty when they must be worked out again.
    std::vector<Run> runs;
    std::size_t gaps = 0;
};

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
    /// Creates the members on first use, so that a scene with no object and no task pays for none.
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
    /// Another scene is above this one on the stack.
    bool covered = false;
    MemoryWatch::Token watch{};
};

inline StackedScene& HomeOf(const NodeRecord& node) { return static_cast<StackedScene&>(*node.home); }
inline StackedScene& HomeOf(const GameNode& node) { return HomeOf(NodeOf(node)); }

inline std::uint64_t& InputHorizonOf(const GameNode& node) {
    return NodeOf(node).IsObject() ? ObjectOf(static_cast<const GameObject&>(node)).inputHorizon
                                   : HomeOf(node).inputHorizon;
}

/// Sees to it that a node reads each event once, as it changes clock, becomes inactive and active again, and ends.
/// An inactive object keeps its place in its own record, so that a large pool of them costs the log nothing.
class NodeInput {
public:
    NodeInput(InputLog& log, const Timeline& timeline) : log(log), timeline(timeline) {}

    /// With `countsAsRead`, what an inactive object reads is not kept for it.
    [[nodiscard]] InputReader ReaderFor(const GameNode& node, int player, bool countsAsRead) {
        if (idleCount > 0 && countsAsRead) [[unlikely]]
            NoteRead(node);
        const StackedScene& home = HomeOf(node);
        const std::uint64_t horizon = home.blocks.use_count() > 1 ? blockedHorizon : InputHorizonOf(node);
        return log.ReaderFor(player, {home.id, NodeOf(node).id, horizon});
    }
    /// From now on the node sees no key that has already arrived.
    void HideEarlierKeys(const GameNode& node) const { InputHorizonOf(node) = log.Horizon(); }

    /// A node that was reading has just changed its clock. `runsInThisStep` if that clock's running step is still to
    /// call it.
    void FollowClock(const GameNode& node, Clock before, bool runsInThisStep);
    /// The object has just become active or inactive, or has ended its Start as inactive.
    void FollowActivity(const GameObject& object);
    void Forget(const GameObject& object);
    /// False until its Start has returned, while it is inactive, and once it is destroyed.
    [[nodiscard]] static bool IsReading(const GameObject& object);

    /// A step or Update reports its progress through the objects, so that it is known which have seen its events.
    /// The walk keeps the result up to date, and makes it null at its end.
    const GameObject*& BeginWalk() {
        walkedBatch = log.BatchNumber();
        return visited;
    }

    /// The places that differ from those of the clocks, or from that of Update.
    void Save(const ObjectTable* objects, bool ofUpdate, std::vector<StoredPlace>& stored) const;
    /// Call once the log and the objects are loaded. Throws FormatError.
    void Load(const ObjectTable* objects, const std::vector<StoredPlace>& stored);
    /// For a restore that makes the list of objects anew: forgets the inactive ones, and then takes each of the new.
    void ForgetObjects() { idleCount = 0; }
    void AdoptRestored(const GameObject& object);

private:
    [[nodiscard]] static PlaceKey KeyOf(const GameNode& node, Clock clock) {
        return {clock, NodeOf(node).home->id, NodeOf(node).id};
    }
    /// How many lasting events the object has read on that clock, or in Update.
    [[nodiscard]] std::uint64_t CountRead(const GameObject& object, Clock clock) const;
    /// True if that clock's step, or Update, is running and would still have called the object.
    [[nodiscard]] bool AwaitsItsTurn(const GameObject& object, Clock clock) const;
    void SetIdle(ObjectRecord& object, bool idle);
    void NoteRead(const GameNode& node);

    InputLog& log;
    const Timeline& timeline;
    std::size_t idleCount = 0;
    std::uint64_t walkedBatch = 0;
    /// Null once the walk is over.
    const GameObject* visited = nullptr;
};

}  // namespace detail
}  // namespace tactus
