#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

namespace tactus::detail {

/// A loop of complex products is what some compilers fuse in vector instructions, even when told never to fuse.
template <class Tag>
bool FusesInVectors() {
    const volatile std::size_t count = 8;
    std::array<double, 32> factors{}, products{};
    factors.fill(1 + 0x1p-30);
    const double* const volatile hidden = factors.data();
    const double *left = hidden, *right = hidden + 16;
    for (std::size_t pair = 0, pairs = count; pair < pairs; ++pair) {
        const std::size_t real = 2 * pair, imaginary = real + 1;
        products[real] = left[real] * right[real] - left[imaginary] * right[imaginary];
        products[imaginary] = left[real] * right[imaginary] + left[imaginary] * right[real];
    }
    return products[count % 8] != 0;
}

/// What is wrong with the flags of the file that instantiates it; null if nothing is. `Tag` keeps the linker from
/// using another file's copy.
template <class Tag>
const char* FindCompilerFault() {
    // Volatile, so that each sum is worked out as the game's own would be, and not while compiling.
    const volatile double nearOne = 1 + 0x1p-30;
    const volatile double huge = 0x1p60;
    const double lost = huge;
    const volatile double sum = nearOne + lost;
    bool isFast = (nearOne + lost) - lost != sum - lost;
#if defined(__FAST_MATH__) || defined(__RECIPROCAL_MATH__) || __FINITE_MATH_ONLY__
    isFast = true;
#endif
    if (isFast) return "it is compiled with -ffast-math, -Ofast or a part of them; take the flag out";

    const volatile double square = nearOne * nearOne;
    if (nearOne * nearOne - square != 0) {
        return "it is compiled with fused multiply-add or extended precision; link it to tactus::framework, and do not "
               "override -ffp-contract=off";
    }
    if (!FusesInVectors<Tag>()) return nullptr;
    return "its loops are vectorised with fused multiply-add; to use -mfma or -mavx512f with this compiler, set "
           "TACTUS_VECTORIZE to OFF";
}

/// Throws, and names the cause, if that fault or the state of this thread would give other bits than other builds do.
/// It does nothing if TACTUS_PORTABLE_MATH is off.
void ExpectPortableArithmetic(const char* compilerFault);

}  // namespace tactus::detail

// Notes calls to the C library's maths functions, whose results differ between systems. The linker sends them through
// the wrappers in libm_wrappers.cpp. A wrapper knows of no simulation, so the notes belong to the whole process.

/// X(name, kind of wrapper, portable twin) for each function that is wrapped. framework/CMakeLists.txt reads the names.
#define TACTUS_LIBM_FUNCTIONS(X)         \
    X(sin, UNARY, "Sin")                 \
    X(cos, UNARY, "Cos")                 \
    X(sincos, PAIR, "Sin and Cos")       \
    X(tan, UNARY, "Tan")                 \
    X(asin, UNARY, "Asin")               \
    X(acos, UNARY, "Acos")               \
    X(atan, UNARY, "Atan")               \
    X(atan2, BINARY, "Atan2")            \
    X(sinh, UNARY, "Exp")                \
    X(cosh, UNARY, "Exp")                \
    X(tanh, UNARY, "Tanh")               \
    X(asinh, UNARY, "Log")               \
    X(acosh, UNARY, "Log")               \
    X(atanh, UNARY, "Log")               \
    X(exp, UNARY, "Exp")                 \
    X(exp2, UNARY, "Pow")                \
    X(exp10, UNARY, "Pow")               \
    X(expm1, UNARY, "Exp")               \
    X(log, UNARY, "Log")                 \
    X(log2, UNARY, "Log")                \
    X(log10, UNARY, "Log")               \
    X(log1p, UNARY, "Log")               \
    X(pow, BINARY, "Pow")                \
    X(cbrt, UNARY, "Pow")                \
    X(hypot, BINARY, "Hypot")            \
    X(erf, UNARY, "")                    \
    X(erfc, UNARY, "")                   \
    X(lgamma, UNARY, "")                 \
    X(tgamma, UNARY, "")                 \
    X(cabs, COMPLEX_TO_REAL, "Hypot")    \
    X(carg, COMPLEX_TO_REAL, "Atan2")    \
    X(cexp, COMPLEX, "Exp, Sin and Cos") \
    X(clog, COMPLEX, "Log and Atan2")    \
    X(csin, COMPLEX, "")                 \
    X(ccos, COMPLEX, "")                 \
    X(ctan, COMPLEX, "")                 \
    X(csinh, COMPLEX, "")                \
    X(ccosh, COMPLEX, "")                \
    X(ctanh, COMPLEX, "")                \
    X(casin, COMPLEX, "")                \
    X(cacos, COMPLEX, "")                \
    X(catan, COMPLEX, "")                \
    X(casinh, COMPLEX, "")               \
    X(cacosh, COMPLEX, "")               \
    X(catanh, COMPLEX, "")               \
    X(csqrt, COMPLEX, "")                \
    X(cpow, COMPLEX_BINARY, "")

namespace tactus::detail {

/// A bit for each function, in the order above.
using LibmCalls = std::uint64_t;

inline std::atomic<LibmCalls> libmCalls = 0;

/// Those that any thread has made since this was last called.
inline LibmCalls TakeLibmCalls() { return libmCalls.load(std::memory_order_relaxed) == 0 ? 0 : libmCalls.exchange(0); }

/// "sin (use tactus::Sin) and erf".
std::string DescribeLibmCalls(LibmCalls calls);

/// False if this program was linked without the wrappers.
bool AreLibmCallsNoted();

}  // namespace tactus::detail
