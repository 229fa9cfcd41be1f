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

}  // namespace tactus::detail
