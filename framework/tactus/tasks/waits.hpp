#pragma once

#include <tactus/tasks/task.hpp>
#include <tactus/tasks/timer.hpp>

// What a coroutine can co_await, besides a Task and a TaskHandle.
// g++ 12 warns of a coroutine in a header that holds a lambda from an unnamed namespace.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

namespace tactus {
namespace detail {

struct [[nodiscard]] TimeWait : std::suspend_always {
    void await_suspend(TaskFrame waiter) const;

    std::chrono::nanoseconds duration;
    std::optional<Clock> clock;
};

struct [[nodiscard]] StepWait : std::suspend_always {
    void await_suspend(TaskFrame waiter);
    std::chrono::nanoseconds await_resume() const;  // NOLINT(modernize-use-nodiscard)

    std::optional<Clock> clock;
    const Scheduler* scheduler = nullptr;
};

struct [[nodiscard]] FrameWait : std::suspend_always {
    static void await_suspend(TaskFrame waiter);
};

/// Does not wait: it tells a coroutine which job it runs in.
struct OwnJob : std::suspend_always {
    bool await_suspend(TaskFrame waiter) { return job = waiter.promise().job, false; }
    [[nodiscard]] Job& await_resume() const { return *job; }

    Job* job = nullptr;
};

template <class Motion, class Apply>
Task PlayToEnd(Played<Motion> played, Apply apply) {
    Stopwatch watch;
    Job& job = co_await OwnJob{};
    std::chrono::nanoseconds leftOver{};
    for (std::chrono::nanoseconds lap = watch.Start(job);; lap = watch.Lap()) {
        if constexpr (std::is_same_v<decltype(played.Advance(lap)), std::chrono::nanoseconds>) {
            if (lap > 0ns) leftOver = played.Advance(lap);
        } else if (lap > 0ns) {
            played.Advance(lap);
        }
        apply(played.Get().Value());
        if (played.Get().IsDone()) break;
        co_await StepWait{};
    }
    watch.GiveBack(leftOver);
}

}  // namespace detail

/// Resumes in the first step by which that much of the clock's time has passed. Waits in a row do not drift.
/// Without a clock, these wait on the one that the coroutine was started on.
inline detail::TimeWait Wait(Duration duration, std::optional<Clock> clock = {}) {
    return {{}, duration.Nanoseconds(), clock};
}

/// Resumes in the clock's next step, and gives that step's length.
inline detail::StepWait NextStep(std::optional<Clock> clock = {}) { return {{}, clock}; }

/// Resumes after the next Update.
inline detail::FrameWait NextFrame() { return {}; }

/// Asks now, and then in each step.
template <class Condition>
Task WaitUntil(Condition condition) {
    while (!condition()) co_await NextStep();
}

/// Advances a tween or a motion in each step until it is done. `apply` gets its value now and after each step.
/// One given by name is advanced in place; if it is destroyed meanwhile, a copy plays on.
template <class Motion, class Apply>
Task Play(Motion&& motion, Apply apply) {
    return detail::PlayToEnd(detail::Played<Motion>{std::forward<Motion>(motion)}, std::move(apply));
}

/// For one that is read elsewhere.
template <class Motion>
Task Play(Motion& motion) {
    return Play(motion, [](const auto& /*value*/) {});
}

}  // namespace tactus

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
