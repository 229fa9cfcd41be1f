#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {
namespace {

/// The second half of the first pair whose first half is `key`.
template <class Key, class Item>
std::optional<Item> FirstWith(const std::set<std::pair<Key, Item>>& pairs, Key key) {
    const auto found = pairs.lower_bound({key, Item{}});
    return found != pairs.end() && found->first == key ? std::optional{found->second} : std::nullopt;
}

}  // namespace

void Timeline::RefuseHandle(Clock clock) {
    throw Error(clock == Clock{}
                    ? "this Clock handle is empty; set it from AddClock first"
                    : "this Clock handle is stale: its clock ended with its parent or the node that added it");
}

std::string Timeline::Label(const ClockFacts& clock) {
    return clock.name.empty() ? fmt::format("#{}", clock.handle.id >> Clock::slotBits) : clock.name;
}

std::vector<Clock> Timeline::Roots() const {
    std::vector<Clock> roots;
    for (const ClockRecord& clock : records) {
        if (clock.handle != Clock{} && clock.parent == Clock{}) roots.push_back(clock.handle);
    }
    std::ranges::sort(roots);
    return roots;
}

std::vector<ClockInfo> Timeline::Describe() const {
    std::vector<ClockInfo> infos;
    for (const ClockRecord& clock : records) {
        if (clock.handle == Clock{}) continue;
        ClockInfo& info = infos.emplace_back(ClockInfo{clock.handle,
                                                       clock.name,
                                                       clock.rate,
                                                       static_cast<double>(clock.effectiveScale) / unitScale,
                                                       clock.ticks,
                                                       clock.paused,
                                                       clock.pauses,
                                                       {}});
        if (clock.covered) info.holds.emplace_back("under another scene");
        for (auto hold = holdsByClock.lower_bound({clock.handle, 0});
             hold != holdsByClock.end() && hold->first == clock.handle; ++hold) {
            info.holds.push_back(holds.at(hold->second).reason);
        }
    }
    std::ranges::sort(infos, {}, &ClockInfo::clock);
    return infos;
}

std::uint64_t Timeline::GainInLastFrame(const ClockRecord& clock) const {
    const bool settled = clock.gainFrame == frames;
    const Instant unsettled = std::min(now, frameEnd) - (settled ? clock.gainUntil : frameStart);
    return (settled ? clock.gain : 0) + static_cast<std::uint64_t>(unsettled) * clock.RunningScale();
}

UInt128 Timeline::GainSinceStep(Clock clock, UInt128 earlier) const {
    const ClockRecord& record = Get(clock);
    const std::uint64_t speed = std::uint64_t{record.RunningScale()} * record.rate.Numerator();
    if (stepping == Clock{}) {
        const UInt128 phase = record.accumulator.Phase(now);
        return phase < speed ? phase : 0;
    }
    // How fast it ran until then is not known.
    if (record.changedInStep == steps) return 0;
    const ClockRecord& source = Get(stepping);
    const std::uint64_t sourceSpeed = std::uint64_t{ScaleAsStepBegan(source)} * source.rate.Numerator();
    const UInt128 sourceGain = source.accumulator.Phase(now) + earlier;
    const UInt128 nanoseconds = std::min<UInt128>(sourceGain / sourceSpeed, static_cast<std::uint64_t>(now));
    return nanoseconds * speed + DivideRoundingUp(sourceGain % sourceSpeed * speed, sourceSpeed);
}

std::chrono::nanoseconds Timeline::StepLength() const {
    if (measuredStep == steps) return measuredLength;
    measuredStep = steps;
    const ClockRecord& clock = Get(stepping);
    const std::uint64_t perSecond = clock.rate.Numerator();
    const std::uint64_t scaled = std::uint64_t{std::nano::den} * clock.rate.Denominator();
    const std::uint64_t rest = scaled % perSecond;
    const bool carries = clock.ticks % perSecond * rest % perSecond < rest;
    return measuredLength = std::chrono::nanoseconds{scaled / perSecond + (carries ? 1 : 0)};
}

void Timeline::SetPlain(bool isPlain) {
    if (std::exchange(plain, isPlain) == isPlain) return;
    for (const ClockInfo& info : Describe()) Refresh(Change(info.clock));
}

bool Timeline::IsNameTaken(const std::string& name) const {
    const auto fixed = std::span{records}.first(std::min(fixedClocks, records.size()));
    return !name.empty() && (names.contains(name) || std::ranges::count(fixed, name, &ClockRecord::name) > 0);
}

std::uint64_t Timeline::LongestDelay(Rate rate) {
    const auto second = static_cast<std::uint64_t>(std::chrono::nanoseconds{limits::clockPhase}.count());
    return std::max(second * rate.Numerator(), std::uint64_t{std::nano::den} * rate.Denominator());
}

Clock Timeline::Add(std::string name, Rate rate, const ClockOptions& options, NodeId owner) {
    const Clock parent = options.parent.value_or(Clock{});
    const std::size_t depth = options.parent ? Get(parent).depth + 1U : 0;
    if (!std::in_range<std::int8_t>(options.order))
        throw Error(fmt::format("a clock's order must be from -128 to 127, not {}", options.order));
    if (clocksAdded == mostClocksAdded)
        throw Error(fmt::format("a simulation can add at most {} clocks in all", mostClocksAdded));
    if (depth >= limits::clockDepth)
        throw Error(fmt::format("clocks can be nested at most {} deep", limits::clockDepth));
    if (records.size() - freeSlots.size() >= limits::clocks) {
        throw Error(fmt::format("a simulation can have at most {} clocks", limits::clocks));
    }
    if (name.size() > limits::nameBytes)
        throw Error(fmt::format("a clock's name can have at most {} bytes", limits::nameBytes));
    if (IsNameTaken(name)) throw Error(fmt::format("there is already a clock named {}", Quote(name)));
    if (rates != nullptr && rates->contains(name)) rate = rates->at(name);
    const UInt128 delay = UInt128{static_cast<std::uint64_t>(options.phase.Nanoseconds().count())} * rate.Numerator();
    if (delay > LongestDelay(rate))
        throw Error("a clock's phase can be at most a second, or one step if that is longer");
    gate.Admit();

    const auto slot =
        freeSlots.empty() ? static_cast<std::uint32_t>(records.size()) : freeSlots.extract(freeSlots.begin()).value();
    // Grows by less than double, or a simulation that adds one clock would waste two large records.
    if (slot == records.capacity()) records.reserve(slot + slot / 4 + 1);
    ClockRecord& clock = slot == records.size() ? records.emplace_back() : records[slot];
    clock.handle = Clock{++clocksAdded, slot};
    clock.name = std::move(name);
    clock.rate = rate;
    clock.step = static_cast<double>(rate.Denominator()) / rate.Numerator();
    clock.parent = parent;
    clock.depth = static_cast<std::uint8_t>(depth);
    clock.owner = owner;
    clock.order = static_cast<std::int8_t>(options.order);
    clock.accumulator.SetDelay(static_cast<std::uint64_t>(delay));
    clock.gainFrame = frames;
    clock.gainUntil = std::min(now, frameEnd);

    if (!clock.name.empty() && slot >= fixedClocks) names.insert(clock.name);
    if (owner != 0) clocksByOwner.emplace(owner, clock.handle);
    if (parent != Clock{}) Change(parent).children.insert(clock.handle);
    Derive(clock);
    Schedule(clock, 0);
    watcher.OnClockAdded(clock);
    return clock.handle;
}

void Timeline::SetScale(Clock clock, std::uint32_t millionths) {
    ClockRecord& record = Change(clock);
    gate.Admit();
    record.scale = millionths;
    Refresh(record);
}

void Timeline::ChangePauses(Clock clock, int change) {
    ClockRecord& record = Change(clock);
    const std::int64_t pauses = std::int64_t{record.pauses} + change;
    if (pauses < 0) throw Error(fmt::format("Resume without a Pause, on clock {}", Quote(Label(record))));
    if (pauses > std::numeric_limits<std::int32_t>::max()) throw Error("a clock was paused too many times");
    gate.Admit();
    record.pauses = static_cast<std::int32_t>(pauses);
    Refresh(record);
}

PauseHold Timeline::AddHold(Clock clock, std::string reason, NodeId owner) {
    ClockRecord& record = Change(clock);
    gate.Admit();
    PauseHold hold;
    hold.id = ++holdsTaken;
    hold.timeline = Link(hold.id);
    holds.emplace(hold.id, HoldRecord{clock, owner, std::move(reason)});
    holdsByOwner.emplace(owner, hold.id);
    holdsByClock.emplace(clock, hold.id);
    ++record.holds;
    Refresh(record);
    return hold;
}

void Timeline::ReleaseHold(std::uint64_t hold) noexcept {
    if (gate.IsInLoop()) return gate.NoteChangeInLoop();
    if (const auto link = links.find(hold); link != links.end()) --link->second.tokens;
    if (gate.IsLoading() || !HasHold(hold)) return;
    gate.Note();
    RemoveHold(hold);
}

void Timeline::RemoveHold(std::uint64_t hold) {
    const HoldRecord held = std::move(holds.extract(hold).mapped());
    links.erase(hold);
    holdsByOwner.erase({held.owner, hold});
    holdsByClock.erase({held.clock, hold});
    ClockRecord& record = records[SlotOf(held.clock)];
    --record.holds;
    Refresh(record);
}

void Timeline::SetCovered(NodeId owner, bool covered) {
    for (auto owned = clocksByOwner.lower_bound({owner, {}}); owned != clocksByOwner.end() && owned->first == owner;
         ++owned) {
        ClockRecord& record = Change(owned->second);
        record.covered = covered;
        Refresh(record);
    }
}

void Timeline::EndOwner(NodeId owner) {
    while (const auto clock = FirstWith(clocksByOwner, owner)) Remove(*clock);
    while (const auto hold = FirstWith(holdsByOwner, owner)) RemoveHold(*hold);
}

void Timeline::Remove(Clock clock) {
    ClockRecord& record = Change(clock);
    while (!record.children.empty()) Remove(*record.children.begin());
    while (const auto hold = FirstWith(holdsByClock, clock)) RemoveHold(*hold);
    watcher.OnClockEnded(record);
    if (record.parent != Clock{}) Change(record.parent).children.erase(clock);
    clocksByOwner.erase({record.owner, clock});
    names.erase(record.name);
    queue.Remove(SlotOf(clock));
    freeSlots.insert(SlotOf(clock));
    record = {};
}

void Timeline::Derive(ClockRecord& clock) const {
    clock.effectiveScale = plain ? unitScale : clock.scale;
    clock.paused = clock.covered || (!plain && (clock.pauses > 0 || clock.holds > 0));
    if (clock.parent == Clock{}) return;
    const ClockRecord& parent = records[SlotOf(clock.parent)];
    const std::uint64_t product =
        (std::uint64_t{clock.effectiveScale} * parent.effectiveScale + unitScale / 2) / unitScale;
    clock.effectiveScale =
        static_cast<std::uint32_t>(std::min(product, static_cast<std::uint64_t>(limits::scale) * unitScale));
    clock.paused = clock.paused || parent.paused;
}

void Timeline::Schedule(ClockRecord& clock, UInt128 phase) {
    const std::uint64_t speed = std::uint64_t{clock.RunningScale()} * clock.rate.Numerator();
    clock.accumulator.Restart(now, phase, speed, FullPhase(clock.rate));
    if (speed == 0) {
        queue.Remove(SlotOf(clock.handle));
    } else {
        queue.Set(KeyOf(clock.accumulator.Due(), RankOf(clock)));
    }
}

void Timeline::Refresh(ClockRecord& clock) {
    clock.gain = GainInLastFrame(clock);
    clock.gainFrame = frames;
    clock.gainUntil = std::min(now, frameEnd);
    clock.scaleAtStep = ScaleAsStepBegan(clock);
    clock.changedInStep = steps;

    const Motion motion = clock.GetMotion();
    const std::uint32_t scale = clock.effectiveScale;
    Derive(clock);
    if (clock.GetMotion() == motion && clock.effectiveScale == scale) return;
    Schedule(clock, clock.accumulator.Phase(now));
    if (clock.GetMotion() != motion) watcher.OnMotionChanged(clock);
    for (const Clock child : clock.children) Refresh(records[SlotOf(child)]);
}

std::weak_ptr<Timeline> Timeline::Link(std::uint64_t hold) {
    HoldLink& link = links[hold];
    if (!link.timeline) link.timeline = std::shared_ptr<Timeline>{this, [](Timeline* /*notOwned*/) {}};
    ++link.tokens;
    return link.timeline;
}

void Timeline::EndAbandonedHolds() {
    for (auto next = holdsByOwner.begin(); next != holdsByOwner.end() && next->first == 0;) {
        const std::uint64_t hold = next++->second;
        if (const auto link = links.find(hold); link == links.end() || link->second.tokens == 0) RemoveHold(hold);
    }
}

}  // namespace tactus::detail
