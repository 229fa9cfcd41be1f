#include <algorithm>

#include <tactus/tasks/scheduler.hpp>
#include <tactus/tasks/waits.hpp>

namespace tactus::detail {

// Each await_suspend clears `ready` last. If the scheduler throws, the coroutine is thus resumed, with the exception.

void TimeWait::await_suspend(TaskFrame waiter) const {
    CoroutineJob& job = *waiter.promise().job;
    job.scheduler->Wait(job, clock.value_or(job.clock), duration);
    job.ready = false;
}

void StepWait::await_suspend(TaskFrame waiter) {
    CoroutineJob& job = *waiter.promise().job;
    scheduler = job.scheduler;
    job.scheduler->WaitForStep(job, clock.value_or(job.clock));
    job.ready = false;
}

std::chrono::nanoseconds StepWait::await_resume() const { return scheduler->StepLength(); }

bool Stopwatch::Starter::await_suspend(TaskFrame waiter) const {
    watch->job = waiter.promise().job;
    watch->start = watch->job->scheduler->StartTiming(*watch->job);
    return false;
}

std::chrono::nanoseconds Stopwatch::Lap() {
    const Scheduler& scheduler = *job->scheduler;
    const bool isFirst = !measured;
    const std::chrono::nanoseconds before = measured.value_or(0ns);
    measured = std::max(before, scheduler.TimeSince(*job, start));
    if (scheduler.IsExact()) return *measured - before;
    return isFirst ? 0ns : scheduler.StepLength();
}

void Stopwatch::GiveBack(std::chrono::nanoseconds leftOver) const {
    job->scheduler->EndTiming(*job, start, *measured - std::min(leftOver, *measured));
}

void FrameWait::await_suspend(TaskFrame waiter) {
    CoroutineJob& job = *waiter.promise().job;
    job.scheduler->WaitForFrame(job);
    job.ready = false;
}

}  // namespace tactus::detail
