#include <algorithm>

#include <tactus/tasks/scheduler.hpp>
#include <tactus/tasks/stopwatch.hpp>

namespace tactus::detail {

std::chrono::nanoseconds Stopwatch::Start(Job& timed) {
    *this = {.job = &timed, .start = timed.scheduler->StartTiming(timed)};
    return timed.scheduler->IsExact() ? Lap() : measured;
}

std::chrono::nanoseconds Stopwatch::Lap() {
    const Scheduler& scheduler = *job->scheduler;
    const std::chrono::nanoseconds lap =
        scheduler.IsExact() ? std::max(scheduler.TimeSince(*job, start), measured) - measured : scheduler.StepLength();
    measured += lap;
    return lap;
}

void Stopwatch::GiveBack(std::chrono::nanoseconds leftOver) const {
    job->scheduler->EndTiming(*job, start, measured - std::min(leftOver, measured));
}

}  // namespace tactus::detail
