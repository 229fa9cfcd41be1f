#include <boost/core/demangle.hpp>
#include <fmt/core.h>

#include <tactus/core/limits.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation.hpp>

// The part of ObjectStore that saves and restores.
namespace tactus::detail {

void ObjectStore::Save(ObjectsState& state) const {
    state.made = made;
    state.objects.clear();
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr) continue;
        state.objects.push_back({id, kinds[object->kind].digest, object->home->id, object->ownClock,
                                 object->inputHorizon, object->executionOrder, object->drawOrder, object->active});
    }
}

void ObjectStore::Pack(StatePacker& packer) const {
    for (const auto& [id, object] : Entries()) {
        if (object != nullptr) packer.AddFields("object", kinds[object->kind].key, id, *object);
    }
}

std::string ObjectStore::Blocker() const {
    if (std::ranges::all_of(kinds, &Kind::registered)) return {};
    for (const auto& [id, object] : Entries()) {
        if (object == nullptr || kinds[object->kind].registered) continue;
        return fmt::format("class {} was not added with Game::AddObject",
                           boost::core::demangle(kinds[object->kind].type->name()));
    }
    return {};
}

void ObjectStore::Load(const ObjectsState& state, std::span<const std::string_view> keys, bool reuse) {
    if (state.made >= objectBit / 2 || state.objects.size() > limits::objects)
        throw FormatError("it has too many objects");
    if (keys.size() != state.objects.size()) throw FormatError("its objects do not fit together");
    // A failure may have left some waiting.
    toDelete.clear();
    toStart.clear();
    toList.clear();
    // Those that are not kept are deleted at the end, when the table is whole again.
    std::vector<std::unique_ptr<GameObject>> old;
    for (const auto& [id, object] : std::exchange(Table()->entries, {})) {
        if (object == nullptr) continue;
        Unlist(*object);
        object->destroyed = true;
        old.emplace_back(object);
    }
    ++table->epoch;
    gaps = idleCount = 0;
    starting = stopping = nullptr;
    made = state.made;
    Touch();

    auto candidate = old.begin();
    for (std::size_t index = 0; index < state.objects.size(); ++index) {
        const StoredObject& stored = state.objects[index];
        StackedScene* const scene = simulation.stack.Find(stored.scene);
        if (scene == nullptr || stored.id > made || stored.id <= (index == 0 ? 0 : state.objects[index - 1].id) ||
            stored.clock == Clock{}) {
            throw FormatError("its objects do not fit together");
        }
        while (candidate != old.end() && (*candidate)->Id() < stored.id) ++candidate;
        const bool keep = reuse && candidate != old.end() && (*candidate)->Id() == stored.id &&
                          kinds[(*candidate)->kind].digest == stored.kind && kinds[(*candidate)->kind].registered;
        GameObject& object =
            Join(keep ? std::move(*candidate++) : simulation.game.FindObject(keys[index]).make(), stored.id, *scene);
        object.ownClock = stored.clock;
        object.inputHorizon = stored.inputHorizon;
        object.executionOrder = stored.executionOrder;
        object.drawOrder = stored.drawOrder;
        object.active = stored.active;
        object.idle = !stored.active && simulation.input.KeepsPlaces();
        if (object.idle) ++idleCount;
        object.started = !simulation.stack.HasQuit();
        object.destroyed = object.changed = false;
    }
}

void ObjectStore::ListAll() {
    for (const auto& [id, object] : Entries()) {
        if (object->active) List(*object);
    }
}

void ObjectStore::CancelTasks() {
    for (const std::unique_ptr<GameObject>& object : toDelete) {
        if (object) object->jobs.CancelAll();
    }
    for (std::size_t index = 0; index < Entries().size(); ++index) {
        if (GameObject* const object = Entries()[index].object) object->jobs.CancelAll();
    }
}

bool ObjectStore::WakeAll() {
    if (std::ranges::none_of(kinds, &Kind::hasAwake)) return false;
    // Those that an Awake spawns are woken as they are spawned.
    for (std::size_t index = 0, count = Entries().size(); index < count; ++index) {
        GameNode* const node = table->entries[index].object;
        if (node == nullptr) continue;
        simulation.caller.node = node->nodeId;
        try {
            node->Awake();
        } catch (...) {
            simulation.Blame(NameOf(node->nodeId));
            throw;
        }
    }
    return true;
}

}  // namespace tactus::detail
