#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <tactus/time/gate.hpp>
#include <tactus/time/step_queue.hpp>
#include <tactus/time/time_service.hpp>

namespace tactus::detail {

/// Told when clocks are added and removed, so that it can keep per-clock data indexed by slot.
class ClockWatcher {
public:
    virtual ~ClockWatcher() = default;
    virtual void OnClockAdded(const ClockRecord& clock) = 0;
    virtual void OnMotionChanged(const ClockRecord& clock) = 0;
    virtual void OnClockEnded(const ClockRecord& clock) = 0;
};

struct StoredClock : ClockFacts {
    /// The low word, then the high one.
    std::array<std::uint64_t, 2> phase{};
};
BOOST_DESCRIBE_STRUCT(StoredClock, (ClockFacts), (phase))

struct TimelineState {
    Instant now = 0;
    std::uint64_t clocksAdded = 0;
    std::uint64_t holdsTaken = 0;
    bool plain = false;
    /// In order of slot.
    std::vector<StoredClock> clocks;
    std::map<std::uint64_t, HoldRecord> holds;
};
BOOST_DESCRIBE_STRUCT(TimelineState, (), (now, clocksAdded, holdsTaken, plain, clocks, holds))

/// Stored only for a clock that has an order, or has a phase and has not yet stepped.
struct StoredTiming {
    Clock clock;
    std::int8_t order = 0;
    /// The phase in nanoseconds, times the numerator of the clock's rate.
    std::uint64_t delay = 0;
};
BOOST_DESCRIBE_STRUCT(StoredTiming, (), (clock, order, delay))

struct LastFrameState {
    Instant start = 0;
    Instant end = 0;
    /// For each of TimelineState's clocks.
    std::vector<std::uint64_t> gains;
};
BOOST_DESCRIBE_STRUCT(LastFrameState, (), (start, end, gains))

/// The clocks of one simulation, and the order of their steps. It runs nothing: its owner takes the steps that are due.
class Timeline {
public:
    /// Gameplay, UI and Background.
    static constexpr std::size_t fixedClocks = 3;

    Timeline(Gate& gate, ClockWatcher& watcher) : gate(gate), watcher(watcher) { records.reserve(fixedClocks); }
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;

    static std::uint32_t SlotOf(Clock clock) { return Queue::SlotOf(clock.id); }

    void ExpectThread() const { gate.ExpectThread(); }
    [[nodiscard]] bool IsInLoop() const { return gate.IsInLoop(); }

    [[nodiscard]] Instant Now() const { return now; }
    [[nodiscard]] bool IsDueBy(Instant instant) const {
        return static_cast<std::uint64_t>(queue.Least() >> 64U) <= static_cast<std::uint64_t>(instant);
    }

    /// The clock whose step comes next. One must be running.
    [[nodiscard]] Clock NextClock() const { return records[Queue::SlotOf(queue.Least())].handle; }

    /// Moves to the next step that is due, and takes it from its clock after showing that to `prepare`.
    template <class Prepare>
    [[gnu::always_inline]] Clock BeginStep(Prepare prepare) {
        const UInt128 key = queue.Least();
        ClockRecord& clock = records[Queue::SlotOf(key)];
        now = static_cast<Instant>(key >> 64U);
        stepping = clock.handle;
        const Clock handle = stepping;
        ++clock.ticks;
        ++steps;
        prepare(clock, handle);
        queue.ReplaceLeast(KeyOf(clock.accumulator.Step(), static_cast<std::uint64_t>(key)));
        return handle;
    }
    void EndStep() { stepping = {}; }
    /// No step may be due before `instant`.
    void MoveTo(Instant instant) { now = instant; }

    void BeginFrame() {
        ++frames;
        frameStart = now;
        frameEnd = neverDue;
    }
    void EndFrame() { frameEnd = now; }

    /// Throws for a handle that is empty or stale.
    [[nodiscard, gnu::always_inline]] const ClockRecord& Get(Clock clock) const {
        if (!Has(clock)) [[unlikely]]
            RefuseHandle(clock);
        return records[SlotOf(clock)];
    }
    [[nodiscard]] bool Has(Clock clock) const {
        return clock != Clock{} && SlotOf(clock) < records.size() && records[SlotOf(clock)].handle == clock;
    }

    /// Null for a handle that is empty or stale.
    [[nodiscard]] const ClockRecord* Find(Clock clock) const { return Has(clock) ? &records[SlotOf(clock)] : nullptr; }
    /// When the next step of any clock is due; far off if none is running.
    [[nodiscard]] std::chrono::nanoseconds NextStep() const {
        Instant next = neverDue;
        ForEachClock([&](const ClockRecord& clock) { next = std::min(next, clock.accumulator.Due()); });
        return std::chrono::nanoseconds{next};
    }

    /// In order of slot.
    template <class Visit>
    void ForEachClock(Visit visit) const {
        for (const ClockRecord& clock : records) {
            if (clock.handle != Clock{}) visit(clock);
        }
    }
    /// A slot that is not in use has the empty handle.
    [[nodiscard]] const std::vector<ClockRecord>& Slots() const { return records; }
    /// Oldest first.
    [[nodiscard]] std::vector<Clock> Roots() const;
    [[nodiscard]] std::vector<ClockInfo> Describe() const;
    /// Its name, or "#7" for the seventh clock if that has none.
    static std::string Label(const ClockFacts& clock);

    /// The empty handle outside a step.
    [[nodiscard]] Clock Stepping() const { return stepping; }
    [[nodiscard]] std::uint64_t Steps() const { return steps; }
    [[nodiscard]] std::uint32_t ScaleAsStepBegan(const ClockRecord& clock) const {
        return clock.changedInStep == steps ? clock.scaleAtStep : clock.effectiveScale;
    }
    /// A step runs at the first whole nanosecond at which it is complete. This gives the phase that `clock` has gained
    /// since the running step was complete, and since `earlier` of that step's phase before. Outside a step, it gives
    /// the clock's phase if that is all from the last nanosecond, so that what follows a step counts as part of it.
    [[nodiscard]] UInt128 GainSinceStep(Clock clock, UInt128 earlier) const;
    /// The running step in whole nanoseconds, rounded so that a clock's steps add up to its time.
    [[nodiscard]] std::chrono::nanoseconds StepLength() const;
    [[nodiscard]] Instant LastFrameLength() const { return std::min(now, frameEnd) - frameStart; }
    /// In millionths of a nanosecond.
    [[nodiscard]] std::uint64_t GainInLastFrame(const ClockRecord& clock) const;

    /// Overrides the rates that clocks are added with, by name. Keeps a reference to the map. If there are
    /// clocks already, Load or Restart must follow.
    void SetRates(const std::map<std::string, Rate>& byName);
    /// In plain mode, which NullTimeService uses, scales, pauses and holds have no effect.
    void SetPlain(bool isPlain);
    [[nodiscard]] bool IsPlain() const { return plain; }

    Clock Add(std::string name, Rate rate, const ClockOptions& options, NodeId owner);
    void SetScale(Clock clock, std::uint32_t millionths);
    void ChangePauses(Clock clock, int change);
    PauseHold AddHold(Clock clock, std::string reason, NodeId owner);
    void ReleaseHold(std::uint64_t hold) noexcept;
    [[nodiscard]] bool HasHold(std::uint64_t hold) const { return holds.contains(hold); }
    void SetLastTick(Clock clock, std::uint64_t tick) { Change(clock).lastTick = tick; }

    /// Suspends or resumes the clocks that a node added.
    void SetCovered(NodeId owner, bool covered);
    /// Ends a node's holds and clocks. Call it between steps.
    void EndOwner(NodeId owner);

    /// The link from a PauseHold to this timeline. It expires when the hold ends.
    [[nodiscard]] std::weak_ptr<Timeline> Link(std::uint64_t hold);
    /// After a restore: ends the program's holds that have no token, since nothing else could.
    void EndAbandonedHolds();

    /// Leaves only the clocks that always exist, as they were at first. The watcher is not told.
    void Restart();

    void Save(TimelineState& state) const;
    void Save(LastFrameState& state) const;
    void Save(std::vector<StoredTiming>& timings) const;
    /// The watcher is not told of the clocks that come and go; it must load its own data. Throws FormatError, after
    /// which only destroying is safe.
    void Load(const TimelineState& state, const LastFrameState& lastFrame, const std::vector<StoredTiming>& timings,
              std::size_t slots);

private:
    using Queue = StepQueue<Clock::slotBits>;

    [[nodiscard]] bool IsNameTaken(const std::string& name) const;

    /// The top 8 bits of a rank are the order, so a handle's age must fit below them.
    static constexpr std::uint64_t mostClocksAdded = (std::uint64_t{1} << (56 - Clock::slotBits)) - 1;

    /// Lower orders first, then older clocks.
    static std::uint64_t RankOf(const ClockRecord& clock) {
        return static_cast<std::uint64_t>(clock.order + 128) << 56U | clock.handle.id;
    }
    /// Earlier instants first, then lower ranks.
    static UInt128 KeyOf(Instant due, std::uint64_t rank) {
        return UInt128{static_cast<std::uint64_t>(due)} << 64U | rank;
    }
    /// The longest phase that a clock of this rate can have, in the units of StoredTiming.
    static std::uint64_t LongestDelay(Rate rate);
    static UInt128 FullPhase(Rate rate) { return UInt128{std::nano::den} * unitScale * rate.Denominator(); }
    [[noreturn]] static void RefuseHandle(Clock clock);

    ClockRecord& Change(Clock clock) { return records[SlotOf(Get(clock).handle)]; }
    /// Sets the effective scale and pause from the clock's own and its parent's.
    void Derive(ClockRecord& clock) const;
    void Schedule(ClockRecord& clock, UInt128 phase);
    /// After any change to a clock's scale or pause.
    void Refresh(ClockRecord& clock);
    void Remove(Clock clock);
    void RemoveHold(std::uint64_t hold);

    [[nodiscard]] bool HasSameClocks(const TimelineState& state, std::size_t slots) const;
    void LoadTree(const TimelineState& state, std::size_t slots);
    void LoadClock(const StoredClock& stored, std::uint64_t gain);
    /// Recomputes a clock's derived fields after its ClockFacts were replaced.
    void BeginAfresh(ClockRecord& clock, std::uint64_t gain) const;
    void LoadHolds(const TimelineState& state);
    void DeriveTree(ClockRecord& clock, std::size_t depth);

    // The fields that every frame reads come first, to share cache lines.
    Instant now = 0;
    Clock stepping;
    /// From 1, so that 0 can mean "in no step".
    std::uint64_t steps = 1;
    std::uint64_t frames = 0;
    Instant frameStart = 0;
    Instant frameEnd = 0;
    std::vector<ClockRecord> records;
    Queue queue;

    /// StepLength, as last worked out in step number `measuredStep`.
    mutable std::chrono::nanoseconds measuredLength{};
    mutable std::uint64_t measuredStep = 0;
    bool plain = false;
    const std::map<std::string, Rate>* rates = nullptr;

    std::uint64_t clocksAdded = 0;
    /// The lowest free slot is used first, so that slot numbers depend only on which clocks exist.
    std::set<std::uint32_t> freeSlots;
    /// The names in use. The fixed clocks are left out, to keep an empty simulation small.
    std::set<std::string> names;
    std::set<std::pair<NodeId, Clock>> clocksByOwner;

    std::uint64_t holdsTaken = 0;
    std::map<std::uint64_t, HoldRecord> holds;
    std::set<std::pair<NodeId, std::uint64_t>> holdsByOwner;
    std::set<std::pair<Clock, std::uint64_t>> holdsByClock;
    struct HoldLink {
        std::shared_ptr<Timeline> timeline;
        int tokens = 0;
    };
    std::map<std::uint64_t, HoldLink> links;

    Gate& gate;
    ClockWatcher& watcher;
};

}  // namespace tactus::detail
