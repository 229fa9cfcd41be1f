#include <tactus/core/limits.hpp>
#include <tactus/time/step_queue.hpp>

namespace tactus::detail {

void Accumulator::Restart(Instant now, UInt128 startPhase, std::uint64_t newSpeed, UInt128 newFull) {
    constexpr auto end = static_cast<std::uint64_t>(limits::timelineEnd.count());
    anchor = now;
    phase = startPhase;
    speed = newSpeed;
    full = newFull;
    steady = false;
    due = neverDue;
    if (speed == 0) return;
    const UInt128 needed = full + DelayPhase();
    if (phase >= needed) {
        due = now;
        return;
    }
    const UInt128 wait = DivideRoundingUp(needed - phase, speed);
    if (wait > end - static_cast<std::uint64_t>(now)) return;
    due = now + static_cast<Instant>(wait);

    const UInt128 wholePeriod = full / speed;
    if (wholePeriod >= end / 2 || delay != 0) return;
    steady = true;
    excess = static_cast<std::uint64_t>(phase + wait * speed - full);
    period = static_cast<std::int64_t>(wholePeriod);
    periodRest = static_cast<std::uint64_t>(full - wholePeriod * speed);
}

void Accumulator::StepUnsteadily() {
    const UInt128 rest = Progress(due) - full;
    delay = 0;
    Restart(due, rest, speed, full);
}

}  // namespace tactus::detail
