#pragma once

#include <cstdint>
#include <vector>

#include <tactus/engine/nodes.hpp>
#include <tactus/input/input_log.hpp>

namespace tactus::detail {

/// Sees to it that a node reads each event once, as it changes clock, becomes inactive and active again, and ends.
/// An inactive object keeps its place in its own record, so that a large pool of them costs the log nothing.
class NodeInput {
public:
    NodeInput(InputLog& log, const Timeline& timeline) : log(log), timeline(timeline) {}

    /// With `countsAsRead`, what an inactive object reads is not kept for it.
    [[nodiscard]] InputReader ReaderFor(const GameNode& node, int player, bool countsAsRead);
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

    /// These tell how far a step or Update has got through its objects, and so which have seen its events.
    void BeginWalk() { walkedBatch = log.BatchNumber(); }
    void WalkTo(const GameObject* object) { visited = object; }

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

    InputLog& log;
    const Timeline& timeline;
    std::size_t idleCount = 0;
    std::uint64_t walkedBatch = 0;
    /// Null once the walk is over.
    const GameObject* visited = nullptr;
};

}  // namespace tactus::detail
