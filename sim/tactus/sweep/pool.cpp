#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

#include <tactus/core/limits.hpp>
#include <tactus/sweep/pool.hpp>

namespace tactus::detail {
namespace {

class SweepPool {
public:
    SweepPool(const SweepJobs& jobs, std::atomic<bool>& stop) : jobs(jobs), stop(stop), head(jobs.first) {}

    void Run() {
        std::vector<std::future<void>> threads;
        Guarded([&] {
            while (threads.size() < std::min<std::uint64_t>(jobs.threads, jobs.end - jobs.first)) {
                threads.push_back(std::async(std::launch::async, [this] { Guarded([&] { Work(); }); }));
            }
            while (head < jobs.end && !stop) TakeReady();
        });
        // Under the lock, so that no thread is between seeing `stop` unset and waiting.
        std::unique_lock lock{mutex};
        hasRoom.notify_all();
        lock.unlock();
        for (const std::future<void>& thread : threads) thread.wait();
        if (failure) std::rethrow_exception(failure);
        TakeReady();
    }

private:
    static constexpr std::size_t mostRows = 8192;
    static constexpr std::size_t mostBytes = 32 * limits::mebibyte;

    template <class Call>
    void Guarded(Call call) {
        try {
            call();
        } catch (...) {
            const std::scoped_lock lock{mutex};
            if (!failure) failure = std::current_exception();
            stop = true;
        }
    }

    [[nodiscard]] bool AreAllBegun() const { return head + window.size() == jobs.end; }
    [[nodiscard]] bool IsWorthTaking() const {
        const bool crowded = window.size() >= mostRows / 2 || bytes >= mostBytes / 2;
        return !window.empty() && window.front() && (crowded || AreAllBegun());
    }

    void Work() {
        std::unique_lock lock{mutex};
        for (;;) {
            hasRoom.wait(lock,
                         [&] { return stop || AreAllBegun() || (window.size() < mostRows && bytes < mostBytes); });
            if (stop || AreAllBegun()) return;
            const std::uint64_t index = head + window.size();
            window.emplace_back();
            lock.unlock();
            std::optional<SweepRow> row = jobs.make(index);
            lock.lock();
            if (!row) return;
            bytes += row->line.size();
            window[index - head] = std::move(row);
            if (IsWorthTaking()) hasRows.notify_one();
        }
    }

    // Rows are taken in batches, so that a quick run costs no wake-up and no write of its own.
    void TakeReady() {
        std::vector<SweepRow> rows;
        std::unique_lock lock{mutex};
        hasRows.wait_for(lock, std::chrono::milliseconds{100},
                         [&] { return stop || head == jobs.end || IsWorthTaking(); });
        for (; !window.empty() && window.front(); window.pop_front(), ++head) {
            bytes -= window.front()->line.size();
            rows.push_back(std::move(*window.front()));
        }
        hasRoom.notify_all();
        lock.unlock();
        if (!rows.empty()) jobs.take(rows);
    }

    const SweepJobs& jobs;
    std::atomic<bool>& stop;
    std::mutex mutex;
    std::condition_variable hasRoom, hasRows;
    /// The rows from `head` on that have been begun.
    std::deque<std::optional<SweepRow>> window;
    std::uint64_t head;
    std::size_t bytes = 0;
    std::exception_ptr failure;
};

}  // namespace

void RunInOrder(const SweepJobs& jobs, std::atomic<bool>& stop) { SweepPool{jobs, stop}.Run(); }

}  // namespace tactus::detail
