#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/frames/run_length.hpp>

namespace tactus::detail {

RunLength::RunLength(std::optional<std::chrono::nanoseconds> time, std::optional<std::uint64_t> ticks)
    : time(time), ticks(ticks) {
    if (!time && !ticks) throw InputError("this run would never end; give --for 10s or --ticks 1000");
}

Pacing RunLength::Begin(const SceneManager& manager, Pacing pacing) {
    pacing.until = time.value_or(pacing.until);
    if (!ticks) return pacing;
    clock = manager.GetCurrentScene()->GetClock();
    clockName = Quote(Timeline::Label(SimulationOf(manager).GetTimeline().Get(clock)));
    if (!time && static_cast<double>(*ticks) * manager.Time().StepSize(clock) > ToSeconds(limits::timelineEnd)) {
        throw InputError(
            fmt::format("{} ticks of clock {} are longer than the timeline (146 years)", *ticks, clockName));
    }
    if (*ticks == 0) pacing.until = {};
    pacing.limits.clock = clock;
    pacing.limits.lastTick = *ticks;
    return pacing;
}

void RunLength::Watch(const SceneManager& manager) {
    constexpr std::chrono::minutes patience{10};
    Simulation& simulation = SimulationOf(manager);
    const ClockRecord* const status = simulation.GetTimeline().Find(clock);
    if (status == nullptr) {
        // It may have ended in the very step that was asked for.
        if (simulation.stepper.ReachedLastTick()) return;
        throw InputError(fmt::format("clock {} ended with its scene by {}, before tick {}; use --for", clockName,
                                     FormatDuration(manager.Now()), *ticks));
    }
    const std::chrono::nanoseconds now = manager.Now();
    if (std::exchange(ticksSeen, status->ticks) != status->ticks || status->RunningScale() > 0 ||
        simulation.pending.NextInstant() != neverDue) {
        lastMoving = now;
    } else if (!time && now - lastMoving >= patience) {
        throw InputError(
            fmt::format("clock {} has stood still at tick {} for {} minutes and no input is left, so tick {} may never "
                        "come; use --for",
                        clockName, status->ticks, patience.count(), *ticks));
    }
}

}  // namespace tactus::detail
