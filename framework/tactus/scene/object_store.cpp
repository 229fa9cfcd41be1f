#include <fmt/core.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus::detail {
namespace {

GameObject* FindObject(const ObjectTable& table, std::uint64_t id) {
    const std::size_t index = table.IndexOf(id);
    return index < table.entries.size() ? table.entries[index].object : nullptr;
}

}  // namespace

ObjectStore::ObjectStore(Simulation& simulation) : simulation(simulation) {}
ObjectStore::~ObjectStore() = default;

const std::shared_ptr<ObjectTable>& ObjectStore::Table() {
    if (!table) table = std::make_shared<ObjectTable>();
    return table;
}

std::span<const ObjectTable::Entry> ObjectStore::Entries() const {
    return table ? std::span{table->entries} : std::span<ObjectTable::Entry>{};
}

std::uint32_t ObjectStore::KindOf(const GameObject& object) {
    const std::type_info& type = typeid(object);
    // Comparing addresses at worst lists a class twice.
    const auto known = std::ranges::find(kinds, &type, &Kind::type);
    if (known != kinds.end()) return static_cast<std::uint32_t>(known - kinds.begin());
    SchemaBuilder unused;
    Declaration declaration = FieldVisitor::DescribeFields(unused, object);
    const ObjectType* registered = simulation.game.FindObject(type);
    const std::string& key = registered != nullptr ? registered->key : declaration.className;
    kinds.push_back({&type, key, Digest(key), registered != nullptr, registered != nullptr && registered->hasAwake,
                     std::move(declaration.omission)});
    return static_cast<std::uint32_t>(kinds.size() - 1);
}

std::string ObjectStore::NameOf(NodeId node) const {
    if ((node & objectBit) == 0) return {};
    const GameObject* const object = FindObject(*table, node & ~objectBit);
    return object != nullptr ? NameOf(*object) : fmt::format("object {}", node & ~objectBit);
}

std::string ObjectStore::NameOf(const GameObject& object) const {
    return fmt::format("object {} ({})", object.Id(), Printable(kinds[object.kind].key));
}

GameObject& ObjectStore::Join(std::unique_ptr<GameObject> object, std::uint64_t id, StackedScene& scene) {
    object->kind = KindOf(*object);
    object->Join(simulation, scene, id | objectBit);
    simulation.MembersOf(scene);
    Table()->entries.push_back({id, object.get()});
    return *object.release();
}

void ObjectStore::Call(GameObject& object, const char* name, void (GameNode::*callback)()) {
    const char* const outer = std::exchange(simulation.callback, name);
    const NodeId outerNode = std::exchange(simulation.caller.node, object.nodeId);
    try {
        (object.*callback)();
    } catch (...) {
        simulation.Blame(NameOf(object));
        throw;
    }
    simulation.callback = outer;
    simulation.caller.node = outerNode;
}

std::uint64_t ObjectStore::Spawn(std::unique_ptr<GameObject> object, StackedScene& scene) {
    if (Entries().size() - gaps >= limits::objects) {
        throw Error(fmt::format("a simulation can have at most {} objects", limits::objects));
    }
    const std::uint64_t id = simulation.gate.restoring ? 0 : made + 1;
    simulation.ChangeNodes([&] {
        GameObject& joined = Join(std::move(object), ++made, scene);
        Touch();
        toStart.push_back(id);
        Call(joined, "Awake", &GameNode::Awake);
    });
    return id;
}

void ObjectStore::Remove(GameObject& object) {
    object.destroyed = true;
    SetIdle(object, false);
    for (const Clock clock : {object.ownClock, inUpdate})
        simulation.input.ForgetPlace({clock, object.home->id, object.nodeId});
    Unlist(object);
    table->entries[table->IndexOf(object.Id())].object = nullptr;
    ++gaps;
    Touch();
    toDelete.emplace_back(&object);
    object.jobs.CancelAll();
}

void ObjectStore::Destroy(GameObject& object) {
    if (!object.destroyed) simulation.ChangeNodes([&] { Remove(object); });
}

void ObjectStore::NoteChange(GameObject& object) {
    if (object.destroyed) return;
    simulation.ChangeNodes([&] {
        Touch();
        if (!object.active) Unlist(object);
        if (!std::exchange(object.changed, true)) toList.push_back(object.Id());
    });
}

void ObjectStore::Unlist(GameObject& object) {
    if (object.listedClock == Clock{}) return;
    SceneMembers& members = *object.home->members;
    for (ObjectList* list : {&members.active, members.FindList(std::exchange(object.listedClock, {}))}) {
        if (list != nullptr) list->Remove({object.listedOrder, object.Id()});
    }
}

void ObjectStore::List(GameObject& object) {
    SceneMembers& members = *object.home->members;
    const Clock clock = object.listedClock = object.ownClock;
    object.listedOrder = object.executionOrder;
    members.active.Add({object.listedOrder, object.Id()}, object);
    // An object whose clock has ended is still updated and drawn.
    if (members.FindList(clock) == nullptr && simulation.timeline.Has(clock)) {
        const std::uint32_t slot = Timeline::SlotOf(clock);
        if (slot >= members.byClock.size()) members.byClock.resize(slot + 1);
        members.byClock[slot] = {clock, {}};
    }
    if (ObjectList* list = members.FindList(clock)) list->Add({object.listedOrder, object.Id()}, object);
}

void ObjectStore::Relist() {
    for (const std::uint64_t id : toList) {
        GameObject* const object = FindObject(*table, id);
        if (object != nullptr) Unlist(*object);
    }
    for (const std::uint64_t id : toList) {
        GameObject* const object = FindObject(*table, id);
        if (object == nullptr) continue;
        object->changed = false;
        if (object->active) List(*object);
    }
    toList.clear();
}

void ObjectStore::Delete(std::unique_ptr<GameObject> object) {
    const NodeId id = object->nodeId;
    object->jobs.CancelAll();
    object.reset();
    simulation.EndOwner(id);
}

void ObjectStore::Compact() {
    if (2 * gaps <= Entries().size()) return;
    std::erase_if(table->entries, [](const ObjectTable::Entry& entry) { return entry.object == nullptr; });
    ++table->epoch;
    gaps = 0;
}

void ObjectStore::Commit() {
    if (!table) return;
    // Both lists may grow as they are walked.
    std::size_t stopped = 0;
    for (std::size_t started = 0; stopped < toDelete.size() || started < toStart.size();) {
        if (stopped < toDelete.size()) {
            GameObject& object = *toDelete[stopped];
            stopping = &object;
            if (std::exchange(object.started, false)) Call(object, "Stop", &GameNode::Stop);
            stopping = nullptr;
            Delete(std::move(toDelete[stopped++]));
            continue;
        }
        if (started == limits::objects)
            throw Error("objects keep spawning one another in Start or Stop, with no step between");
        GameObject* const object = FindObject(*table, toStart[started++]);
        if (object == nullptr || simulation.stack.HasQuit()) continue;
        Touch();
        object->started = true;
        object->inputHorizon = simulation.input.Horizon();
        if (!std::exchange(object->changed, true)) toList.push_back(object->Id());
        starting = object;
        Call(*object, "Start", &GameNode::Start);
        starting = nullptr;
        if (!object->active) FollowActivity(*object);
    }
    toDelete.clear();
    toStart.clear();
    Relist();
    Compact();
}

template <class Visit>
void ObjectStore::ForEachListed(const ObjectList& list, Visit visit) {
    NodeId& caller = simulation.caller.node;
    constexpr std::ptrdiff_t lookAhead = 16;
    const std::span objects{list.Objects()};
    walkedBatch = simulation.input.BatchNumber();
    for (auto place = objects.begin(); place != objects.end(); ++place) {
        if (objects.end() - place > lookAhead && place[lookAhead] != nullptr) {
            Prefetch(place[lookAhead]);
            Prefetch(&place[lookAhead]->transform);
            PrefetchDerived(place[lookAhead]);
        }
        GameObject* const object = *place;
        if (object == nullptr) continue;
        caller = object->nodeId;
        visited = object;
        try {
            visit(*object);
        } catch (...) {
            simulation.Blame(NameOf(*object));
            throw;
        }
    }
    visited = nullptr;
}

void ObjectStore::RunStep(SceneMembers& members, Clock clock) {
    if (ObjectList* list = members.FindList(clock)) {
        simulation.callback = "FixedUpdate";
        list->Tidy();
        ForEachListed(*list, [](GameNode& node) { node.FixedUpdate(); });
    }
}

void ObjectStore::RunUpdate(SceneMembers& members) {
    members.active.Tidy();
    ForEachListed(members.active, [](GameNode& node) { node.Update(); });
}

void ObjectStore::Render(const StackedScene& scene, Canvas& canvas) {
    drawn.clear();
    if (scene.members) {
        scene.members->active.Tidy();
        std::ranges::remove_copy(scene.members->active.Objects(), std::back_inserter(drawn), nullptr);
    }
    const auto depth = [](const GameObject* object) { return std::pair{object->drawOrder, object->nodeId}; };
    if (!std::ranges::is_sorted(drawn, {}, depth)) std::ranges::sort(drawn, {}, depth);
    const auto above =
        std::ranges::partition_point(drawn, [](const GameObject* object) { return object->drawOrder < 0; });
    const auto render = [&](const GameNode* node) { node->Render(canvas); };
    std::for_each(drawn.begin(), above, render);
    render(scene.scene.get());
    std::for_each(above, drawn.end(), render);
}

void ObjectStore::SetCovered(const StackedScene& scene, bool covered) {
    Touch();
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr || object->home != &scene) continue;
        simulation.timeline.SetCovered(object->nodeId, covered);
        // Like its scene, it sees no edge from while it was covered.
        if (!covered) object->inputHorizon = simulation.input.Horizon();
    }
}

void ObjectStore::StopAll(const StackedScene& scene) {
    Touch();
    // By index, because Stop may spawn.
    for (std::size_t index = 0; index < Entries().size(); ++index) {
        GameObject* const object = Entries()[index].object;
        if (object == nullptr || object->home != &scene) continue;
        if (std::exchange(object->started, false)) Call(*object, "Stop", &GameNode::Stop);
        object->jobs.CancelAll();
    }
    // Those that the scene's Stop spawned never start.
    std::erase_if(toStart, [&](std::uint64_t id) {
        const GameObject* const object = FindObject(*table, id);
        return object == nullptr || object->home == &scene;
    });
    Commit();
}

void ObjectStore::DeleteAll(const StackedScene& scene) {
    // Until none is left, because a destructor may spawn or destroy.
    do {
        for (std::size_t index = 0; index < toDelete.size(); ++index) {  // NOLINT(modernize-loop-convert)
            if (toDelete[index]) Delete(std::move(toDelete[index]));
        }
        toDelete.clear();
        for (std::size_t index = Entries().size(); index > 0; --index) {
            GameObject* const object = Entries()[index - 1].object;
            if (object != nullptr && object->home == &scene) Remove(*object);
        }
    } while (!toDelete.empty());
    Compact();
}

std::vector<std::string> ObjectStore::Undeclared() const {
    std::vector<std::string> sentences;
    for (const Kind& kind : kinds) {
        if (!kind.omission.empty())
            sentences.push_back("an object: " + kind.omission + ", so nothing of that class was checked");
    }
    return sentences;
}

}  // namespace tactus::detail
