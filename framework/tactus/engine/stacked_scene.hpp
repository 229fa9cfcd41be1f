#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <tactus/engine/clocks.hpp>
#include <tactus/engine/node_access.hpp>
#include <tactus/engine/object_list.hpp>
#include <tactus/scene/game.hpp>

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
