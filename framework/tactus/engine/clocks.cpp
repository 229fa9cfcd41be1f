#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/engine/clocks.hpp>

namespace tactus::detail {
namespace {

std::uint32_t ToMillionths(double scale) {
    if (std::isnan(scale) || scale < 0 || scale > limits::scale) {
        throw Error(fmt::format("a time scale must be from 0 to {}, not {}", limits::scale, scale));
    }
    return static_cast<std::uint32_t>(std::round(scale * unitScale));
}

}  // namespace

double TimelineService::ScaledStep(std::uint32_t millionths) const {
    const ClockRecord& stepping = timeline.Get(timeline.Stepping());
    return stepping.step * (static_cast<double>(millionths) / timeline.ScaleAsStepBegan(stepping));
}

double TimelineService::DeltaTime(Clock clock) const {
    const ClockRecord& record = timeline.Get(clock);
    if (clock == timeline.Stepping() || caller.startingOrStopping) return record.step;
    if (record.paused) return 0;
    if (InStep()) return ScaledStep(timeline.ScaleAsStepBegan(record));
    return static_cast<double>(timeline.GainInLastFrame(record)) / (1e9 * unitScale);
}

double TimelineService::FixedDeltaTime(Clock clock) const {
    if (InStep() || caller.startingOrStopping) return DeltaTime(clock);
    const ClockRecord& record = timeline.Get(clock);
    return record.step * (static_cast<double>(record.RunningScale()) / unitScale);
}

double TimelineService::UnscaledDeltaTime(Clock clock) const {
    const ClockRecord& record = timeline.Get(clock);
    if (caller.startingOrStopping) return record.step;
    return InStep() ? ScaledStep(unitScale) : ToSeconds(std::chrono::nanoseconds{timeline.LastFrameLength()});
}

double TimelineService::Alpha(Clock clock) const {
    // A covered scene takes no steps, so following a running clock would move it back and forth between its last two.
    return caller.drawsCovered && timeline.Get(clock).RunningScale() > 0 ? 0 : ShareOfStep(clock);
}

double TimelineService::ShareOfStep(Clock clock) const {
    const Accumulator& accumulator = timeline.Get(clock).accumulator;
    if (clock == timeline.Stepping()) return 0;
    return std::min(
        1.0, static_cast<double>(accumulator.Progress(timeline.Now())) / static_cast<double>(accumulator.Full()));
}

double TimelineService::Time(Clock clock) const {
    const ClockRecord& record = timeline.Get(clock);
    // Dividing last makes whole seconds exact.
    return (static_cast<double>(record.ticks) + ShareOfStep(clock)) * record.rate.Denominator() /
           record.rate.Numerator();
}

double TimelineService::UnscaledTime(Clock clock) const {
    static_cast<void>(timeline.Get(clock));
    return ToSeconds(std::chrono::nanoseconds{timeline.Now()});
}

Clock TimelineService::AddClock(std::string name, Rate rate, const ClockOptions& options) {
    return timeline.Add(std::move(name), rate, options, caller.node);
}

double TimelineService::GetTimeScale(Clock clock) const {
    return static_cast<double>(timeline.Get(clock).scale) / unitScale;
}

void TimelineService::SetTimeScale(Clock clock, double scale) { timeline.SetScale(clock, ToMillionths(scale)); }

PauseHold TimelineService::Hold(Clock clock, std::string reason) {
    return timeline.AddHold(clock, std::move(reason), caller.node);
}

void TimelineService::SetGlobalTimeScale(double scale) {
    for (const Clock root : timeline.Roots()) SetTimeScale(root, scale);
}

void TimelineService::PauseAll() {
    for (const Clock root : timeline.Roots()) Pause(root);
}

void TimelineService::ResumeAll() {
    for (const Clock root : timeline.Roots()) {
        if (GetPauseCount(root) > 0) Resume(root);
    }
}

RandomStreams::RandomStreams(std::uint64_t seed) : seed(seed), inUpdate{Make("update", ""), {}} {}

void RandomStreams::Restart(std::size_t clocks) {
    inSteps.clocks.resize(clocks);
    inSteps.named.clear();
    inUpdate.update = Make("update", "");
    inUpdate.named.clear();
}

void RandomStreams::Reseed(std::uint64_t newSeed, const Timeline& timeline) {
    seed = newSeed;
    timeline.ForEachClock(
        [&](const ClockRecord& clock) { AddClock(Timeline::SlotOf(clock.handle), Timeline::Label(clock)); });
    inUpdate.update = Make("update", "");
    for (NamedStreams* streams : {&inSteps.named, &inUpdate.named}) {
        for (auto& [name, stream] : *streams) stream = Make("named:", name);
    }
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
