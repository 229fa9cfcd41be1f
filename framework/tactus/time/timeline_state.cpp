#include <span>
#include <utility>

#include <tactus/core/limits.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {
namespace {

void ExpectOfClocks(bool holds) {
    if (!holds) throw FormatError("its clocks do not fit together");
}

}  // namespace

void Timeline::Save(TimelineState& state) const {
    state.now = now;
    state.clocksAdded = clocksAdded;
    state.holdsTaken = holdsTaken;
    state.plain = plain;
    state.holds = holds;
    state.clocks.resize(records.size() - freeSlots.size());
    auto stored = state.clocks.begin();
    for (const ClockRecord& clock : records) {
        if (clock.handle == Clock{}) continue;
        const UInt128 phase = clock.accumulator.Phase(now);
        stored->phase = {static_cast<std::uint64_t>(phase), static_cast<std::uint64_t>(phase >> 64U)};
        static_cast<ClockFacts&>(*stored++) = clock;
    }
}

void Timeline::Save(LastFrameState& state) const {
    state.start = frameStart;
    state.end = frameStart + LastFrameLength();
    state.gains.clear();
    for (const ClockRecord& clock : records) {
        if (clock.handle != Clock{}) state.gains.push_back(GainInLastFrame(clock));
    }
}

void Timeline::Save(std::vector<StoredTiming>& timings) const {
    timings.clear();
    ForEachClock([&](const ClockRecord& clock) {
        if (clock.order != 0 || clock.accumulator.Delay() != 0)
            timings.push_back({clock.handle, clock.order, clock.accumulator.Delay()});
    });
}

void Timeline::Load(const TimelineState& state, const LastFrameState& lastFrame,
                    const std::vector<StoredTiming>& timings, std::size_t slots) {
    ExpectOfClocks(0 <= lastFrame.start && lastFrame.start <= lastFrame.end && lastFrame.end <= state.now &&
                   state.now <= limits::timelineEnd.count() && lastFrame.gains.size() == state.clocks.size() &&
                   slots <= limits::clocks && state.clocksAdded <= mostClocksAdded);
    now = state.now;
    clocksAdded = state.clocksAdded;
    plain = state.plain;
    frameStart = lastFrame.start;
    frameEnd = lastFrame.end;
    if (!HasSameClocks(state, slots)) LoadTree(state, slots);
    for (std::size_t index = 0; index < state.clocks.size(); ++index)
        LoadClock(state.clocks[index], lastFrame.gains[index]);
    for (const StoredTiming& timing : timings) {
        ExpectOfClocks(Has(timing.clock) && timing.delay <= LongestDelay(Get(timing.clock).rate));
        Change(timing.clock).order = timing.order;
        Change(timing.clock).accumulator.SetDelay(timing.delay);
    }
    LoadHolds(state);
    for (const StoredClock& stored : state.clocks) {
        if (stored.parent == Clock{}) DeriveTree(Change(stored.handle), 0);
    }
    for (const StoredClock& stored : state.clocks) {
        const UInt128 phase = UInt128{stored.phase[1]} << 64U | stored.phase[0];
        ClockRecord& clock = Change(stored.handle);
        ExpectOfClocks(phase < 2 * FullPhase(clock.rate) + clock.accumulator.DelayPhase());
        Schedule(clock, phase);
    }
}

void Timeline::SetRates(const std::map<std::string, Rate>& byName) {
    if (std::exchange(rates, &byName) == &byName) return;
    for (ClockRecord& clock : std::span{records}.first(std::min(fixedClocks, records.size()))) {
        if (const auto given = byName.find(clock.name); given != byName.end()) clock.rate = given->second;
    }
}

void Timeline::Restart() {
    now = frameStart = frameEnd = 0;
    if (std::exchange(clocksAdded, fixedClocks) != fixedClocks) {
        records.resize(fixedClocks);
        freeSlots.clear();
        names.clear();
        clocksByOwner.clear();
    }
    if (holdsTaken != 0) LoadHolds({});
    queue.Clear();
    for (ClockRecord& clock : records) {
        clock.scale = unitScale;
        clock.pauses = 0;
        clock.ticks = 0;
        if (!clock.children.empty()) clock.children.clear();
        BeginAfresh(clock, 0);
        Derive(clock);
        Schedule(clock, 0);
    }
}

bool Timeline::HasSameClocks(const TimelineState& state, std::size_t slots) const {
    if (slots != records.size() || state.clocks.size() != slots - freeSlots.size()) return false;
    auto stored = state.clocks.begin();
    return std::ranges::all_of(records, [&](const ClockRecord& clock) {
        if (clock.handle == Clock{}) return true;
        const StoredClock& other = *stored++;
        return clock.handle == other.handle && clock.parent == other.parent && clock.owner == other.owner &&
               clock.name == other.name;
    });
}

void Timeline::LoadTree(const TimelineState& state, std::size_t slots) {
    for (std::uint32_t slot = 0; slot < records.size(); ++slot) queue.Remove(slot);
    records.assign(slots, {});
    freeSlots.clear();
    names.clear();
    clocksByOwner.clear();
    for (const StoredClock& stored : state.clocks) {
        const std::uint32_t slot = SlotOf(stored.handle);
        ExpectOfClocks(stored.handle != Clock{} && slot < slots && records[slot].handle == Clock{} &&
                       !IsNameTaken(stored.name));
        if (!stored.name.empty() && slot >= fixedClocks) names.insert(stored.name);
        static_cast<ClockFacts&>(records[slot]) = stored;
        if (stored.owner != 0) clocksByOwner.emplace(stored.owner, stored.handle);
    }
    for (const Clock fixed : {Clock::Gameplay, Clock::UI, Clock::Background}) {
        ExpectOfClocks(Has(fixed) && Get(fixed).owner == 0 && Get(fixed).parent == Clock{});
    }
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
        const ClockRecord& clock = records[slot];
        if (clock.handle == Clock{}) freeSlots.insert(slot);
        if (clock.parent == Clock{}) continue;
        ExpectOfClocks(Has(clock.parent) && clock.parent < clock.handle);
        Change(clock.parent).children.insert(clock.handle);
    }
}

void Timeline::LoadClock(const StoredClock& stored, std::uint64_t gain) {
    const std::uint64_t age = stored.handle.id >> Clock::slotBits;
    ExpectOfClocks(age > 0 && age <= clocksAdded && stored.scale <= limits::scale * unitScale && stored.pauses >= 0);
    ClockRecord& clock = Change(stored.handle);
    static_cast<ClockFacts&>(clock) = stored;
    BeginAfresh(clock, gain);
}

void Timeline::BeginAfresh(ClockRecord& clock, std::uint64_t gain) const {
    clock.step = static_cast<double>(clock.rate.Denominator()) / clock.rate.Numerator();
    clock.lastTick = clock.changedInStep = clock.holds = 0;
    clock.inputRead = ~std::uint64_t{0};
    clock.order = 0;
    clock.accumulator.SetDelay(0);
    clock.gain = gain;
    clock.gainFrame = frames;
    clock.gainUntil = frameEnd;
}

void Timeline::LoadHolds(const TimelineState& state) {
    holdsTaken = state.holdsTaken;
    holds = state.holds;
    holdsByOwner.clear();
    holdsByClock.clear();
    // A token of a later hold must not release the next hold to get its number.
    std::erase_if(links, [&](const auto& link) { return !HasHold(link.first); });
    for (const auto& [id, hold] : holds) {
        ExpectOfClocks(id > 0 && id <= holdsTaken && Has(hold.clock));
        holdsByOwner.emplace(hold.owner, id);
        holdsByClock.emplace(hold.clock, id);
        ++Change(hold.clock).holds;
    }
}

void Timeline::DeriveTree(ClockRecord& clock, std::size_t depth) {
    ExpectOfClocks(depth < limits::clockDepth);
    clock.depth = static_cast<std::uint8_t>(depth);
    Derive(clock);
    for (const Clock child : clock.children) DeriveTree(Change(child), depth + 1);
}

}  // namespace tactus::detail
