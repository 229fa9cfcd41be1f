#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <source_location>
#include <string>
#include <utility>
#include <vector>

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <tactus/core/duration.hpp>
#include <tactus/core/error.hpp>
#include <tactus/state/containers.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

/// How often, and on which clock, `Every` fires: `3`, `Clock::UI` or `{3, Clock::UI}`. By default it fires until it is
/// cancelled, on the node's clock.
struct Repeats {
    Repeats() = default;
    Repeats(std::int64_t count, std::optional<Clock> clock = {}) : count(count), clock(clock) {}
    Repeats(Clock clock) : clock(clock) {}

    std::int64_t count = std::numeric_limits<std::int64_t>::max();
    std::optional<Clock> clock;
};

namespace detail {
inline void ExpectRepeatable(Duration period, std::int64_t count) {
    if (period.Nanoseconds() == 0ns) throw Error("the period of Every must be more than 0");
    if (count < 0) throw Error("the count of Every cannot be negative");
}

/// Where a task or a parallel loop was started, so that a message can name it.
using CallSite = std::source_location;

/// "flock.cpp:31".
inline std::string NameOf(const CallSite& site) {
    const std::string path = site.file_name();
    return path.substr(path.find_last_of("/\\") + 1) + ':' + std::to_string(site.line());
}

class Job;
class Scheduler;

/// Shares a Job. The count is not atomic, since a job stays on its simulation's thread.
using JobRef = boost::intrusive_ptr<Job>;
inline void intrusive_ptr_add_ref(Job* job);  // NOLINT(readability-identifier-naming)
inline void intrusive_ptr_release(Job* job);  // NOLINT(readability-identifier-naming)

/// Jobs that end together before their node does: those of a state.
class JobGroup {
public:
    virtual ~JobGroup() = default;

    /// Runs `work` as part of the group. OnIdle follows once no part of the group is running.
    template <class Work>
    void Run(Work work) {
        ++depth;
        try {
            work();
        } catch (...) {
            --depth;
            throw;
        }
        if (--depth == 0) OnIdle();
    }

private:
    virtual void OnIdle() = 0;

    int depth = 0;
};

/// The jobs of one node that have not ended, newest first.
class JobList {
public:
    JobList() = default;
    JobList(const JobList&) = delete;
    JobList& operator=(const JobList&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
    ~JobList() { CancelAll(); }

    void Add(Job& job);
    /// The newest that no snapshot could hold; null if there is none.
    [[nodiscard]] const Job* NewestUnsaved() const;
    void CancelAll();
    void Cancel(const JobGroup& group);

private:
    JobRef first;
};

/// A callback or a coroutine that a node has started.
class Job {
public:
    enum class Stage : std::uint8_t { Active, Finished, Cancelled };

    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    virtual ~Job() = default;

    /// Calls the callback, or resumes the coroutine. An exception cancels the job.
    void Run() {
        if (group != nullptr) [[unlikely]]
            return group->Run([this] { RunAlone(); });
        RunAlone();
    }
    /// The callback or coroutine is destroyed at once or, if it is running, when it returns.
    void End(Stage how);
    [[nodiscard]] bool IsActive() const { return stage == Stage::Active; }

    /// What the scheduler reads at each firing comes first, to share a cache line.
    Stage stage = Stage::Active;
    bool running = false;
    bool isSaved = false;
    std::uint32_t references = 0;
    /// Firings left; 0 for a coroutine, which schedules itself.
    std::uint64_t firings = 0;
    /// The period, as whole steps and the rest in the scheduler's units.
    std::uint64_t periodSteps = 0;
    std::uint64_t periodRest = 0;
    std::uint64_t owner = 0;
    /// Creation order, from 1; 0 once the job has ended. A reused job gets a new number.
    std::uint64_t order = 0;
    JobGroup* group = nullptr;

    Scheduler* scheduler = nullptr;
    /// The clock it waits on unless told another.
    Clock clock;
    std::source_location origin;
    /// The coroutines that wait for it to end; null if none ever has.
    std::unique_ptr<std::vector<JobRef>> waiters;

private:
    friend class JobList;

    virtual void Call() = 0;
    virtual void Release() = 0;

    void Fail();
    void RunAlone() {
        running = true;
        try {
            Call();
        } catch (...) {
            Fail();
            throw;
        }
        running = false;
        if (!IsActive()) Release();
    }

    JobRef next;
    /// The reference that holds this job in its list.
    JobRef* link = nullptr;
};

inline void intrusive_ptr_add_ref(Job* job) { ++job->references; }

inline void intrusive_ptr_release(Job* job) {
    if (--job->references == 0) delete job;
}

template <class Callback>
class CallbackJob final : public Job {
public:
    explicit CallbackJob(Callback&& callback) : callback(std::move(callback)) {}

private:
    void Call() override { (*callback)(); }
    void Release() override { callback.reset(); }

    std::optional<Callback> callback;
};

/// A callback with nothing to release needs no "released" flag, so its job fits two cache lines.
template <class Callback>
    requires std::is_trivially_destructible_v<Callback>
class CallbackJob<Callback> final : public Job {
public:
    explicit CallbackJob(Callback&& callback) : callback(std::move(callback)) {}

private:
    void Call() override { callback(); }
    void Release() override {}

    Callback callback;
};

template <class Callback>
JobRef MakeCallbackJob(Callback callback) {
    static_assert(std::is_invocable_v<Callback&>, "A scheduled callback takes no arguments.");
    static_assert(
        !requires { typename std::invoke_result_t<Callback&>::promise_type; },
        "A coroutine would never run from here: give it to StartCoroutine.");
    return JobRef{new CallbackJob<Callback>{std::move(callback)}};
}

class SavedTask;

/// A time of one clock, counted from that clock's latest step, so that it means the same after a restore.
struct StoredTime {
    /// The step in which it falls: 1 is the next.
    std::int64_t steps = 0;
    /// How long before the end of that step, in the scheduler's units.
    std::uint64_t early = 0;
};
BOOST_DESCRIBE_STRUCT(StoredTime, (), (steps, early))

/// All that the scheduler knows of a job that waits.
struct StoredWait {
    Clock clock;
    StoredTime due;
    std::uint64_t periodSteps = 0;
    std::uint64_t periodRest = 0;
    /// While its scene is covered: how long after the clock's latest step that began.
    std::int64_t coveredAfter = 0;
};
BOOST_DESCRIBE_STRUCT(StoredWait, (), (clock, due, periodSteps, periodRest, coveredAfter))

/// A job of an Alarm or a Sequence. It notes when it is due, so that it can be saved, and is used again once it has
/// ended.
class SavedJob : public Job {
public:
    SavedJob() {
        stage = Stage::Finished;
        isSaved = true;
    }

    /// The owning Alarm or Sequence; null once that is destroyed.
    SavedTask* task = nullptr;
    /// Its place among that task's jobs.
    std::uint32_t slot = 0;
    /// Kept by Scheduler::RankOf.
    std::uint32_t rank = 0;

    Clock dueClock;
    std::uint64_t dueStep = 0;
    std::uint64_t dueEarly = 0;
};

}  // namespace detail
}  // namespace tactus
