#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/pacing.hpp>

namespace tactus::detail {

void ValidateSpeed(double speed) {
    constexpr double slowest = 0.001;
    constexpr double fastest = 1'000'000;
    if (speed == flatOut || (speed >= slowest && speed <= fastest)) return;
    throw InputError(fmt::format("a speed must be from {} to {}, not {}", slowest, fastest, speed));
}

void Validate(const Pacing& pacing) {
    ValidateSpeed(pacing.speed);
    const double leastFps = std::chrono::duration<double>{1} / limits::frameLength;
    if (pacing.fps.Hertz() < leastFps) {
        throw InputError(fmt::format("the frame rate must be at least {}, not {}", leastFps, FormatRate(pacing.fps)));
    }
    if (pacing.spin.count() < 0 || pacing.spin > limits::frameLength) {
        throw InputError("the spin before a frame must be from 0 to 250 ms");
    }
    if (pacing.until.count() < 0 || pacing.until > limits::timelineEnd) {
        throw InputError("a run must end on the timeline, from 0 to 2^62 ns");
    }
}

void Launch::LoadInto(SceneManager& manager) const {
    manager.LoadScene(scene);
    if (settings.rates.empty()) return;
    std::vector<std::string> names;
    for (const ClockInfo& clock : manager.Clocks()) {
        if (!clock.name.empty()) names.push_back(clock.name);
    }
    for (const auto& [name, rate] : settings.rates) {
        if (std::ranges::find(names, name) == names.end()) throw InputError(UnknownName("clock", name, names));
    }
}

RunLength::RunLength(std::optional<std::chrono::nanoseconds> time, std::optional<std::uint64_t> ticks)
    : time(time), ticks(ticks) {
    if (!time && !ticks) throw InputError("this run would never end; give --for 10s or --ticks 1000");
}

Pacing RunLength::Begin(const SceneManager& manager, Pacing pacing) {
    if (time) pacing.until = InstantAfter(manager.Now(), *time);
    if (!ticks) return pacing;
    clock = manager.GetCurrentScene()->GetClock();
    clockName = Quote(Timeline::Label(SimulationOf(manager).GetTimeline().Get(clock)));
    if (!time && static_cast<double>(*ticks) * manager.Time().StepSize(clock) > ToSeconds(limits::timelineEnd)) {
        throw InputError(
            fmt::format("{} ticks of clock {} are longer than the timeline (146 years)", *ticks, clockName));
    }
    if (*ticks == 0) pacing.until = {};
    firstTick = ticksSeen = manager.Time().Ticks(clock);
    lastMoving = manager.Now();
    pacing.limits.clock = clock;
    pacing.limits.lastTick = firstTick + std::min(*ticks, ~firstTick);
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
