#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tactus::detail {

/// Asks the CPU to bring memory into its cache. Any address will do, even null.
template <std::size_t bytes>
[[gnu::always_inline]] inline void Prefetch([[maybe_unused]] const void* start) {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
#pragma GCC unroll 32
    for (std::size_t offset = 0; offset < bytes; offset += line) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing may be added to a null pointer.
        __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + offset));
    }
#endif
}

/// Visits each item in order. If they lead to more objects than a cache holds, it prefetches those that are to come.
template <class Item>
[[gnu::always_inline]] inline void VisitPrefetching(std::span<const Item> items, auto objectOf, auto visit) {
    constexpr std::size_t mostInCache = 20'000, ahead = 96, objectBytes = 192;
    const std::size_t fetching = items.size() > mostInCache ? items.size() - ahead : 0;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (index < fetching) Prefetch<objectBytes>(objectOf(items[index + ahead]));
        visit(items[index]);
    }
}

}  // namespace tactus::detail
