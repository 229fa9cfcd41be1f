#ifdef TACTUS_XXHASH_DISPATCH
// The same functions, with the widest vector instructions that the CPU has.
#include <new>

#define XXH_DISPATCH_DISABLE_REPLACE
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#define XXH3_64bits_withSeed_dispatch XXH3_64bits_withSeed
#define XXH3_64bits_update_dispatch XXH3_64bits_update
#endif

#include <tactus/core/digest.hpp>

namespace tactus::detail {

namespace {

/// Debian's build leaves the wide registers in use, which makes all later arithmetic up to four times as slow.
void ReleaseWideRegisters() {
#ifdef TACTUS_XXHASH_DISPATCH
    if (__builtin_cpu_supports("avx")) __asm__ volatile("vzeroupper");
#endif
}

}  // namespace

std::uint64_t Digest(std::string_view bytes, std::uint64_t seed) {
    // Up to this length XXH3 uses no vectors.
    constexpr std::size_t longestShort = 240;
    if (bytes.size() <= longestShort) return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
    const std::uint64_t digest = XXH3_64bits_withSeed_dispatch(bytes.data(), bytes.size(), seed);
    ReleaseWideRegisters();
    return digest;
}

void DigestStream::Add(std::string_view bytes) {
    if (bytes.empty()) return;
    if (!state) {
        XXH3_state_t* const made = XXH3_createState();
        if (made == nullptr) throw std::bad_alloc{};
        state.reset(made, XXH3_freeState);
    }
    if (size == 0) XXH3_64bits_reset(static_cast<XXH3_state_t*>(state.get()));
    size += bytes.size();
    XXH3_64bits_update_dispatch(static_cast<XXH3_state_t*>(state.get()), bytes.data(), bytes.size());
    ReleaseWideRegisters();
}

std::uint64_t DigestStream::Finish(std::string_view last) {
    if (size == 0) return Digest(last);
    Add(last);
    return XXH3_64bits_digest(static_cast<XXH3_state_t*>(state.get()));
}

}  // namespace tactus::detail
