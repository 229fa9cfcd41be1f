#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/edition.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/scene/game_object.hpp>

namespace tactus {

namespace {

/// Changes one of an object's settings. A constructor may do so too, before there is a simulation to tell.
template <class Value>
void ChangeSetting(GameObject& object, const detail::NodeHome* home, Value& setting, Value value) {
    if (setting == value) return;
    if (home != nullptr) home->simulation->AdmitChange(true);
    const bool wasActive = object.IsActive();
    setting = value;
    if (home != nullptr) home->simulation->Relist(object, wasActive);
}

}  // namespace

void GameObject::Destroy() {
    detail::Simulation& simulation = ForChanging(tactusNode);
    if (!tactusObject->destroyed) simulation.ChangeNodes([&] { simulation.objects.Destroy(*this); });
}
void GameObject::SetActive(bool isActive) { ChangeSetting(*this, tactusNode.home, tactusObject->active, isActive); }
void GameObject::SetExecutionOrder(int order) {
    ChangeSetting(*this, tactusNode.home, tactusObject->executionOrder, order);
}
void GameObject::SetDrawOrder(int order) { ChangeSetting(*this, tactusNode.home, tactusObject->drawOrder, order); }

namespace detail {

std::size_t ObjectTable::IndexOf(std::uint64_t id) const {
    const auto found = std::ranges::lower_bound(entries, id, {}, &Entry::id);
    return found != entries.end() && found->id == id ? static_cast<std::size_t>(found - entries.begin())
                                                     : entries.size();
}

std::shared_ptr<const ObjectTable> TableOf(const GameNode& node) { return ForReading(node.tactusNode).objects.Table(); }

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
    std::size_t nearest = end;
    for (const auto& [home, kind, places] : table->groups) {
        // The answer is cached for the first 64 classes; any others are tested each time.
        const std::uint64_t bit = kind < 64 ? std::uint64_t{1} << kind : 0;
        if (home != scene || (asked & ~wanted & bit) != 0) continue;
        const std::size_t place = places.From(index);
        if (place >= nearest) continue;
        asked |= bit;
        if ((wanted & bit) == 0 && !isWanted(*table->entries[place].object)) continue;
        wanted |= bit;
        nearest = place;
    }
    if (nearest == end) return index = end, nullptr;
    index = nearest + 1;
    lastFound = table->entries[nearest].id;
    return table->entries[nearest].object;
}

}  // namespace detail
}  // namespace tactus
