#pragma once

#include <tactus/scene/game.hpp>
#include <tactus/scene/object_list.hpp>
#include <tactus/tasks/scheduler.hpp>

namespace tactus::detail {

/// The objects and tasks of one scene.
struct SceneMembers {
    SceneMembers(const Timeline& timeline, TimeCaller& caller, Edition edition)
        : scheduler(timeline, caller, edition) {}

    /// Null if no object was ever on that clock.
    ObjectList* FindList(Clock clock) {
        const std::uint32_t slot = Timeline::SlotOf(clock);
        return slot < byClock.size() && byClock[slot].first == clock ? &byClock[slot].second : nullptr;
    }

    [[nodiscard]] bool MayHaveWork() const { return !active.IsEmpty() || scheduler.HasEverHadJobs(); }

    Scheduler scheduler;
    /// The active objects: all of them, and by the slot of their clock.
    ObjectList active;
    std::vector<std::pair<Clock, ObjectList>> byClock;
};

struct StackedScene {
    const SceneType* type = nullptr;
    NodeId id = 0;
    Params params{};
    /// Made on first use.
    std::unique_ptr<SceneMembers> members{};
    /// Each InputBlock shares this, so input is blocked while it has other owners.
    std::shared_ptr<const NodeId> blocks{};
    std::unique_ptr<Scene> scene{};
};

}  // namespace tactus::detail
