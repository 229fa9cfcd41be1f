#pragma once

#include <cstddef>

namespace tactus {

/// Threads that a host lends to a simulation. ThreadPool is one kind; a game's own job system can be another.
class Workers {
public:
    using Job = void (*)(void* context, std::size_t index) noexcept;

    Workers() = default;
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    virtual ~Workers() = default;

    /// How many jobs can run at once.
    [[nodiscard]] virtual std::size_t Count() const = 0;
    /// Calls `job(context, index)` once for each index below `jobs`, in any order and on any threads, the caller's too.
    /// It returns when all of them have.
    virtual void Run(std::size_t jobs, Job job, void* context) = 0;
};

}  // namespace tactus
