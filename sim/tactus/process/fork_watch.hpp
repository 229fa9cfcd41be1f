#pragma once

#include <atomic>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace tactus::detail {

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

}  // namespace tactus::detail
