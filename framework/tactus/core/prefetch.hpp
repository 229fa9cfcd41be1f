#pragma once

namespace tactus::detail {

/// Asks the processor to bring this address into its cache. It reads nothing, so any address will do.
/// Its callers must be inlined too: g++ drops the call of a function that does nothing else.
[[gnu::always_inline]] inline void Prefetch(const void* address) { __builtin_prefetch(address); }

/// The same for the fields that a class derived from this one adds.
template <class Base>
[[gnu::always_inline]] inline void PrefetchDerived(const Base* object) {
    Prefetch(reinterpret_cast<const char*>(object) + sizeof(Base));
}

}  // namespace tactus::detail
