#include <boost/pool/pool.hpp>

#include <tactus/core/limits.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/handle.hpp>

// With AddressSanitizer, these let it report the use of a destroyed object. Without it they do nothing.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

namespace tactus::detail {

// NOLINTBEGIN(readability-identifier-naming): Boost.Pool asks for these names.
struct AlignedBlocks {
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    static char* malloc(std::size_t bytes) {
        return static_cast<char*>(operator new(bytes, std::align_val_t{poolAlignment}));
    }
    static void free(char* block) { operator delete(block, std::align_val_t{poolAlignment}); }
};
// NOLINTEND(readability-identifier-naming)

struct ObjectPool {
    const std::type_info* type;
    boost::pool<AlignedBlocks> rooms;
    std::size_t taken = 0;
};

ObjectPools::ObjectPools() = default;
ObjectPools::~ObjectPools() = default;

void* ObjectPools::Take(ObjectPool& pool) {
    void* const room = pool.rooms.malloc();
    ASAN_UNPOISON_MEMORY_REGION(room, pool.rooms.get_requested_size());
    ++pool.taken;
    return room;
}

void ObjectPools::GiveBack(ObjectPool& pool, void* room) noexcept {
    pool.rooms.free(room);
    // The pool keeps its list of free rooms in their first bytes.
    ASAN_POISON_MEMORY_REGION(static_cast<void**>(room) + 1, pool.rooms.get_requested_size() - sizeof(void*));
    --pool.taken;
}

void ObjectDeleter::operator()(GameObject* object) const {
    if (pool == nullptr) return delete object;
    void* const room = dynamic_cast<void*>(object);
    std::destroy_at(object);
    ObjectPools::GiveBack(*pool, room);
}

ObjectPool& ObjectPools::PoolOf(const std::type_info& type, std::size_t size) {
    for (const auto& pool : pools) {
        if (pool->type == &type) return *pool;
    }
    // Blocks double from one object up to a mebibyte, so that a class with few objects stays small.
    return *pools.emplace_back(new ObjectPool{&type, boost::pool<AlignedBlocks>{size, 1, 1 + limits::mebibyte / size}});
}

void ObjectPools::Shrink() {
    for (const auto& pool : pools) {
        if (pool->taken == 0) pool->rooms.purge_memory();
    }
}

}  // namespace tactus::detail
