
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

void FrameWait::await_suspend(TaskFrame waiter) {
    CoroutineJob& job = *waiter.promise().job;
    job.scheduler->WaitForFrame(job);
    job.ready = false;
}

}  // namespace tactus::detail
