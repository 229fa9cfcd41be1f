#include <fmt/core.h>

#include <tactus/core/edition.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus {

void GameObject::AdmitChange() const {
    if (simulation != nullptr) simulation->AdmitNodeChange();
}

void GameObject::NoteChange() {
    if (simulation != nullptr) simulation->objects.NoteChange(*this);
}

void GameObject::Destroy() { GetSimulation().objects.Destroy(*this); }

void GameObject::SetActive(bool isActive) {
    if (isActive == active) return;
    AdmitChange();
    active = isActive;
    if (simulation != nullptr && active) inputHorizon = simulation->input.Horizon();
    if (simulation != nullptr) simulation->objects.FollowActivity(*this);
    NoteChange();
}

void GameObject::SetExecutionOrder(int order) {
    if (order == executionOrder) return;
    AdmitChange();
    executionOrder = order;
    NoteChange();
}

void GameObject::SetDrawOrder(int order) {
    if (order == drawOrder) return;
    AdmitChange();
    drawOrder = order;
    NoteChange();
}

namespace detail {

std::size_t ObjectTable::IndexOf(std::uint64_t id) const {
    const auto found = std::ranges::lower_bound(entries, id, {}, &Entry::id);
    return found != entries.end() && found->id == id ? static_cast<std::size_t>(found - entries.begin())
                                                     : entries.size();
}

std::shared_ptr<const ObjectTable> TableOf(const GameNode& node) { return node.GetSimulation().objects.Table(); }

std::shared_ptr<const ObjectTable> TableOf(const LoadContext& context) {
    return context.simulation != nullptr ? context.simulation->objects.Table() : nullptr;
}

void RefuseStaleHandle(std::uint64_t id) {
    if (id == 0) throw Error("this object handle is empty; set it from Spawn or Find first");
    throw Error(fmt::format("this handle is stale: object {} was destroyed; test it with `if (handle)` first", id));
}

GameObject* ObjectSearch::Next() {
    if (std::exchange(epoch, table->epoch) != table->epoch && rules::SearchesKeepTheirPlace()) {
        const auto after = [&](std::uint64_t id) {
            return static_cast<std::size_t>(std::ranges::upper_bound(table->entries, id, {}, &ObjectTable::Entry::id) -
                                            table->entries.begin());
        };
        index = after(lastFound);
        end = after(lastId);
    }
    while (index < end && index < table->entries.size()) {
        GameObject* const object = table->entries[index++].object;
        if (object == nullptr || !object->active || object->home != scene) continue;
        // Kinds past the 64th are asked about each time.
        const std::uint64_t bit = object->kind < 64 ? std::uint64_t{1} << object->kind : 0;
        if ((asked & bit) != 0 ? (wanted & bit) != 0 : isWanted(*object)) {
            asked |= bit;
            wanted |= bit;
            lastFound = object->Id();
            return object;
        }
        asked |= bit;
    }
    return nullptr;
}

}  // namespace detail
}  // namespace tactus
