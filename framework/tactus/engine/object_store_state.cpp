#include <algorithm>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/engine/object_store.hpp>

// The part of ObjectStore that saves and restores.

namespace tactus::detail {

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
    for (const auto& [id, object] : Entries()) {
        if (object != nullptr) packer.AddFields("object", KindOf(*object).key, id, *object);
    }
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
