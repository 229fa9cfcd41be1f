#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>

#include <tactus/tasks/job.hpp>

namespace tactus {

/// Threads that a program lends to a simulation. ThreadPool is one kind; a game's own job system can be another.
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

namespace detail {

// What lies behind GameNode's ParallelFor and ParallelSum.

/// A loop's body, for the engine to run in parts.
struct Loop {
    template <class Body>
    Loop(std::size_t count, const Body& body, CallSite site)
        : count(count), site(site), body(&body), run(&RunAs<Body>) {}

    /// Runs every index from `first` up to `end`, also after one has thrown, so that the effects do not depend on how
    /// the loop is divided. Gives the first exception.
    [[nodiscard]] std::exception_ptr Run(std::size_t first, std::size_t end) const noexcept {
        return run(body, first, end);
    }

    std::size_t count;
    CallSite site;

private:
    template <class Body>
    static std::exception_ptr RunAs(const void* erased, std::size_t index, std::size_t end) noexcept {
        const Body& typed = *static_cast<const Body*>(erased);
        std::exception_ptr error;
        while (index < end) {
            try {
                for (; index < end; ++index) typed(index);
            } catch (...) {
                if (!error) error = std::current_exception();
                ++index;
            }
        }
        return error;
    }

    const void* body;
    std::exception_ptr (*run)(const void*, std::size_t, std::size_t) noexcept;
};

constexpr std::size_t StartOfPart(std::size_t part, std::size_t parts, std::size_t count) {
    return part * (count / parts) + std::min(part, count % parts);
}

/// A sum is split into at most this many parts. Changing it changes the rounding of every ParallelSum.
inline constexpr std::size_t partsOfSum = 64;

/// The type of a sum of Terms: int for bools, and a matrix for an Eigen expression.
template <class Term>
struct SumOf {
    using Type = decltype(std::declval<Term>() + std::declval<Term>());
};
template <class Term>
    requires requires { typename Term::PlainObject; }
struct SumOf<Term> {
    using Type = typename Term::PlainObject;
};

}  // namespace detail
}  // namespace tactus
