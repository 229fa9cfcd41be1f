#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/process/thread_pool.hpp>

namespace tactus {

/// The threads beside the caller's. A helper may wake late, so it knows nothing of a Run until it has claimed a job.
class ThreadPool::Threads {
public:
    Threads() = default;
    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;
    ~Threads() {
        queue.stop();
        for (std::thread& thread : threads) thread.join();
    }

    /// False, with nothing run, if the pool is busy.
    bool TryRun(std::size_t helpers, std::size_t jobs, Job givenJob, void* givenContext) {
        if (busy.exchange(true, std::memory_order_acquire)) return false;
        try {
            if (!std::exchange(hasStarted, true)) Start(helpers);
            while (std::cmp_less(awake.load(), std::min(threads.size(), jobs - 1))) {
                boost::asio::post(queue, [this] { Help(); });
                ++awake;
            }
        } catch (...) {
            busy.store(false, std::memory_order_release);
            throw;
        }
        job = givenJob;
        context = givenContext;
        count = jobs;
        unfinished = jobs;
        unclaimed = jobs;
        RunJobs();
        while (unfinished.load() != 0) std::this_thread::yield();
        busy.store(false, std::memory_order_release);
        return true;
    }

private:
    // Asio's own pool waits for ever if one of its threads cannot be started.
    void Start(std::size_t helpers) {
        try {
            while (threads.size() < helpers) threads.emplace_back([this] { queue.run(); });
        } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same results.
        }
    }

    /// False if there were no jobs.
    bool RunJobs() {
        bool ranAny = false;
        for (std::size_t left = unclaimed.load(); left > 0;) {
            if (!unclaimed.compare_exchange_weak(left, left - 1)) continue;
            job(context, count - left);
            --unfinished;
            ranAny = true;
            left = unclaimed.load();
        }
        return ranAny;
    }

    /// A helper stays awake a little after its last job, since waking a thread takes longer than a short loop.
    void Help() {
        using Clock = std::chrono::steady_clock;
        constexpr std::chrono::microseconds patience{200};
        for (auto lastJob = Clock::now(); Clock::now() - lastJob < patience; std::this_thread::yield()) {
            if (RunJobs()) lastJob = Clock::now();
        }
        --awake;
        RunJobs();
    }

    std::atomic<bool> busy = false;
    Job job = nullptr;
    void* context = nullptr;
    std::size_t count = 0;
    std::atomic<std::size_t> unclaimed = 0;
    std::atomic<std::size_t> unfinished = 0;
    /// Helpers that are looking for jobs, or have been asked to.
    std::atomic<std::ptrdiff_t> awake = 0;
    bool hasStarted = false;
    boost::asio::io_context queue;
    boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keepsRunning{queue.get_executor()};
    std::vector<std::thread> threads;
};

ThreadPool::ThreadPool(std::size_t threads) : threads(threads), crew(std::make_unique<Threads>()) {
    if (threads < 1 || threads > detail::limits::threads)
        throw Error(fmt::format("a ThreadPool has from 1 to {} threads, not {}", detail::limits::threads, threads));
    detail::ExpectRoomForThreads(threads - 1);
}

ThreadPool::~ThreadPool() {
    // A child of a fork would wait for ever for threads that only its parent has.
    if (fork.IsInChild()) std::ignore = crew.release();
}

void detail::ExpectRoomForThreads(std::size_t count) {
    std::vector<std::future<void>> started;
    // Destroyed first, which lets the threads end.
    std::promise<void> held;
    const std::shared_future<void> released = held.get_future();
    try {
        while (started.size() < count)
            started.push_back(std::async(std::launch::async, [released] { released.wait(); }));
    } catch (const std::exception& error) {
        throw InputError(
            fmt::format("only {} of {} more threads could be started ({}); ask for fewer, or raise the "
                        "limits on memory and processes that ulimit shows",
                        started.size(), count, error.what()));
    }
}

void ThreadPool::Run(std::size_t jobs, Job job, void* context) {
    if (threads > 1 && jobs > 1 && !fork.IsInChild() && crew->TryRun(threads - 1, jobs, job, context)) return;
    for (std::size_t index = 0; index < jobs; ++index) job(context, index);
}

}  // namespace tactus
