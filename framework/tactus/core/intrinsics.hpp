#pragma once

#if defined(__SIZEOF_INT128__) && !defined(TACTUS_NO_INT128)
namespace tactus::detail {
// NOLINTNEXTLINE(modernize-use-using): the marker that allows the type cannot go before an alias.
__extension__ typedef unsigned __int128 UInt128;
}  // namespace tactus::detail
#else
#include <boost/multiprecision/cpp_int.hpp>

namespace tactus::detail {
using UInt128 = boost::multiprecision::uint128_t;
}  // namespace tactus::detail
#endif

namespace tactus::detail {

inline UInt128 DivideRoundingUp(UInt128 dividend, UInt128 divisor) { return (dividend + divisor - 1) / divisor; }

/// Asks the processor to bring this address into its cache. It reads nothing, so any address will do.
/// Its callers must be inlined too: g++ drops the call of a function that does nothing else.
[[gnu::always_inline]] inline void Prefetch(const void* address) { __builtin_prefetch(address); }

/// The same for the fields that a class derived from this one adds.
template <class Base>
[[gnu::always_inline]] inline void PrefetchDerived(const Base* object) {
    Prefetch(reinterpret_cast<const char*>(object) + sizeof(Base));
}

}  // namespace tactus::detail
