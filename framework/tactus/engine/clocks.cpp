#include <array>
#include <utility>

#include <tactus/core/digest.hpp>
#include <tactus/engine/clocks.hpp>
#include <tactus/time/time_service.hpp>

namespace tactus::detail {

RandomStreams::RandomStreams(std::uint64_t seed) : seed(seed), inUpdate{Make("update", ""), {}} {}

void RandomStreams::Restart(std::size_t clocks) {
    inSteps.clocks.resize(clocks);
    inSteps.named.clear();
    inUpdate.update = Make("update", "");
    inUpdate.named.clear();
}

Rng RandomStreams::Make(std::string_view prefix, std::string_view name) const {
    // Only a long name of the game's own needs the heap.
    std::array<char, 64> bytes;
    const std::size_t size = sizeof seed + prefix.size() + name.size();
    if (size > bytes.size()) return Rng{Digest(ToBytes(seed).append(prefix).append(name))};
    RawWriter{bytes.data()}.Put(seed);
    name.copy(bytes.data() + sizeof seed + prefix.copy(bytes.data() + sizeof seed, prefix.size()), name.size());
    return Rng{Digest({bytes.data(), size})};
}

void RandomStreams::AddClock(std::uint32_t slot, const std::string& label) {
    if (slot >= inSteps.clocks.size()) inSteps.clocks.resize(slot + 1);
    *inSteps.clocks[slot].rng = Make("clock:", label);
}

Rng& RandomStreams::Named(std::string_view name, bool fromUpdate) {
    if (const auto hashed = inSteps.named.find(name); hashed != inSteps.named.end()) return hashed->second;
    auto stream = inUpdate.named.find(name);
    if (stream == inUpdate.named.end()) stream = inUpdate.named.emplace(name, Make("named:", name)).first;
    return fromUpdate ? stream->second : inSteps.named.insert(inUpdate.named.extract(stream)).position->second;
}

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
