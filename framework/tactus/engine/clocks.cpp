#include <utility>

#include <tactus/engine/clocks.hpp>
#include <tactus/time/null_time_service.hpp>

namespace tactus::detail {

Clocks::Clocks(Calls& calls, InputLog& input, RandomStreams& random, const std::map<std::string, Rate>& rates)
    : timeline(calls.GetGate(), *this),
      usualService(timeline, calls.Caller()),
      calls(calls),
      input(input),
      random(random) {
    service = &usualService;
    timeline.SetRates(rates);
    for (const char* name : {"Gameplay", "UI", "Background"}) usualService.AddClock(name, {});
}

bool Clocks::HasNullService() const { return dynamic_cast<const NullTimeService*>(service) != nullptr; }

std::unique_ptr<ITimeService> Clocks::SetService(ITimeService* replacement) {
    auto* const plain = dynamic_cast<NullTimeService*>(replacement);
    if (auto* const old = dynamic_cast<NullTimeService*>(service)) old->real = nullptr;
    if (plain != nullptr) plain->real = &usualService;
    service = replacement != nullptr ? replacement : &usualService;
    calls.Caller().stepping = {};
    timeline.SetPlain(plain != nullptr);
    return std::make_unique<TimelineService>(usualService);
}

Scheduler& Clocks::SchedulerFor(NodeId scene) {
    return schedulers.try_emplace(scene, timeline, calls.Caller(), calls.GetEdition()).first->second;
}

void Clocks::EndOwner(NodeId owner) {
    // During a restore the timeline is about to be replaced, or has been refused half way.
    if (calls.GetGate().IsLoading()) return;
    timeline.EndOwner(owner);
    for (const Clock clock : std::exchange(endedClocks, {})) {
        for (auto& [scene, scheduler] : schedulers) scheduler.EndClock(clock);
    }
}

void Clocks::Restart() {
    timeline.Restart();
    timeline.SetPlain(!HasUsualService() && HasNullService());
    input.Restart(Timeline::fixedClocks);
    random.Restart(Timeline::fixedClocks);
    timeline.ForEachClock(
        [&](const ClockRecord& clock) { random.AddClock(Timeline::SlotOf(clock.handle), clock.name); });
}

void Clocks::OnClockAdded(const ClockRecord& clock) {
    input.AddReader(clock.handle, clock.GetMotion());
    random.AddClock(Timeline::SlotOf(clock.handle), Timeline::Label(clock));
}

void Clocks::OnMotionChanged(const ClockRecord& clock) { input.SetMotion(clock.handle, clock.GetMotion()); }

void Clocks::OnClockEnded(const ClockRecord& clock) {
    endedClocks.push_back(clock.handle);
    input.RemoveReader(clock.handle);
    random.RemoveClock(Timeline::SlotOf(clock.handle));
}

}  // namespace tactus::detail
