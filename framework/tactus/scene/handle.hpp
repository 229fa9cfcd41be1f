#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include <tactus/core/index_set.hpp>
#include <tactus/scene/object_pool.hpp>
#include <tactus/state/codec.hpp>

namespace tactus {

class GameNode;
class GameObject;

namespace detail {

struct NodeHome;

/// The objects of a simulation, in order of id. Handles share it, so one that outlives the simulation reads as empty.
struct ObjectTable {
    struct Entry {
        std::uint64_t id = 0;
        /// Null once destroyed.
        GameObject* object = nullptr;
    };

    /// The entry's place; the number of entries if there is none with that id.
    [[nodiscard]] std::size_t IndexOf(std::uint64_t id) const;

    /// Null if it has been destroyed, or never was.
    [[nodiscard]] GameObject* Find(std::uint64_t id) const {
        const std::size_t index = IndexOf(id);
        return index < entries.size() ? entries[index].object : nullptr;
    }

    /// The places of one scene's active objects of one class, for FindAll.
    struct Group {
        const NodeHome* scene = nullptr;
        std::uint32_t kind = 0;
        IndexSet places{};
    };

    std::vector<Entry> entries;
    std::vector<Group> groups;
    /// Changes whenever an entry moves or comes to stand for another object.
    std::uint32_t epoch = 1;
    ObjectPools pools;
};

/// Where a handle last found its object. It is atomic because a parallel loop may use one handle on many threads.
class FoundPlace {
public:
    struct Place {
        std::uint32_t index;
        std::uint32_t epoch;
    };

    FoundPlace() = default;
    FoundPlace(const FoundPlace& other) noexcept : bits(other.bits.load(std::memory_order_relaxed)) {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
    FoundPlace& operator=(const FoundPlace& other) noexcept {
        Set(other.Get());
        return *this;
    }

    [[nodiscard]] Place Get() const { return std::bit_cast<Place>(bits.load(std::memory_order_relaxed)); }
    void Set(Place place) const { bits.store(std::bit_cast<std::uint64_t>(place), std::memory_order_relaxed); }

private:
    mutable std::atomic<std::uint64_t> bits = 0;
};

std::shared_ptr<const ObjectTable> TableOf(const GameNode& node);
std::shared_ptr<const ObjectTable> TableOf(const LoadContext& context);
[[noreturn]] void RefuseStaleHandle(std::uint64_t id);

}  // namespace detail

/// Refers to an object, and reads as empty once that is destroyed. It can be state. A const handle gives a const
/// object, so a lambda that changes one through a captured handle must be `mutable`.
template <class Object>
class Handle {
public:
    Handle() = default;
    explicit Handle(Object& object) : table(detail::TableOf(object)), id(object.Id()) {}
    template <class Derived>
        requires(!std::is_same_v<Derived, Object> && std::is_convertible_v<Derived*, Object*>)
    Handle(const Handle<Derived>& other) : table(other.table), id(other.id) {}

    /// Null if it is empty.
    [[nodiscard]] Object* Get() { return Find(); }
    [[nodiscard]] const Object* Get() const { return Find(); }
    explicit operator bool() const { return Find() != nullptr; }

    /// These throw if it is empty.
    Object* operator->() { return &Require(); }
    const Object* operator->() const { return &Require(); }
    Object& operator*() { return Require(); }
    const Object& operator*() const { return Require(); }

    /// Destroys the object, unless it is already gone.
    void Destroy() {
        if (Object* object = Find()) object->Destroy();
    }

    /// That of the object it was made for; 0 for a default handle.
    [[nodiscard]] std::uint64_t Id() const { return id; }
    bool operator==(const Handle& other) const { return id == other.id; }
    auto operator<=>(const Handle& other) const { return id <=> other.id; }

private:
    template <class>
    friend class Handle;
    friend class GameNode;
    friend struct StateAs<Handle>;

    Handle(std::shared_ptr<const detail::ObjectTable> table, std::uint64_t id) : table(std::move(table)), id(id) {}

    Object* Find() const {
        if (!table) return nullptr;
        detail::FoundPlace::Place place = lastFound.Get();
        if (place.epoch != table->epoch) [[unlikely]] {
            const std::size_t found = table->IndexOf(id);
            if (found == table->entries.size() || dynamic_cast<Object*>(table->entries[found].object) == nullptr)
                return nullptr;
            place = {static_cast<std::uint32_t>(found), table->epoch};
            lastFound.Set(place);
        }
        return static_cast<Object*>(table->entries[place.index].object);
    }

    Object& Require() const {
        Object* const object = Find();
        if (object == nullptr) detail::RefuseStaleHandle(id);
        return *object;
    }

    std::shared_ptr<const detail::ObjectTable> table;
    std::uint64_t id = 0;
    detail::FoundPlace lastFound;
};

template <class Object>
struct StateAs<Handle<Object>> {
    static std::uint64_t Save(const Handle<Object>& handle) { return handle.id; }
    static void Load(Handle<Object>& handle, std::uint64_t id, const LoadContext& context) {
        handle = {};
        if (id != 0) handle.table = detail::TableOf(context);
        handle.id = id;
    }
};

}  // namespace tactus
