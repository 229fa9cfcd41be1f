#pragma once

#include <cstddef>
#include <forward_list>
#include <memory>
#include <typeinfo>
#include <vector>

#include <tactus/state/declare.hpp>

namespace tactus {
class GameObject;
}

namespace tactus::detail {

/// Room for the objects of one class, side by side, so that a step reads memory in order.
class ObjectPool {
public:
    ObjectPool(const std::type_info& type, std::size_t size, std::size_t alignment)
        : type(&type), size(size), alignment(alignment) {}

    [[nodiscard]] const std::type_info* Type() const { return type; }
    [[nodiscard]] void* Take();
    void GiveBack(void* room) noexcept;
    /// Frees its memory if no object is left.
    void Shrink();

private:
    const std::type_info* type;
    std::size_t size;
    std::size_t alignment;
    std::size_t taken = 0;
    std::vector<std::unique_ptr<std::byte[]>> slabs;
    /// What was never used of the newest slab.
    std::byte* fresh = nullptr;
    std::byte* end = nullptr;
    /// Room that was given back holds the address of the next.
    void* spare = nullptr;
};

struct ObjectDeleter {
    void operator()(GameObject* object) const;
    /// Null for an object that was made by `new`.
    ObjectPool* pool = nullptr;
    LayoutGetter layoutOf = nullptr;
};
using OwnedObject = std::unique_ptr<GameObject, ObjectDeleter>;

/// A pool for each class. It must outlive the objects.
class ObjectPools {
public:
    template <class Object, class... Given>
    OwnedObject Make(Given&&... given) {
        // A class may have a `new` of its own, or let only make_unique construct it.
        if constexpr (requires { Object::operator new(sizeof(Object)); } ||
                      !std::is_constructible_v<Object, Given...>) {
            return {std::make_unique<Object>(std::forward<Given>(given)...).release(), {nullptr, &LayoutOf<Object>}};
        } else {
            ObjectPool& pool = PoolOf(typeid(Object), sizeof(Object), alignof(Object));
            void* const room = pool.Take();
            try {
                return {std::construct_at(static_cast<Object*>(room), std::forward<Given>(given)...),
                        {&pool, &LayoutOf<Object>}};
            } catch (...) {
                pool.GiveBack(room);
                throw;
            }
        }
    }

    void Shrink();

private:
    ObjectPool& PoolOf(const std::type_info& type, std::size_t size, std::size_t alignment);

    std::forward_list<ObjectPool> pools;
};

}  // namespace tactus::detail
