#include <array>
#include <utility>
#include <vector>

#include <tactus/core/text.hpp>
#include <tactus/math/libm_calls.hpp>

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
