#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <typeinfo>
#include <vector>

#include <tactus/state/codec.hpp>
#include <tactus/state/declare.hpp>

namespace tactus {
namespace detail {

/// A set of numbers below 2^30, as bits. Each level above the first has a bit for each word of the level below that is
/// not 0, so finding the next member takes a few steps however far away it is.
class IndexSet {
public:
    static constexpr std::size_t none = ~std::size_t{0};

    void Insert(std::size_t index) {
        for (std::vector<std::uint64_t>& words : levels) {
            if (index / 64 >= words.size()) words.resize(index / 64 + 1);
            const bool wasEmpty = words[index / 64] == 0;
            words[index / 64] |= BitOf(index);
            if (!wasEmpty) return;
            index /= 64;
        }
    }

    void Erase(std::size_t index) {
        for (std::vector<std::uint64_t>& words : levels) {
            if (index / 64 >= words.size()) return;
            words[index / 64] &= ~BitOf(index);
            if (words[index / 64] != 0) return;
            index /= 64;
        }
    }

    /// Keeps the allocated capacity.
    void Clear() {
        for (std::vector<std::uint64_t>& words : levels) words.clear();
    }

    /// The least member that is `index` or more; `none` if there is none.
    [[nodiscard]] std::size_t From(std::size_t index, std::size_t level = 0) const {
        if (level == levels.size() || index / 64 >= levels[level].size()) return none;
        const std::vector<std::uint64_t>& words = levels[level];
        if (const std::uint64_t rest = words[index / 64] >> index % 64) return index + LowestOf(rest);
        const std::size_t word = From(index / 64 + 1, level + 1);
        return word == none ? none : 64 * word + LowestOf(words[word]);
    }

private:
    static std::uint64_t BitOf(std::size_t index) { return std::uint64_t{1} << index % 64; }
    static std::size_t LowestOf(std::uint64_t bits) { return static_cast<std::size_t>(std::countr_zero(bits)); }

    std::array<std::vector<std::uint64_t>, 5> levels;
};

}  // namespace detail

class GameObject;

namespace detail {

/// Room for the objects of one class, side by side, so that a step reads memory in order.
struct ObjectPool;
inline constexpr std::size_t poolAlignment = 256;

/// Calls one callback of each object, all of one class, and passes over nulls. Before each call it notes the object's
/// id in `caller`, and the object in `visited`.
using ObjectLoop = void (*)(std::span<GameObject* const> objects, std::uint64_t& caller, const GameObject*& visited);

struct ObjectClass {
    LayoutGetter layoutOf = nullptr;
    /// For FixedUpdate and Update; null if the class does not override it.
    ObjectLoop step = nullptr;
    ObjectLoop update = nullptr;
};

/// Defined with GameObject.
template <class Object>
const ObjectClass* ClassOf();

struct ObjectDeleter {
    void operator()(GameObject* object) const;
    /// Null for an object that was made by `new`.
    ObjectPool* pool = nullptr;
    const ObjectClass* ofClass = nullptr;
};
using OwnedObject = std::unique_ptr<GameObject, ObjectDeleter>;

/// A pool for each class. It must outlive the objects.
class ObjectPools {
public:
    ObjectPools();
    ~ObjectPools();

    template <class Object, class... Given>
    OwnedObject Make(Given&&... given) {
        // A class may have a `new` of its own, need more alignment than a pool gives, or let only make_unique make it.
        if constexpr (requires { Object::operator new(sizeof(Object)); } || alignof(Object) > poolAlignment ||
                      !std::is_constructible_v<Object, Given...>) {
            return {std::make_unique<Object>(std::forward<Given>(given)...).release(), {nullptr, ClassOf<Object>()}};
        } else {
            ObjectPool& pool = PoolOf(typeid(Object), sizeof(Object));
            void* const room = Take(pool);
            try {
                return {std::construct_at(static_cast<Object*>(room), std::forward<Given>(given)...),
                        {&pool, ClassOf<Object>()}};
            } catch (...) {
                GiveBack(pool, room);
                throw;
            }
        }
    }

    /// Frees the memory of the classes that have no object left.
    void Shrink();
    static void GiveBack(ObjectPool& pool, void* room) noexcept;

private:
    ObjectPool& PoolOf(const std::type_info& type, std::size_t size);
    static void* Take(ObjectPool& pool);

    std::vector<std::unique_ptr<ObjectPool>> pools;
};

}  // namespace detail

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

    [[nodiscard]] Object* Get() { return Find(); }
    [[nodiscard]] const Object* Get() const { return Find(); }
    explicit operator bool() const { return Find() != nullptr; }

    /// `->` and `*` throw if the handle is empty.
    Object* operator->() { return &Require(); }
    const Object* operator->() const { return &Require(); }
    Object& operator*() { return Require(); }
    const Object& operator*() const { return Require(); }

    /// Destroys the object, unless it is already gone.
    void Destroy() {
        if (Object* object = Find()) object->Destroy();
    }

    /// The id of the object that the handle was made for; 0 for a default handle.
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

namespace detail {

/// A walk over the active objects of one scene that are of some class.
struct ObjectSearch {
    /// The next matching object, or null at the end.
    GameObject* Next();

    const ObjectTable* table = nullptr;
    const NodeHome* scene = nullptr;
    bool (*isWanted)(const GameObject&) = nullptr;
    /// A place in the table as it was at `epoch`. The ids find that place again once entries have moved.
    std::size_t index = 0;
    std::size_t end = 0;
    std::uint32_t epoch = 0;
    std::uint64_t lastFound = 0;
    std::uint64_t lastId = 0;
    /// A bit for each class of object, to cache whether that class matches.
    std::uint64_t asked = 0;
    std::uint64_t wanted = 0;
};

}  // namespace detail

/// What FindAll gives, for a range-based `for`. It is good until the callback ends. Objects may be destroyed and
/// spawned during the loop; it skips both.
template <class Object>
class ObjectRange {
public:
    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = std::remove_const_t<Object>;
        using difference_type = std::ptrdiff_t;
        using pointer = Object*;
        using reference = Object&;

        Iterator() = default;
        explicit Iterator(const detail::ObjectSearch& from) : search(from), object(search.Next()) {}

        Object& operator*() const { return static_cast<Object&>(*object); }
        Object* operator->() const { return &**this; }
        Iterator& operator++() {
            object = search.Next();
            return *this;
        }
        Iterator operator++(int) {
            Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator& other) const { return object == other.object; }

    private:
        detail::ObjectSearch search;
        GameObject* object = nullptr;
    };

    explicit ObjectRange(const detail::ObjectSearch& from) : search(from) {
        search.isWanted = [](const GameObject& object) { return dynamic_cast<const Object*>(&object) != nullptr; };
    }

    [[nodiscard]] Iterator begin() const { return Iterator{search}; }
    [[nodiscard]] static Iterator end() { return {}; }
    [[nodiscard]] bool empty() const { return begin() == end(); }
    /// Takes linear time.
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(std::distance(begin(), end())); }

private:
    detail::ObjectSearch search;
};

}  // namespace tactus
