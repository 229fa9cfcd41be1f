#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifndef _WIN32
#include <pthread.h>
#endif

namespace tactus::detail {

/// The cores that this process may run on, which under Slurm or taskset are fewer than the machine has.
inline unsigned UsableCores() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

/// The bytes that this process has allocated and not freed; always 0 where the C library does not say.
inline std::size_t AllocatedBytes() {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

/// Tells an object that a fork has copied it into a child process. There its threads do not exist, and its files are
/// still the parent's.
class ForkWatch {
public:
    [[nodiscard]] bool IsInChild() const { return generation != Generation(); }

private:
    static unsigned Generation() {
        static std::atomic<unsigned> forks = 0;
#ifndef _WIN32
        [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { ++forks; });
#endif
        return forks.load(std::memory_order_relaxed);
    }

    unsigned generation = Generation();
};

#ifdef __linux__
/// True if tactus is part of a shared library, such as a Python module, and not of the program itself.
bool IsInSharedLibrary();
#endif

/// Differs between two builds whose code differs. Nothing on a system where the code cannot be read.
std::optional<std::uint64_t> DigestOfProgram();

/// The shared libraries that link libm, other than the language's runtime and those that tactus itself uses.
std::vector<std::string> LibrariesThatUseLibm();

}  // namespace tactus::detail
