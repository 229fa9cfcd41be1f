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
struct ObjectPool;
inline constexpr std::size_t poolAlignment = 256;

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
    ObjectPools();
    ~ObjectPools();

    template <class Object, class... Given>
    OwnedObject Make(Given&&... given) {
        // A class may have a `new` of its own, need more alignment than a pool gives, or let only make_unique make it.
        if constexpr (requires { Object::operator new(sizeof(Object)); } || alignof(Object) > poolAlignment ||
                      !std::is_constructible_v<Object, Given...>) {
            return {std::make_unique<Object>(std::forward<Given>(given)...).release(), {nullptr, &LayoutOf<Object>}};
        } else {
            ObjectPool& pool = PoolOf(typeid(Object), sizeof(Object));
            void* const room = Take(pool);
            try {
                return {std::construct_at(static_cast<Object*>(room), std::forward<Given>(given)...),
                        {&pool, &LayoutOf<Object>}};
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

}  // namespace tactus::detail
