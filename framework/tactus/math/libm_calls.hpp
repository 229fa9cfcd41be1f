#pragma once

// Notes calls to the C library's maths functions, whose results differ between systems. The linker sends them through
// the wrappers in libm_wrappers.cpp. A wrapper knows of no simulation, so the notes belong to the whole process.

#include <atomic>
#include <cstdint>
#include <string>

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
