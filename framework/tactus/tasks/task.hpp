#pragma once

#include <coroutine>
#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

#include <tactus/core/duration.hpp>
#include <tactus/tasks/job.hpp>

namespace tactus {
namespace detail {

/// A member that lets others learn whether its owner still exists. It is no part of the owner's value: a copy gets a
/// flag of its own.
class LivenessFlag {
public:
    LivenessFlag() = default;
    LivenessFlag(const LivenessFlag& /*other*/) noexcept {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
    LivenessFlag& operator=(const LivenessFlag& /*other*/) noexcept { return *this; }

    /// Expires with the owner.
    [[nodiscard]] std::weak_ptr<const void> Watch() {
        if (!mark) mark = std::make_shared<const char>();
        return mark;
    }

private:
    std::shared_ptr<const char> mark;
};

class Playable {
    template <class>
    friend class Played;

    LivenessFlag lifeline;
};

/// The tween or motion that a Play advances. This general case, for a value that Play owns or a class of the game's
/// own, needs no liveness check.
template <class Motion>
class Played {
public:
    explicit Played(Motion&& given) : motion(std::forward<Motion>(given)) {}

    auto& Get() { return motion; }
    auto Advance(auto time) { return motion.Advance(time); }

private:
    Motion motion;
};

/// The caller's tween or motion for as long as it exists, and then a copy. A reference alone would not do: it may be to
/// a local, or to the temporary in `Play(Motion<double>{}.To(5, 1s), set)`.
template <class Motion>
    requires std::is_base_of_v<Playable, Motion> && std::is_copy_constructible_v<Motion>
class Played<Motion&> {
public:
    explicit Played(Motion& given) : original(&given), alive(given.lifeline.Watch()), copy(given) {}

    Motion& Get() { return alive.expired() ? copy : *original; }
    auto Advance(auto time) {
        const auto leftOver = copy.Advance(time);
        return alive.expired() ? leftOver : original->Advance(time);
    }

private:
    Motion* original;
    std::weak_ptr<const void> alive;
    Motion copy;
};

}  // namespace detail

class Task;

namespace detail {

struct TaskPromise;
using TaskFrame = std::coroutine_handle<TaskPromise>;

/// The coroutines of one StartCoroutine: the first, and those that it awaits in turn.
class CoroutineJob : public Job {
public:
    /// Resumed next. A loop resumes them, so that the stack does not grow with the tasks that are awaited.
    TaskFrame resumable;
    /// False once it waits for the scheduler.
    bool ready = true;

protected:
    void Resume(Task& first);
};

struct TaskPromise {
    struct Return : std::suspend_always {
        static void await_suspend(std::coroutine_handle<TaskPromise> ending) noexcept {
            ending.promise().job->resumable = ending.promise().parent;
        }
    };

    Task get_return_object();
    static std::suspend_always initial_suspend() noexcept { return {}; }
    static Return final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { error = std::current_exception(); }

    CoroutineJob* job = nullptr;
    TaskFrame parent;
    /// The Task that owns this coroutine.
    Task* holder = nullptr;
    std::exception_ptr error;
};

}  // namespace detail

/// What a coroutine returns. It does nothing until it is awaited, or given to StartCoroutine by a callable.
class [[nodiscard]] Task {
public:
    using promise_type = detail::TaskPromise;

    Task(Task&& other) noexcept : Task(std::exchange(other.frame, {})) {}
    Task& operator=(Task&&) = delete;
    ~Task() {
        if (frame) Destroy();
    }

    /// Awaiting a task runs it at once, and gives its exception if it throws.
    [[nodiscard]] bool await_ready() const;
    void await_suspend(detail::TaskFrame waiter);
    void await_resume() const;

private:
    friend struct detail::TaskPromise;
    friend class detail::CoroutineJob;

    explicit Task(detail::TaskFrame frame) : frame(frame) {
        if (frame) frame.promise().holder = this;
    }
    void Destroy();

    detail::TaskFrame frame;
};

/// Refers to a callback or a coroutine that was started. Dropping it cancels nothing. It cannot be state.
class TaskHandle {
public:
    TaskHandle() = default;
    explicit TaskHandle(detail::JobRef job) : job(std::move(job)) {}

    /// False once it has finished or been cancelled.
    [[nodiscard]] bool IsActive() const { return job.get() != nullptr && job->IsActive(); }
    /// A coroutine's locals are destroyed at once or, if it is running, at its next co_await.
    void Cancel() const;

    /// `co_await handle` waits for it to end, and gives false if it was cancelled.
    [[nodiscard]] bool await_ready() const { return !IsActive(); }
    void await_suspend(detail::TaskFrame waiter) const;
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    bool await_resume() const { return job.get() != nullptr && job->stage == detail::Job::Stage::Finished; }

private:
    detail::JobRef job;
};

namespace detail {

inline Task TaskPromise::get_return_object() { return Task{TaskFrame::from_promise(*this)}; }

template <class Callable>
class CallableJob final : public CoroutineJob {
public:
    explicit CallableJob(Callable&& callable) : callable(std::move(callable)) {}

private:
    void Call() override { Resume(task ? *task : task.emplace((*callable)())); }
    void Release() override {
        task.reset();
        callable.reset();
    }

    /// A lambda's captures live here, and not in its coroutine.
    std::optional<Callable> callable;
    std::optional<Task> task;
};

template <class Callable>
JobRef MakeCoroutineJob(Callable callable) {
    static_assert(std::is_invocable_r_v<Task, Callable&>,
                  "StartCoroutine takes a callable that returns Task, such as [this] { return Fade(); } or "
                  "[this]() -> Task { co_await Wait(1s); }.");
    return JobRef{new CallableJob<Callable>{std::move(callable)}};
}

}  // namespace detail
}  // namespace tactus
