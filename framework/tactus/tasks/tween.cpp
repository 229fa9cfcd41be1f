#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/tasks/scheduler.hpp>
#include <tactus/tasks/tween.hpp>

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

namespace detail {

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

namespace {

/// `distance` times a factor of 0 or more, rounded. A double alone would lose the last 11 bits of the distance.
UInt128 ScaleDistance(std::uint64_t distance, double factor) {
    constexpr double unit = 0x1p64;
    if (factor >= unit) return UInt128{distance} << 64U;
    const double units = std::floor(factor);
    const UInt128 rest = UInt128{distance} * static_cast<std::uint64_t>((factor - units) * unit);
    return UInt128{distance} * static_cast<std::uint64_t>(units) + ((rest + (UInt128{1} << 63U)) >> 64U);
}

}  // namespace

Phase::Phase(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds length, const Curve& curve)
    : fraction(curve.At(static_cast<double>(elapsed.count()) / static_cast<double>(length.count()))) {
    if (curve.IsLinear()) {
        part = static_cast<std::uint64_t>(elapsed.count());
        whole = static_cast<std::uint64_t>(length.count());
    }
}

std::uint64_t MixWhole(std::uint64_t from, std::uint64_t to, std::uint64_t most, const Phase& phase) {
    if (std::isnan(phase.fraction)) return from;
    const std::uint64_t distance = std::max(from, to) - std::min(from, to);
    const UInt128 covered = phase.whole > 0 ? (UInt128{distance} * phase.part + phase.whole / 2) / phase.whole
                                            : ScaleDistance(distance, std::fabs(phase.fraction));
    const bool rises = (to > from) == (phase.fraction > 0);
    const auto step = static_cast<std::uint64_t>(std::min<UInt128>(covered, rises ? most - from : from));
    return rises ? from + step : from - step;
}

std::chrono::nanoseconds AdvanceUpTo(std::chrono::nanoseconds& elapsed, std::chrono::nanoseconds length,
                                     Duration time) {
    const std::chrono::nanoseconds used = std::min(time.Nanoseconds(), length - elapsed);
    elapsed += used;
    return time.Nanoseconds() - used;
}

void CheckLoadedTimes(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds length) {
    if (elapsed < 0ns || elapsed > length || length > limits::timelineEnd) {
        throw FormatError("a tween or a motion has a time that it cannot have");
    }
}

}  // namespace detail
}  // namespace tactus
