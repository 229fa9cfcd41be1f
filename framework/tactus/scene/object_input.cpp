#include <utility>

#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation.hpp>

// The part of ObjectStore that keeps the place in the input of inactive objects. That place is in the object, so that
// a pool of them costs the log nothing.

namespace tactus::detail {

bool ObjectStore::ReadsWithItsClock(const GameObject& object) const {
    return object.started && &object != starting && !object.idle && !object.destroyed;
}

bool ObjectStore::AwaitsItsTurn(const GameObject& object, Clock clock) const {
    if (object.listedClock == Clock{} || object.home->scene.get() != simulation.stack.Top()) return false;
    if (!simulation.input.HasBatchOf(clock)) return false;
    if (walkedBatch != simulation.input.BatchNumber()) return true;
    return visited != nullptr &&
           std::pair{visited->listedOrder, visited->Id()} < std::pair{object.listedOrder, object.Id()};
}

std::uint64_t ObjectStore::CountRead(const GameObject& object, Clock clock) const {
    const InputLog& input = simulation.input;
    if (clock != inUpdate && !simulation.timeline.Has(clock)) return input.End().lasting;
    return input.PlaceOf({clock, object.home->id, object.nodeId}).lasting;
}

void ObjectStore::SetIdle(GameObject& object, bool idle) {
    if (std::exchange(object.idle, idle) == idle) return;
    idleCount = idle ? idleCount + 1 : idleCount - 1;
    if (idle) return simulation.input.HoldBack(std::min(object.readInSteps, object.readInUpdate));
    simulation.input.EndHoldBack();
}

void ObjectStore::FollowActivity(GameObject& object) {
    InputLog& input = simulation.input;
    if (!input.KeepsPlaces() || (!object.idle && !ReadsWithItsClock(object))) return;
    for (const Clock clock : {object.ownClock, inUpdate}) {
        std::uint64_t& read = clock == inUpdate ? object.readInUpdate : object.readInSteps;
        const PlaceKey key{clock, object.home->id, object.nodeId};
        if (!object.active) {
            const bool missesBatch = AwaitsItsTurn(object, clock == inUpdate ? inUpdate : object.listedClock);
            read = missesBatch ? input.BatchStart(key.scene, key.node).lasting : CountRead(object, clock);
            input.ForgetPlace(key);
        } else if (clock == inUpdate || simulation.timeline.Has(clock)) {
            input.SetPlace(key, {input.PlaceOf(key).passing, input.KeptFrom(read)});
        }
    }
    SetIdle(object, !object.active);
}

void ObjectStore::NoteReading(GameObject& object) {
    if (!object.idle) return;
    const InputLog& input = simulation.input;
    std::uint64_t& read = input.HasBatchOf(inUpdate) ? object.readInUpdate : object.readInSteps;
    const bool isItsOwn = input.HasBatchOf(inUpdate) || input.HasBatchOf(object.ownClock);
    if (isItsOwn && read == input.BatchStart(object.home->id, object.nodeId).lasting) read = input.End().lasting;
}

void ObjectStore::SavePlaces(std::vector<StoredPlace>& stored, bool ofUpdate) const {
    const InputLog& input = simulation.input;
    if (idleCount == 0 || input.End().lasting == 0) return;
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr || !object->idle) continue;
        const Clock clock = ofUpdate ? inUpdate : object->ownClock;
        const std::uint64_t read = input.KeptFrom(ofUpdate ? object->readInUpdate : object->readInSteps);
        if (read != input.KeptFrom(CountRead(*object, clock)))
            stored.push_back({{clock, object->home->id, object->nodeId}, input.End().passing, read});
    }
}

void ObjectStore::LoadPlaces(const std::vector<StoredPlace>& stored) {
    InputLog& input = simulation.input;
    const auto findIdle = [&](NodeId node) -> GameObject* {
        if ((node & objectBit) == 0 || idleCount == 0) return nullptr;
        const std::size_t index = table->IndexOf(node & ~objectBit);
        GameObject* const object = index < table->entries.size() ? table->entries[index].object : nullptr;
        return object != nullptr && object->idle ? object : nullptr;
    };
    for (const StoredPlace& place : stored) {
        if (findIdle(place.node) != nullptr) continue;
        if (place.clock != inUpdate && !simulation.timeline.Has(place.clock))
            throw FormatError("its input does not fit its clocks");
        input.Load(place);
    }
    if (idleCount == 0) return;
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr || !object->idle) continue;
        object->readInSteps = CountRead(*object, object->ownClock);
        object->readInUpdate = CountRead(*object, inUpdate);
    }
    for (const StoredPlace& place : stored) {
        input.ExpectEventsFrom({place.passing, place.lasting});
        if (GameObject* const object = findIdle(place.node))
            (place.clock == inUpdate ? object->readInUpdate : object->readInSteps) = place.lasting;
    }
    for (const auto& [id, object] : Entries()) {
        if (object != nullptr && object->idle) input.HoldBack(std::min(object->readInSteps, object->readInUpdate));
    }
}

}  // namespace tactus::detail
