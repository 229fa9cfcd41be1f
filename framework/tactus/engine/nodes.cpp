#include <algorithm>
#include <tuple>

#include <tactus/engine/nodes.hpp>

namespace tactus::detail {

void ObjectList::Add(Key key, GameObject& object) {
    // A list that is never walked must not fill with gaps.
    if (2 * gaps > objects.size()) Tidy();
    if (keys.empty() || keys.back() < key) {
        keys.push_back(key);
        objects.push_back(&object);
        if (!runs.empty()) ExtendRuns(keys.size() - 1);
        return;
    }
    const auto place = std::lower_bound(keys.begin(), keys.end(), key);
    if (!(key < *place)) {
        // After a restore, an id may stand for an object of another class.
        if (std::exchange(place->kind, key.kind) != key.kind) runs.clear();
        objects[static_cast<std::size_t>(place - keys.begin())] = &object;
        --gaps;
    } else {
        arrivals.emplace_back(key, &object);
    }
}

void ObjectList::Remove(Key key) {
    // A walk begins with Tidy, so none is under way if anything has arrived.
    if (!arrivals.empty()) Tidy();
    objects[static_cast<std::size_t>(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin())] = nullptr;
    ++gaps;
}

void ObjectList::Rearrange() {
    if (4 * gaps > objects.size()) {
        std::size_t kept = 0;
        for (std::size_t index = 0; index < objects.size(); ++index) {
            keys[kept] = keys[index];
            objects[kept] = objects[index];
            if (objects[kept] != nullptr) ++kept;
        }
        keys.resize(kept);
        objects.resize(kept);
        gaps = 0;
        runs.clear();
    }
    if (!arrivals.empty()) Merge();
    for (std::size_t place = runs.empty() ? 0 : keys.size(); place < keys.size(); ++place) ExtendRuns(place);
}

void ObjectList::ExtendRuns(std::size_t place) {
    if (runs.empty() || runs.back().kind != keys[place].kind) runs.push_back({keys[place].kind});
    runs.back().end = static_cast<std::uint32_t>(place + 1);
}

// From the back, which needs no other room.
void ObjectList::Merge() {
    runs.clear();
    std::ranges::sort(arrivals, [](const auto& left, const auto& right) { return left.first < right.first; });
    std::size_t from = keys.size();
    keys.resize(from + arrivals.size());
    objects.resize(keys.size());
    for (std::size_t to = keys.size() - 1; !arrivals.empty(); --to) {
        if (from > 0 && arrivals.back().first < keys[from - 1]) {
            keys[to] = keys[--from];
            objects[to] = objects[from];
        } else {
            std::tie(keys[to], objects[to]) = arrivals.back();
            arrivals.pop_back();
        }
    }
}

namespace {

std::uint64_t& ReadCount(const GameObject& object, Clock clock) {
    return clock == inUpdate ? ObjectOf(object).readInUpdate : ObjectOf(object).readInSteps;
}

template <class Visit>
void ForEachIdle(const ObjectTable& objects, Visit visit) {
    for (const auto& [id, object] : objects.entries) {
        if (object != nullptr && ObjectOf(*object).idle) visit(*object);
    }
}

}  // namespace

void NodeInput::NoteRead(const GameNode& node) {
    const NodeRecord& record = NodeOf(node);
    if (!log.HasBatch() || !record.IsObject()) return;
    const auto& object = static_cast<const GameObject&>(node);
    const Clock clock = log.HasBatchOf(inUpdate) ? inUpdate : record.clock;
    std::uint64_t& read = ReadCount(object, clock);
    if (ObjectOf(object).idle && log.HasBatchOf(clock) && read == log.BatchStart(record.home->id, record.id).lasting)
        read = log.End().lasting;
}

void NodeInput::FollowClock(const GameNode& node, Clock before, bool runsInThisStep) {
    if (!log.KeepsPlaces()) return;
    const PlaceKey old = KeyOf(node, before);
    const InputPlace place = timeline.Has(before) ? log.PlaceOf(old) : log.End();
    log.ForgetPlace(old);
    if (runsInThisStep) return log.SetBatchStart(KeyOf(node, node.GetClock()), place);
    log.SetPlace(KeyOf(node, node.GetClock()), place);
}

bool NodeInput::IsReading(const GameObject& object) {
    const ObjectRecord& record = ObjectOf(object);
    return record.started && !record.startingOrStopping && !record.idle && !record.destroyed;
}

bool NodeInput::AwaitsItsTurn(const GameObject& object, Clock clock) const {
    if (ObjectOf(object).listedClock == Clock{} || HomeOf(object).covered || !log.HasBatchOf(clock)) return false;
    if (walkedBatch != log.BatchNumber()) return true;
    const auto turnOf = [](const GameObject& one) { return std::pair{ObjectOf(one).listedOrder, one.Id()}; };
    return visited != nullptr && turnOf(*visited) < turnOf(object);
}

std::uint64_t NodeInput::CountRead(const GameObject& object, Clock clock) const {
    return (clock == inUpdate || timeline.Has(clock) ? log.PlaceOf(KeyOf(object, clock)) : log.End()).lasting;
}

void NodeInput::SetIdle(ObjectRecord& object, bool idle) {
    if (std::exchange(object.idle, idle) == idle) return;
    idleCount = idle ? idleCount + 1 : idleCount - 1;
    if (idle) return log.HoldBack(std::min(object.readInSteps, object.readInUpdate));
    log.EndHoldBack();
}

void NodeInput::FollowActivity(const GameObject& object) {
    ObjectRecord& record = ObjectOf(object);
    if (record.active) HideEarlierKeys(object);
    if (!log.KeepsPlaces() || (!record.idle && !IsReading(object))) return;
    for (const Clock clock : {object.GetClock(), inUpdate}) {
        const PlaceKey key = KeyOf(object, clock);
        std::uint64_t& read = ReadCount(object, clock);
        if (!record.active) {
            const bool missesBatch = AwaitsItsTurn(object, clock == inUpdate ? inUpdate : record.listedClock);
            read = missesBatch ? log.BatchStart(key.scene, key.node).lasting : CountRead(object, clock);
            log.ForgetPlace(key);
        } else if (clock == inUpdate || timeline.Has(clock)) {
            log.SetPlace(key, {log.PlaceOf(key).passing, log.KeptFrom(read)});
        }
    }
    SetIdle(record, !record.active);
}

void NodeInput::Forget(const GameObject& object) {
    SetIdle(ObjectOf(object), false);
    for (const Clock clock : {object.GetClock(), inUpdate}) log.ForgetPlace(KeyOf(object, clock));
}

void NodeInput::AdoptRestored(const GameObject& object) {
    ObjectOf(object).idle = !object.IsActive() && log.KeepsPlaces();
    if (ObjectOf(object).idle) ++idleCount;
}

void NodeInput::Save(const ObjectTable* objects, bool ofUpdate, std::vector<StoredPlace>& stored) const {
    stored.clear();
    log.Save(stored, ofUpdate);
    if (idleCount == 0 || log.End().lasting == 0) return;
    ForEachIdle(*objects, [&](const GameObject& object) {
        const Clock clock = ofUpdate ? inUpdate : object.GetClock();
        const std::uint64_t read = log.KeptFrom(ReadCount(object, clock));
        if (read != log.KeptFrom(CountRead(object, clock)))
            stored.push_back({KeyOf(object, clock), log.End().passing, read});
    });
}

void NodeInput::Load(const ObjectTable* objects, const std::vector<StoredPlace>& stored) {
    const auto findIdle = [&](NodeId node) {
        const GameObject* const object =
            (node & objectBit) != 0 && idleCount > 0 ? objects->Find(node & ~objectBit) : nullptr;
        return object != nullptr && ObjectOf(*object).idle ? object : nullptr;
    };
    for (const StoredPlace& place : stored) {
        log.ExpectEventsFrom({place.passing, place.lasting});
        if (findIdle(place.node) != nullptr) continue;
        if (place.clock != inUpdate && !timeline.Has(place.clock))
            throw FormatError("its input does not fit its clocks");
        log.Load(place);
    }
    if (idleCount == 0) return;
    // An inactive object with no stored place is where its scene and its clock are.
    ForEachIdle(*objects, [&](const GameObject& object) {
        for (const Clock clock : {object.GetClock(), inUpdate}) ReadCount(object, clock) = CountRead(object, clock);
    });
    for (const StoredPlace& place : stored) {
        if (const GameObject* const object = findIdle(place.node)) ReadCount(*object, place.clock) = place.lasting;
    }
    ForEachIdle(*objects, [&](const GameObject& object) {
        log.HoldBack(std::min(ObjectOf(object).readInSteps, ObjectOf(object).readInUpdate));
    });
}

}  // namespace tactus::detail
