#pragma once

#include <memory>

#include <tactus/process/system.hpp>
#include <tactus/scene/parallel.hpp>

namespace tactus {

/// Workers on threads of its own, which start when they are first needed. While it is busy, another caller runs its
/// jobs itself, so any number of simulations can share one.
class ThreadPool final : public Workers {
public:
    /// The caller of Run counts as one. Throws unless there are from 1 to 1024, and the system can start that many.
    explicit ThreadPool(std::size_t threads);
    ~ThreadPool() override;

    [[nodiscard]] std::size_t Count() const override { return threads; }
    void Run(std::size_t jobs, Job job, void* context) override;

private:
    class Threads;

    std::size_t threads;
    std::unique_ptr<Threads> crew;
    detail::ForkWatch fork;
};

namespace detail {

/// Throws InputError unless the system can run that many more threads at once.
void ExpectRoomForThreads(std::size_t count);

}  // namespace detail

}  // namespace tactus
