// What `--wrap=sin` and its kin make the linker call. This file is compiled alone, so that a program which is linked
// without those flags leaves it out.

#include <tactus/math/guard.hpp>

#ifdef TACTUS_WRAPS_LIBM

namespace {

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)
#define TACTUS_BIT(name, kind, twin) name##Bit,
enum Bit : std::uint8_t { TACTUS_LIBM_FUNCTIONS(TACTUS_BIT) };

void Note(Bit bit) {
    // Reading first spares threads that call libm all the time from contending for the word.
    const auto mask = tactus::detail::LibmCalls{1} << bit;
    if ((tactus::detail::libmCalls.load(std::memory_order_relaxed) & mask) == 0) tactus::detail::libmCalls |= mask;
}

}  // namespace

#define TACTUS_WRAP(bit, name, Result, parameters, arguments)  \
    __extension__ extern "C" Result __real_##name parameters;  \
    __extension__ extern "C" Result __wrap_##name parameters { \
        Note(bit);                                             \
        return __real_##name arguments;                        \
    }

#define TACTUS_UNARY(bit, name, T) TACTUS_WRAP(bit, name, T, (T x), (x))
#define TACTUS_BINARY(bit, name, T) TACTUS_WRAP(bit, name, T, (T x, T y), (x, y))
#define TACTUS_PAIR(bit, name, T) TACTUS_WRAP(bit, name, void, (T x, T * sine, T * cosine), (x, sine, cosine))
#define TACTUS_COMPLEX(bit, name, T) TACTUS_UNARY(bit, name, __complex__ T)
#define TACTUS_COMPLEX_BINARY(bit, name, T) TACTUS_BINARY(bit, name, __complex__ T)
#define TACTUS_COMPLEX_TO_REAL(bit, name, T) TACTUS_WRAP(bit, name, T, (__complex__ T z), (z))

#define TACTUS_WRAP_EACH_WIDTH(name, kind, twin)                                    \
    TACTUS_##kind(name##Bit, name, double) TACTUS_##kind(name##Bit, name##f, float) \
        TACTUS_##kind(name##Bit, name##l, long double)

TACTUS_LIBM_FUNCTIONS(TACTUS_WRAP_EACH_WIDTH)
// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)

#endif
