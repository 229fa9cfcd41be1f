#include <tactus/tasks/scheduler.hpp>
#include <tactus/tasks/task.hpp>

namespace tactus {

void detail::CoroutineJob::Resume(Task& first) {
    TaskPromise& promise = first.frame.promise();
    if (promise.job == nullptr) {
        promise.job = this;
        resumable = first.frame;
    }
    for (ready = true; ready && resumable && IsActive();) resumable.resume();
    if (promise.error) std::rethrow_exception(promise.error);
    if (first.frame.done()) End(Stage::Finished);
}

// The tasks that this one awaits are destroyed from the innermost out, in a loop, so that no chain is too long for the
// stack.
void Task::Destroy() {
    if (detail::CoroutineJob* const job = frame.promise().job; job != nullptr && !frame.done()) {
        while (job->resumable != frame) {
            const detail::TaskFrame inner = std::exchange(job->resumable, job->resumable.promise().parent);
            inner.promise().holder->frame = {};
            inner.destroy();
        }
        job->resumable = frame.promise().parent;
    }
    frame.destroy();
}

bool Task::await_ready() const {
    if (!frame || frame.promise().job != nullptr) throw Error("a Task can be awaited only once");
    return false;
}

void Task::await_suspend(detail::TaskFrame waiter) {
    detail::TaskPromise& promise = frame.promise();
    promise.job = waiter.promise().job;
    promise.parent = waiter;
    promise.job->resumable = frame;
}

void Task::await_resume() const {
    if (frame.promise().error) std::rethrow_exception(frame.promise().error);
}

void TaskHandle::Cancel() const {
    if (!IsActive()) return;
    job->scheduler->ExpectThread();
    job->End(detail::Job::Stage::Cancelled);
}

void TaskHandle::await_suspend(detail::TaskFrame waiter) const {
    detail::CoroutineJob* const waiting = waiter.promise().job;
    if (waiting == job.get()) throw Error("a coroutine cannot wait for itself");
    if (!job->waiters) job->waiters = std::make_unique<std::vector<detail::JobRef>>();
    std::vector<detail::JobRef>& waiters = *job->waiters;
    // Before the list grows, so that waiters which were cancelled do not pile up behind a long task.
    if (waiters.size() == waiters.capacity()) {
        std::erase_if(waiters, [](const detail::JobRef& other) { return !other->IsActive(); });
    }
    waiters.emplace_back(waiting);
    waiting->ready = false;
}

}  // namespace tactus
