#include <limits>
#include <utility>
#include <vector>

#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/math/guard.hpp>

namespace tactus::detail {
namespace {

struct ThisLibrary;

const char* FindThreadFault() {
    const volatile double one = 1;
    const volatile double tiny = 0x1p-60;
    if (one + tiny != one || one - tiny != one)
        return "the rounding mode has been changed; put it back with fesetround(FE_TONEAREST)";

    const volatile double least = std::numeric_limits<double>::min();
    const volatile double subnormal = least / 2;
    if (subnormal * 2 == least) return nullptr;
    return "tiny numbers are flushed to zero (flush-to-zero); something was linked with -ffast-math, or has set that "
           "mode";
}

}  // namespace

void ExpectPortableArithmetic(const char* compilerFault) {
    if constexpr (TACTUS_PORTABLE_MATH) {
        for (const char* fault : {compilerFault, FindCompilerFault<ThisLibrary>(), FindThreadFault()}) {
            if (fault != nullptr) throw Error(std::string{"this program would not replay on other machines: "} + fault);
        }
    }
}

}  // namespace tactus::detail

#ifdef TACTUS_WRAPS_LIBM
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses the name.
extern "C" [[gnu::weak]] double __wrap_sin(double x);
#endif

namespace tactus::detail {

std::string DescribeLibmCalls(LibmCalls calls) {
#define TACTUS_NAMES(name, kind, twin) std::pair<std::string_view, std::string_view>{#name, twin},
    constexpr std::array functions{TACTUS_LIBM_FUNCTIONS(TACTUS_NAMES)};
#undef TACTUS_NAMES
    std::vector<std::string> names;
    for (const auto& [name, twin] : functions) {
        if ((std::exchange(calls, calls >> 1U) & 1U) == 0) continue;
        names.emplace_back(name);
        if (!twin.empty()) names.back().append(" (use tactus::").append(twin) += ')';
    }
    return Join(names, " and ");
}

// The wrappers are linked only if the flags that use them were given.
bool AreLibmCallsNoted() {
#ifdef TACTUS_WRAPS_LIBM
    return &__wrap_sin != nullptr;
#else
    return false;
#endif
}

}  // namespace tactus::detail
