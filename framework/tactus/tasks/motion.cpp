#include <fmt/format.h>

#include <tactus/tasks/motion.hpp>
#include <tactus/tasks/scheduler.hpp>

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

namespace {

[[noreturn]] void RefuseLongMotion() {
    throw Error("a motion cannot be longer than the timeline, which ends at 2^62 ns (146 years)");
}

std::size_t DepthAround(const Extent& part) {
    if (part.depth >= limits::motionDepth) {
        throw Error(fmt::format("the groups and loops of a motion nest more than {} deep", limits::motionDepth));
    }
    return part.depth + 1;
}

}  // namespace

Extent Extent::OfMove(std::chrono::nanoseconds length, bool hasTarget) {
    return {Duration{length}.Nanoseconds(), hasTarget};
}

Extent Extent::Joined(MotionKind kind, const Extent& part) const {
    Extent joined{std::max(length, part.length), hasTarget || part.hasTarget, std::max(depth, DepthAround(part))};
    if (kind == MotionKind::Parallel) {
        if (hasTarget && part.hasTarget) {
            throw Error("of motions that run together, only one can have a start or a To; move the others with By");
        }
    } else if (length == endless) {
        throw Error("nothing can follow a motion that repeats for ever");
    } else if (part.length != endless) {
        if (part.length > limits::timelineEnd - length) RefuseLongMotion();
        joined.length = length + part.length;
    }
    return joined;
}

Extent Extent::Wrapped(MotionKind kind, std::int64_t count) const {
    if (length == endless) throw Error("a motion that repeats for ever cannot be repeated or reversed");
    if (kind == MotionKind::Forever) {
        if (length == 0ns) throw Error("a motion that takes no time cannot repeat for ever");
        return {endless, hasTarget, DepthAround(*this)};
    }
    const std::int64_t rounds = kind == MotionKind::Yoyo ? 2 : count;
    if (rounds < 0) throw Error(fmt::format("a motion cannot run {} times", rounds));
    if (rounds > 0 && length > limits::timelineEnd / rounds) RefuseLongMotion();
    return {length * rounds, hasTarget, DepthAround(*this)};
}

}  // namespace tactus::detail
