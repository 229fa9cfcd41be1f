#include <algorithm>
#include <iterator>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/intrinsics.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/object_store.hpp>

namespace tactus::detail {

const std::shared_ptr<ObjectTable>& ObjectStore::Table() {
    if (!table) table = std::make_shared<ObjectTable>();
    return table;
}

std::span<const ObjectTable::Entry> ObjectStore::Entries() const {
    return table ? std::span{table->entries} : std::span<ObjectTable::Entry>{};
}

std::uint32_t ObjectStore::FindKind(const OwnedObject& owned) {
    const GameObject& object = *owned;
    const std::type_info& type = typeid(object);
    // One class can have two type_infos in two libraries, which at worst lists it twice.
    const auto known = std::ranges::find_if(
        kinds, [&](const Kind& kind) { return kind.type == &type && kind.deleter.pool == owned.get_deleter().pool; });
    if (known != kinds.end()) return static_cast<std::uint32_t>(known - kinds.begin());
    SchemaBuilder unused;
    Declaration declaration = FieldVisitor::DescribeFields(unused, object);
    const ObjectType* added = game.FindObject(type);
    const std::string& key = added != nullptr ? added->key : declaration.className;
    const MemoryLayout& layout = owned.get_deleter().ofClass->layoutOf(WholeOf(object));
    ObjectPools pools;
    const OwnedObject sample = added != nullptr && !layout.builtFields.empty() ? added->make(pools) : nullptr;
    kinds.push_back({&type, owned.get_deleter(), key, Digest(key), added != nullptr,
                     added != nullptr && added->hasAwake, std::move(declaration.omission), &layout});
    if (sample) kinds.back().constants = layout.ConstantsOf(WholeOf(*sample));
    return static_cast<std::uint32_t>(kinds.size() - 1);
}

std::string ObjectStore::NameOf(NodeId node) const {
    if ((node & objectBit) == 0) return {};
    const GameObject* const object = table->Find(node & ~objectBit);
    return object != nullptr ? NameOf(*object) : fmt::format("object {}", node & ~objectBit);
}

std::string ObjectStore::NameOf(const GameObject& object) const {
    return fmt::format("object {} ({})", object.Id(), Printable(KindOf(object).key));
}

GameObject& ObjectStore::Join(OwnedObject object, std::uint64_t id, StackedScene& scene) {
    ObjectOf(*object).kind = FindKind(object);
    NodeOf(*object).home = &scene;
    NodeOf(*object).id = id | objectBit;
    scene.Members(clocks);
    Table()->entries.push_back({id, object.get()});
    return *object.release();
}

void ObjectStore::Call(GameObject& object, const char* name, void (GameNode::*callback)()) {
    const char* const outerName = calls.NameCallback(name);
    const NodeId outerNode = std::exchange(calls.Caller().node, NodeOf(object).id);
    try {
        (object.*callback)();
    } catch (...) {
        calls.Blame(NameOf(object));
        throw;
    }
    calls.NameCallback(outerName);
    calls.Caller().node = outerNode;
}

void ObjectStore::ExpectRoom() const {
    if (Entries().size() - gaps >= limits::objects) {
        throw Error(fmt::format("a simulation can have at most {} objects", limits::objects));
    }
}

std::uint64_t ObjectStore::Spawn(OwnedObject object, StackedScene& scene) {
    const std::uint64_t id = ++made;
    GameObject& joined = Join(std::move(object), id, scene);
    SetFindable(joined, Entries().size() - 1, joined.IsActive());
    Touch();
    toStart.push_back(id);
    const MemoryLayout& layout = *KindOf(joined).layout;
    const auto* const misbuilt = layout.FindOtherConstants(WholeOf(joined), KindOf(joined).constants);
    Call(joined, "Awake", NodeAccess::awake);
    ObjectOf(joined).watch = watch.Watch(layout, WholeOf(joined), misbuilt);
    return id;
}

void ObjectStore::Destroy(GameObject& object) {
    ObjectOf(object).destroyed = true;
    input.Forget(object);
    Unlist(object);
    const std::size_t place = table->IndexOf(object.Id());
    SetFindable(object, place, false);
    table->entries[place].object = nullptr;
    ++gaps;
    Touch();
    toDelete.push_back(Own(object));
    NodeOf(object).jobs.CancelAll();
}

void ObjectStore::NoteChange(GameObject& object) {
    Touch();
    if (!object.IsActive()) Unlist(object);
    if (!std::exchange(ObjectOf(object).changed, true)) toList.push_back(object.Id());
}

void ObjectStore::NoteActivity(GameObject& object) {
    SetFindable(object, table->IndexOf(object.Id()), object.IsActive());
    input.FollowActivity(object);
}

void ObjectStore::SetFindable(const GameObject& object, std::size_t place, bool isFindable) {
    const NodeHome* const scene = NodeOf(object).home;
    const std::uint32_t kind = ObjectOf(object).kind;
    auto group =
        std::ranges::find_if(table->groups, [&](const auto& one) { return one.scene == scene && one.kind == kind; });
    if (group == table->groups.end()) group = table->groups.insert(group, {scene, kind});
    if (isFindable) {
        group->places.Insert(place);
    } else {
        group->places.Erase(place);
    }
}

void ObjectStore::Regroup() {
    if (!table) return;
    for (ObjectTable::Group& group : table->groups) group.places.Clear();
    for (std::size_t place = 0; place < Entries().size(); ++place) {
        const GameObject& object = *Entries()[place].object;
        if (object.IsActive()) SetFindable(object, place, true);
    }
}

void ObjectStore::Unlist(GameObject& object) {
    ObjectRecord& record = ObjectOf(object);
    if (record.listedClock == Clock{}) return;
    SceneMembers& members = *HomeOf(object).members;
    for (ObjectList* list : {&members.active, members.FindList(std::exchange(record.listedClock, {}))}) {
        if (list != nullptr) list->Remove(ObjectList::KeyOf(object));
    }
}

void ObjectStore::List(GameObject& object) {
    ObjectRecord& record = ObjectOf(object);
    SceneMembers& members = *HomeOf(object).members;
    const Clock clock = record.listedClock = object.GetClock();
    record.listedOrder = record.executionOrder;
    members.active.Add(ObjectList::KeyOf(object), object);
    // An object whose clock has ended is still updated and drawn.
    if (members.FindList(clock) == nullptr && clocks.GetTimeline().Has(clock)) {
        const std::uint32_t slot = Timeline::SlotOf(clock);
        if (slot >= members.byClock.size()) members.byClock.resize(slot + 1);
        members.byClock[slot] = {clock, {}};
    }
    if (ObjectList* list = members.FindList(clock)) list->Add(ObjectList::KeyOf(object), object);
}

void ObjectStore::Relist() {
    for (const std::uint64_t id : toList) {
        if (GameObject* const object = table->Find(id)) Unlist(*object);
    }
    for (const std::uint64_t id : toList) {
        GameObject* const object = table->Find(id);
        if (object == nullptr) continue;
        ObjectOf(*object).changed = false;
        if (object->IsActive()) List(*object);
    }
    toList.clear();
}

void ObjectStore::Delete(OwnedObject object) {
    const NodeId id = NodeOf(*object).id;
    NodeOf(*object).jobs.CancelAll();
    object.reset();
    clocks.EndOwner(id);
}

void ObjectStore::Compact() {
    if (2 * gaps <= Entries().size()) return;
    std::erase_if(table->entries, [](const ObjectTable::Entry& entry) { return entry.object == nullptr; });
    ++table->epoch;
    gaps = 0;
    Regroup();
}

void ObjectStore::Start(GameObject& object) {
    ObjectRecord& record = ObjectOf(object);
    input.HideEarlierKeys(object);
    NoteChange(object);
    record.started = record.startingOrStopping = true;
    Call(object, "Start", NodeAccess::start);
    record.startingOrStopping = false;
    if (!record.active) input.FollowActivity(object);
}

void ObjectStore::Stop(GameObject& object) {
    ObjectRecord& record = ObjectOf(object);
    if (!std::exchange(record.started, false)) return;
    record.startingOrStopping = true;
    Call(object, "Stop", NodeAccess::stop);
    record.startingOrStopping = false;
}

void ObjectStore::Commit() {
    if (!table) return;
    // Both lists may grow as they are walked.
    std::size_t stopped = 0;
    for (std::size_t started = 0; stopped < toDelete.size() || started < toStart.size();) {
        if (stopped < toDelete.size()) {
            Stop(*toDelete[stopped]);
            if (onEnd) onEnd(*toDelete[stopped]);
            Delete(std::move(toDelete[stopped++]));
            continue;
        }
        if (started == limits::objects)
            throw Error("objects keep spawning one another in Start or Stop, with no step between");
        GameObject* const object = table->Find(toStart[started++]);
        if (object != nullptr && !quit) Start(*object);
    }
    toDelete.clear();
    toStart.clear();
    Relist();
    Compact();
}

void ObjectStore::RunListed(ObjectList& list, ObjectLoop ObjectClass::* which) {
    list.Tidy();
    const GameObject*& visited = input.BeginWalk();
    GameObject* const* const objects = list.Objects().data();
    try {
        for (std::uint32_t first = 0; const auto [kind, end] : list.Runs()) {
            if (const ObjectLoop loop = kinds[kind].deleter.ofClass->*which)
                loop({objects + first, objects + end}, calls.Caller().node, visited);
            first = end;
        }
    } catch (...) {
        calls.Blame(NameOf(*visited));
        throw;
    }
    visited = nullptr;
}

void ObjectStore::RunStep(SceneMembers& members, Clock clock) {
    if (ObjectList* list = members.FindList(clock)) {
        calls.NameCallback("FixedUpdate");
        RunListed(*list, &ObjectClass::step);
    }
}

void ObjectStore::RunUpdate(SceneMembers& members) { RunListed(members.active, &ObjectClass::update); }

void ObjectStore::VisitInDrawOrder(const StackedScene& scene, const std::function<void(const GameNode&)>& visit) {
    drawn.clear();
    if (scene.members) {
        scene.members->active.Tidy();
        std::ranges::remove_copy(scene.members->active.Objects(), std::back_inserter(drawn), nullptr);
    }
    const auto depth = [](const GameObject* object) { return std::pair{object->GetDrawOrder(), object->Id()}; };
    if (!std::ranges::is_sorted(drawn, {}, depth)) std::ranges::sort(drawn, {}, depth);
    auto next = drawn.begin();
    for (; next != drawn.end() && (*next)->GetDrawOrder() < 0; ++next) visit(**next);
    visit(*scene.scene);
    for (; next != drawn.end(); ++next) visit(**next);
}

void ObjectStore::SetCovered(const StackedScene& scene, bool covered) {
    Touch();
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr || NodeOf(*object).home != &scene) continue;
        clocks.GetTimeline().SetCovered(NodeOf(*object).id, covered);
        if (!covered) input.HideEarlierKeys(*object);
    }
}

void ObjectStore::StopAll(const StackedScene& scene) {
    Touch();
    // By index, because Stop may spawn.
    for (std::size_t index = 0; index < Entries().size(); ++index) {
        GameObject* const object = Entries()[index].object;
        if (object == nullptr || NodeOf(*object).home != &scene) continue;
        Stop(*object);
        NodeOf(*object).jobs.CancelAll();
    }
    // Objects that a Stop has spawned into the ending scene never start.
    std::erase_if(toStart, [&](std::uint64_t id) {
        const GameObject* const object = table->Find(id);
        return object == nullptr || NodeOf(*object).home == &scene;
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
            if (object != nullptr && NodeOf(*object).home == &scene) Destroy(*object);
        }
    } while (!toDelete.empty());
    if (!table) return;
    std::erase_if(table->groups, [&](const ObjectTable::Group& group) { return group.scene == &scene; });
    Compact();
    table->pools.Shrink();
}

void ObjectStore::Restart() {
    toStart.clear();
    toList.clear();
    made = 0;
    Touch();
}

// Saving and restoring.

void ObjectStore::Save(ObjectsState& state) const {
    state.made = made;
    state.objects.clear();
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr) continue;
        const NodeRecord& node = NodeOf(*object);
        const ObjectRecord& record = ObjectOf(*object);
        state.objects.push_back({id, KindOf(*object).digest, node.home->id, node.clock, record.inputHorizon,
                                 record.executionOrder, record.drawOrder, record.active});
    }
}

void ObjectStore::PackFields(StatePacker& packer) const {
    const auto objectOf = [](const auto& entry) { return entry.object; };
    VisitPrefetching(Entries(), objectOf, [&](const auto& entry) {
        if (entry.object == nullptr) return;
        // A hash needs no key, and the way to that leads through memory that a step leaves cold.
        const std::string_view key = packer.WantsEverything() ? KindOf(*entry.object).key : std::string_view{};
        packer.AddFields("object", key, entry.id, *entry.object);
    });
}

std::vector<std::string> ObjectStore::Keys() const {
    std::vector<std::string> keys(game.objects.size());
    std::ranges::transform(game.objects, keys.begin(), &ObjectType::key);
    for (const Kind& kind : kinds) {
        if (std::ranges::count(keys, kind.key) == 0) keys.push_back(kind.key);
    }
    return keys;
}

OwnedObject ObjectStore::MakeSample(std::string_view key, ObjectPools& pools) const {
    const auto added = std::ranges::find(game.objects, key, &ObjectType::key);
    return added != game.objects.end() ? added->make(pools) : nullptr;
}

std::string ObjectStore::Blocker() const {
    if (std::ranges::all_of(kinds, &Kind::registered)) return {};
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr || KindOf(*object).registered) continue;
        return fmt::format("class {} was not added with Game::AddObject",
                           boost::core::demangle(KindOf(*object).type->name()));
    }
    return {};
}

std::vector<std::string> ObjectStore::Undeclared() const {
    std::vector<std::string> sentences;
    for (const Kind& kind : kinds) {
        if (!kind.omission.empty()) sentences.push_back("an object: " + kind.omission);
    }
    return sentences;
}

void ObjectStore::Load(const ObjectsState& state, std::span<const std::string_view> keys, bool reuse,
                       const std::function<StackedScene*(NodeId)>& findScene) {
    if (state.made >= objectBit / 2 || state.objects.size() > limits::objects)
        throw FormatError("it has too many objects");
    if (keys.size() != state.objects.size()) throw FormatError("its objects do not fit together");
    // A simulation that failed may have left objects waiting for a Commit.
    toDelete.clear();
    toStart.clear();
    toList.clear();

    // Objects that are not kept are deleted at the end, when the table is whole again.
    std::vector<OwnedObject> old;
    for (const auto& [id, object] : std::exchange(Table()->entries, {})) {
        if (object == nullptr) continue;
        Unlist(*object);
        ObjectOf(*object).destroyed = true;
        old.push_back(Own(*object));
    }
    Regroup();
    input.ForgetObjects();
    ++table->epoch;
    gaps = 0;
    made = state.made;
    Touch();

    auto candidate = old.begin();
    for (std::size_t index = 0; index < state.objects.size(); ++index) {
        const StoredObject& stored = state.objects[index];
        StackedScene* const scene = findScene(stored.scene);
        if (scene == nullptr || stored.id > made || stored.id <= (index == 0 ? 0 : state.objects[index - 1].id) ||
            stored.clock == Clock{}) {
            throw FormatError("its objects do not fit together");
        }
        while (candidate != old.end() && (*candidate)->Id() < stored.id) ++candidate;
        const bool keep = reuse && candidate != old.end() && (*candidate)->Id() == stored.id &&
                          KindOf(**candidate).digest == stored.kind && KindOf(**candidate).registered &&
                          ObjectOf(**candidate).watch.IsUnchanged();
        GameObject& object =
            Join(keep ? std::move(*candidate++) : game.FindObject(keys[index]).make(table->pools), stored.id, *scene);
        NodeOf(object).clock = stored.clock;
        ObjectOf(object) = {
            .inputHorizon = stored.inputHorizon,
            .listedClock = {},
            .executionOrder = stored.executionOrder,
            .drawOrder = stored.drawOrder,
            .kind = ObjectOf(object).kind,
            .active = stored.active,
            .started = !quit,
            .watch = keep ? std::move(ObjectOf(object).watch) : watch.Watch(*KindOf(object).layout, WholeOf(object))};
        input.AdoptRestored(object);
    }
}

void ObjectStore::ListAll() {
    Regroup();
    for (const auto& [id, object] : Entries()) {
        if (object->IsActive()) List(*object);
    }
}

void ObjectStore::CancelTasks() {
    for (const OwnedObject& object : toDelete) {
        if (object) NodeOf(*object).jobs.CancelAll();
    }
    for (std::size_t index = 0; index < Entries().size(); ++index) {
        if (GameObject* const object = Entries()[index].object) NodeOf(*object).jobs.CancelAll();
    }
}

bool ObjectStore::WakeAll() {
    if (std::ranges::none_of(kinds, &Kind::hasAwake)) return false;
    // An object that an Awake spawns has had its own by then.
    for (std::size_t index = 0, count = Entries().size(); index < count; ++index) {
        if (GameObject* const object = table->entries[index].object) Call(*object, "Awake", NodeAccess::awake);
    }
    return true;
}

}  // namespace tactus::detail
