#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/tasks/scheduler.hpp>
#include <tactus/tasks/timer.hpp>

namespace tactus {

Timer::Timer(Duration delay) : state{.period = delay.Nanoseconds(), .count = 1} {}

Timer Timer::Every(Duration period) {
    if (period.Nanoseconds() == 0ns) throw Error("a repeating timer needs a period of at least 1 ns");
    Timer timer{period};
    timer.state.count = endless;
    return timer;
}

Timer Timer::Every(Duration period, std::int64_t count) {
    if (count < 0) throw Error(fmt::format("a timer cannot fire {} times", count));
    Timer timer = Every(period);
    timer.state.count = count;
    return timer;
}

std::int64_t Timer::Advance(Duration time) {
    if (IsDone()) return 0;
    state.elapsed += time.Nanoseconds();
    if (state.elapsed < state.period) return 0;

    std::int64_t firings = state.period == 0ns ? 1 : state.elapsed / state.period;
    if (state.count != endless) {
        firings = std::min(firings, state.count - state.fired);
        state.fired += firings;
    }
    state.elapsed = IsDone() ? 0ns : state.elapsed % state.period;
    return firings;
}

void Timer::Restart() {
    state.elapsed = 0ns;
    state.fired = 0;
}

std::chrono::nanoseconds Timer::Remaining() const { return IsDone() ? 0ns : state.period - state.elapsed; }

double Timer::Progress() const {
    if (IsDone()) return 1;
    if (state.elapsed == 0ns) return 0;
    return static_cast<double>(state.elapsed.count()) / static_cast<double>(state.period.count());
}

void StateAs<Timer>::Load(Timer& timer, const Timer::State& state) {
    const bool repeats = state.count == Timer::endless || state.count > 1;
    const bool timesFit = state.period >= (repeats ? 1ns : 0ns) && state.period <= detail::limits::timelineEnd &&
                          state.elapsed >= 0ns && state.elapsed < std::max(state.period, 1ns);
    const bool countsFit =
        state.count >= Timer::endless && state.fired >= 0 && state.fired <= std::max<std::int64_t>(state.count, 0);
    if (!timesFit || !countsFit) throw detail::FormatError("a timer has a time or a count that it cannot have");
    timer.state = state;
}

}  // namespace tactus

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
