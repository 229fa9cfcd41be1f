#include <algorithm>
#include <cstring>

#include <tactus/core/limits.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/object_pool.hpp>

// With AddressSanitizer, these let it report the use of a destroyed object. Without it they do nothing.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

namespace tactus::detail {

void* ObjectPool::Take() {
    void* room = spare;
    if (room != nullptr) {
        ASAN_UNPOISON_MEMORY_REGION(room, size);
        std::memcpy(static_cast<void*>(&spare), room, sizeof spare);
    } else {
        if (fresh == end) {
            // Slabs grow with the class, so that a class with one object stays small.
            const std::size_t bytes = size * (1 + std::min(taken / 4, limits::mebibyte / size));
            std::size_t space = bytes + alignment;
            void* start = slabs.emplace_back(std::make_unique_for_overwrite<std::byte[]>(space)).get();
            fresh = static_cast<std::byte*>(std::align(alignment, bytes, start, space));
            end = fresh + bytes;
        }
        room = fresh;
        fresh += size;
    }
    ++taken;
    return room;
}

void ObjectPool::GiveBack(void* room) noexcept {
    std::memcpy(room, static_cast<void*>(&spare), sizeof spare);
    ASAN_POISON_MEMORY_REGION(room, size);
    spare = room;
    --taken;
}

void ObjectPool::Shrink() {
    if (taken == 0) *this = {*type, size, alignment};
}

void ObjectDeleter::operator()(GameObject* object) const {
    if (pool == nullptr) return delete object;
    void* const room = dynamic_cast<void*>(object);
    std::destroy_at(object);
    pool->GiveBack(room);
}

ObjectPool& ObjectPools::PoolOf(const std::type_info& type, std::size_t size, std::size_t alignment) {
    const auto known = std::ranges::find(pools, &type, &ObjectPool::Type);
    return known != pools.end() ? *known : pools.emplace_front(type, size, alignment);
}

void ObjectPools::Shrink() {
    for (ObjectPool& pool : pools) pool.Shrink();
}

}  // namespace tactus::detail
