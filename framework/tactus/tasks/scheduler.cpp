#include <fmt/format.h>

#include <tactus/core/intrinsics.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/tasks/scheduler.hpp>

namespace tactus::detail {

void Scheduler::Adopt(Job& job, JobList& list) {
    static_cast<void>(timeline.Get(job.clock));
    Enlist(job, list, made + 1);
}

void Scheduler::Enlist(Job& job, JobList& list, std::uint64_t order) {
    if (active >= limits::tasks) throw Error(fmt::format("a scene can have at most {} tasks", limits::tasks));
    job.scheduler = this;
    job.stage = Job::Stage::Active;
    job.order = order;
    made = std::max(made, order);
    list.Add(job);
    ++active;
    if (!job.isSaved) return;
    ++activeSaved;
    ListAsSaved(job);
}

void Scheduler::Renew(SavedJob& job, Clock clock) {
    static_cast<void>(timeline.Get(clock));
    job.clock = clock;
    job.order = ++made;
    runningJob = nullptr;
    ListAsSaved(job);
}

void Scheduler::ListAsSaved(Job& job) {
    if (saved.size() > 2 * activeSaved) std::erase_if(saved, [](const Ticket& old) { return !old.IsLive(); });
    saved.push_back(TicketFor(job));
    areRanked = false;
}

Scheduler::Lane& Scheduler::LaneOf(Clock clock) {
    Lane* const lane = FindLane(clock);
    // A restore makes only the lanes that have jobs. A covered lane without any is begun afresh, so that it is the
    // same.
    const bool isUsable =
        lane != nullptr && (!covered || lane->wheel.Any([](const Firing& firing) { return firing.IsLive(); }));
    return isUsable ? *lane : OpenLane(clock);
}

Scheduler::Lane& Scheduler::OpenLane(Clock clock) {
    const ClockRecord& record = timeline.Get(clock);
    const std::uint32_t slot = Timeline::SlotOf(clock);
    if (slot >= lanes.size()) lanes.resize(slot + 1);
    if (!lanes[slot]) lanes[slot] = std::make_unique<Lane>();
    Lane& lane = *lanes[slot];
    lane.isOpen = true;
    lane.clock = clock;
    lane.unitsInStep = std::uint64_t{std::nano::den} * record.rate.Denominator();
    lane.unitsInNanosecond = record.rate.Numerator();
    lane.slack = exact ? lane.unitsInNanosecond - 1 : 0;
    // A lane's steps count from far above 0, because a cover can move the start of a Play to before the first.
    const std::uint64_t firstStep = record.ticks + (std::uint64_t{1} << 32U);
    lane.missed = record.ticks - firstStep;
    lane.coveredAt = lane.EndOf(firstStep);
    lane.putOff = 0;
    lane.wheel.Restart(firstStep);
    return lane;
}

std::uint64_t Scheduler::LatestStep(const Lane& lane) const {
    return covered ? lane.wheel.Now() : timeline.Get(lane.clock).ticks - lane.missed;
}

void Scheduler::SetPeriod(const Lane& lane, Job& job, std::chrono::nanoseconds period) {
    const UInt128 units = UInt128{static_cast<std::uint64_t>(period.count())} * lane.unitsInNanosecond;
    job.periodSteps = static_cast<std::uint64_t>((units + lane.slack) / lane.unitsInStep);
    // A period within a nanosecond of whole steps is those steps, or repeating it would add up the rounding.
    const UInt128 whole = lane.EndOf(job.periodSteps);
    job.periodRest = units > whole + lane.slack ? static_cast<std::uint64_t>(units - whole) : 0;
}

UInt128 Scheduler::TimeOfCall(const Lane& lane, std::uint64_t mostLeftOver) const {
    const UInt128 latest = lane.EndOf(LatestStep(lane));
    if (!exact) return latest;
    if (covered) return lane.coveredAt;
    const std::uint64_t leftOver = runningLane != nullptr ? std::min(runningEarly, mostLeftOver) : 0;
    if (timeline.Stepping() == lane.clock) return latest - std::min<UInt128>(latest, leftOver);
    // A phase counts in millionths of a unit.
    const Accumulator& accumulator = timeline.Get(lane.clock).accumulator;
    const UInt128 phase = latest * unitScale + accumulator.Phase(timeline.Now()) - accumulator.DelayPhase();
    return DivideRoundingUp(phase - std::min(phase, timeline.GainSinceStep(lane.clock, UInt128{leftOver} * unitScale)),
                            unitScale);
}

// A new task, or a wait of no time, cannot run before the next step. A loop of those would fall ever further behind and
// then cut a real wait short, so they take over no more than a step of what is left over.
UInt128 Scheduler::StartOfWait(const Lane& lane, const Job& job) const {
    const bool keepsAll = IsRunning(job) && (job.periodSteps != 0 || job.periodRest != 0);
    return TimeOfCall(lane, keepsAll || runningLane == nullptr ? runningEarly : runningLane->unitsInStep);
}

[[gnu::always_inline]] inline void Scheduler::Queue(Lane& lane, Firing&& firing) {
    if (firing.job->isSaved) {
        auto& job = static_cast<SavedJob&>(*firing.job);
        job.dueClock = lane.clock;
        job.dueStep = firing.step;
        job.dueEarly = firing.early;
    }
    if (firing.step > lane.wheel.Now()) [[likely]]
        return lane.wheel.Insert(std::move(firing));
    dueAgain.push_back(std::move(firing));
    std::ranges::push_heap(dueAgain, RunsAfter);
}

void Scheduler::QueueAt(Lane& lane, Job& job, UInt128 time, std::uint64_t firstStep) {
    constexpr std::uint64_t mostEarly = std::uint64_t{1} << 63U;
    const UInt128 steps = DivideRoundingUp(time - std::min<UInt128>(time, lane.slack), lane.unitsInStep);
    const std::uint64_t step = std::max(firstStep, static_cast<std::uint64_t>(steps));
    const UInt128 early = lane.EndOf(step) - std::min(lane.EndOf(step), time);
    Queue(lane, {TicketFor(job), step, static_cast<std::uint64_t>(std::min<UInt128>(early, mostEarly))});
}

[[gnu::always_inline]] inline void Scheduler::QueueAgain(Lane& lane, Firing&& firing) {
    Job& job = *firing.job;
    if ((firing.early | job.periodRest) != 0) {
        if (firing.early >= lane.unitsInStep && exact) [[unlikely]] {
            const UInt128 time = lane.EndOf(firing.step + job.periodSteps) + job.periodRest - firing.early;
            return QueueAt(lane, job, time, firing.step);
        }
        const bool carries = job.periodRest > firing.early + lane.slack;
        firing.step += carries ? 1 : 0;
        firing.early += carries ? lane.unitsInStep : 0;
        firing.early -= std::min(firing.early, job.periodRest);
    }
    firing.step += job.periodSteps;
    Queue(lane, std::move(firing));
}

// A cancelled job stays in the wheel until it is due, or until such jobs are most of it.
void Scheduler::SiftCancelled(Lane& lane) const {
    constexpr std::size_t fewestWorthSifting = 256;
    if (lane.wheel.Count() > 2 * active + fewestWorthSifting)
        lane.wheel.EraseIf([](const Firing& old) { return !old.IsLive(); });
}

void Scheduler::QueueFromCall(Lane& lane, Job& job) {
    SiftCancelled(lane);
    QueueAt(lane, job, StartOfWait(lane, job) + lane.EndOf(job.periodSteps) + job.periodRest, LatestStep(lane) + 1);
}

void Scheduler::Repeat(Job& job, std::chrono::nanoseconds period, std::uint64_t firings) {
    if (firings == 0) return job.End(Job::Stage::Finished);
    Lane& lane = LaneOf(job.clock);
    job.firings = firings;
    SetPeriod(lane, job, period);
    QueueFromCall(lane, job);
}

void Scheduler::Wait(Job& job, Clock clock, std::chrono::nanoseconds duration) {
    Lane& lane = LaneOf(clock);
    NoteWait(job, clock);
    SetPeriod(lane, job, duration);
    if (&lane != runningLane || &job != runningJob || duration.count() == 0) return QueueFromCall(lane, job);
    QueueAgain(lane, {TicketFor(job), lane.wheel.Now(), runningEarly});
}

void Scheduler::WaitForStep(Job& job, Clock clock) {
    Lane& lane = LaneOf(clock);
    NoteWait(job, clock);
    job.periodSteps = job.periodRest = 0;
    SiftCancelled(lane);
    Queue(lane, {TicketFor(job), LatestStep(lane) + 1, 0});
}

void Scheduler::Wake(Job& job) {
    if (!timeline.Has(job.clock)) return job.End(Job::Stage::Cancelled);
    Lane& lane = LaneOf(job.clock);
    job.periodSteps = job.periodRest = 0;
    if (&lane == runningLane) return Queue(lane, {TicketFor(job), lane.wheel.Now(), runningEarly});
    if (!exact) return WaitForStep(job, job.clock);
    QueueAt(lane, job, TimeOfCall(lane, runningEarly), LatestStep(lane) + 1);
}

UInt128 Scheduler::StartTiming(const Job& job) {
    const Lane& lane = LaneOf(job.clock);
    return (IsRunning(job) ? TimeOfCall(lane, runningEarly) : StartOfWait(lane, job)) - lane.putOff;
}

std::chrono::nanoseconds Scheduler::TimeSince(const Job& job, UInt128 start) const {
    if (!IsRunning(job) || runningLane->clock != job.clock) return {};
    const Lane& lane = *runningLane;
    const UInt128 end = lane.EndOf(lane.wheel.Now());
    const UInt128 units = end - std::min(end, start + lane.putOff);
    return std::chrono::nanoseconds{static_cast<std::int64_t>(DivideRoundingUp(units, lane.unitsInNanosecond))};
}

void Scheduler::EndTiming(const Job& job, UInt128 start, std::chrono::nanoseconds length) {
    if (!exact || !IsRunning(job) || runningLane->clock != job.clock) return;
    const Lane& lane = *runningLane;
    const UInt128 ended =
        start + lane.putOff + UInt128{static_cast<std::uint64_t>(length.count())} * lane.unitsInNanosecond;
    const UInt128 end = lane.EndOf(lane.wheel.Now());
    runningEarly = ended + lane.slack < end ? static_cast<std::uint64_t>(end - ended) : 0;
}

[[gnu::always_inline]] inline void Scheduler::Fire(Lane& lane, Firing&& firing) {
    Job& job = *firing.job;
    if (job.order != firing.order) return;
    caller.node = job.owner;
    runningJob = &job;
    runningEarly = firing.early;
    job.Run();
    if (job.order != firing.order || job.firings == 0) return;
    if (--job.firings == 0) return job.End(Job::Stage::Finished);
    QueueAgain(lane, std::move(firing));
}

void Scheduler::RunDue(Lane& lane) {
    // A lane that was made in this step has nothing due in it.
    if (lane.wheel.Now() == LatestStep(lane)) return;
    lane.wheel.Advance(due);
    if (due.empty()) return;
    const auto order = [](const Firing& left, const Firing& right) { return RunsBefore(left, right); };
    if (!std::ranges::is_sorted(due, order)) std::ranges::sort(due, order);

    runningLane = &lane;
    const auto fireAgain = [&] {
        std::ranges::pop_heap(dueAgain, RunsAfter);
        Firing firing = std::move(dueAgain.back());
        dueAgain.pop_back();
        Fire(lane, std::move(firing));
    };
    constexpr std::ptrdiff_t lookAhead = 24;
    const bool hasSaved = activeSaved > 0;
    for (auto firing = due.begin(), end = due.end(); firing != end; ++firing) {
        if (end - firing > lookAhead) {
            Prefetch(firing[lookAhead].job.get());
            Prefetch(static_cast<const void*>(&firing[lookAhead].job->group));
            PrefetchDerived(firing[lookAhead].job.get());
            if (hasSaved && firing[lookAhead / 2].job->isSaved)
                Prefetch(static_cast<const SavedJob*>(firing[lookAhead / 2].job.get())->task);
        }
        if (!dueAgain.empty()) [[unlikely]] {
            while (!dueAgain.empty() && RunsBefore(dueAgain.front(), *firing)) fireAgain();
        }
        Fire(lane, std::move(*firing));
    }
    while (!dueAgain.empty()) fireAgain();
    due.clear();
    runningLane = nullptr;
}

void Scheduler::RunFrame() {
    std::ranges::sort(dueInFrame, {}, [](const JobRef& job) { return job->order; });
    for (const JobRef& job : dueInFrame) {
        caller.node = job->owner;
        if (job->IsActive()) job->Run();
    }
    dueInFrame.clear();
}

void Scheduler::SetCovered(bool isCovered) {
    if (covered == isCovered) return;
    callHeaps.clear();
    const auto forEachLane = [&](auto visit) {
        for (const std::unique_ptr<Lane>& lane : lanes) {
            if (lane && lane->isOpen && timeline.Has(lane->clock)) visit(*lane);
        }
    };
    if (isCovered) forEachLane([&](Lane& lane) { lane.coveredAt = TimeOfCall(lane, 0); });
    covered = isCovered;
    if (!isCovered) forEachLane([&](Lane& lane) { Uncover(lane); });
}

void Scheduler::Uncover(Lane& lane) {
    lane.missed = timeline.Get(lane.clock).ticks - lane.wheel.Now();
    // This may be negative, and then wraps around, as do the sums that it goes into.
    const UInt128 delay = TimeOfCall(lane, 0) - lane.coveredAt;
    if (delay == 0) return;
    lane.putOff += delay;
    std::vector<Firing> waiting;
    lane.wheel.TakeAll(waiting);
    for (Firing& firing : waiting) {
        if (!firing.IsLive()) continue;
        Job& job = *firing.job;
        const UInt128 time = lane.EndOf(firing.step) - firing.early;
        if ((job.periodSteps == 0 && job.periodRest == 0) || time < lane.coveredAt) {
            Queue(lane, std::move(firing));
        } else {
            QueueAt(lane, job, time + delay, lane.wheel.Now() + 1);
        }
    }
}

void Scheduler::Clear() {
    for (const std::unique_ptr<Lane>& lane : lanes) {
        if (!lane) continue;
        lane->isOpen = false;
        lane->wheel.Restart(0);
    }
    saved.clear();
    callHeaps.clear();
    runningLane = nullptr;
    due.clear();
    dueAgain.clear();
    waitingForFrame.clear();
    dueInFrame.clear();
}

void Scheduler::EndClock(Clock clock) {
    for (auto visitor = visitors.lower_bound({clock, 0}); visitor != visitors.end() && visitor->first.first == clock;
         visitor = visitors.lower_bound({clock, 0})) {
        visitor->second->End(Job::Stage::Cancelled);
    }
    if (FindLane(clock) == nullptr) return;
    std::vector<Firing> waiting;
    std::exchange(lanes[Timeline::SlotOf(clock)], nullptr)->wheel.TakeAll(waiting);
    std::ranges::sort(waiting, {}, &Firing::order);
    for (const Firing& firing : waiting) {
        if (firing.IsLive()) firing.job->End(Job::Stage::Cancelled);
    }
}

// Saving and restoring the jobs of alarms and sequences.

namespace {

/// More than any clock takes before the timeline ends, and few enough that adding some cannot overflow.
constexpr std::int64_t mostStoredSteps = std::int64_t{1} << 60U;

void ExpectOfTask(bool isSound) {
    if (!isSound) throw FormatError("the times of a task do not fit its clock");
}

}  // namespace

std::uint32_t Scheduler::RankOf(const SavedJob& job) {
    if (!std::exchange(areRanked, true)) {
        std::erase_if(saved, [](const Ticket& old) { return !old.IsLive(); });
        if (!std::ranges::is_sorted(saved, {}, &Ticket::order)) std::ranges::sort(saved, {}, &Ticket::order);
        std::uint32_t rank = 0;
        for (const Ticket& ticket : saved) static_cast<SavedJob*>(ticket.job.get())->rank = ++rank;
    }
    return job.rank;
}

StoredWait Scheduler::StoreWait(const SavedJob& job) const {
    const Lane& lane = *FindLane(job.dueClock);
    const std::uint64_t latest = lane.wheel.Now();
    return {.clock = job.dueClock,
            .due = {static_cast<std::int64_t>(job.dueStep - latest), job.dueEarly},
            .periodSteps = job.periodSteps,
            .periodRest = job.periodRest,
            .coveredAfter = covered ? static_cast<std::int64_t>(lane.coveredAt - lane.EndOf(latest)) : 0};
}

StoredTime Scheduler::StoreStart(const Job& job, UInt128 start) const {
    const Lane& lane = *FindLane(job.clock);
    const UInt128 time = start + lane.putOff;
    const auto step = static_cast<std::uint64_t>(DivideRoundingUp(time, lane.unitsInStep));
    return {static_cast<std::int64_t>(step - lane.wheel.Now()), static_cast<std::uint64_t>(lane.EndOf(step) - time)};
}

void Scheduler::Readopt(SavedJob& job, JobList& list, std::uint32_t rank) {
    ExpectOfTask(rank != 0);
    Enlist(job, list, rank);
}

void Scheduler::LoadWait(SavedJob& job, const StoredWait& wait) {
    ExpectOfTask(timeline.Has(wait.clock) && wait.due.steps > 0 && wait.due.steps < mostStoredSteps);
    Lane* const open = FindLane(wait.clock);
    Lane& lane = open != nullptr ? *open : OpenLane(wait.clock);
    const bool hasPeriod = wait.periodSteps > 0 || wait.periodRest >= lane.unitsInNanosecond;
    ExpectOfTask(wait.periodSteps < std::uint64_t{mostStoredSteps} && wait.periodRest < lane.unitsInStep &&
                 (hasPeriod || job.firings <= 1));

    job.periodSteps = wait.periodSteps;
    job.periodRest = wait.periodRest;
    NoteWait(job, wait.clock);
    job.dueClock = wait.clock;
    job.dueStep = lane.wheel.Now() + static_cast<std::uint64_t>(wait.due.steps);
    job.dueEarly = wait.due.early;
    lane.coveredAt = lane.EndOf(lane.wheel.Now()) + static_cast<UInt128>(wait.coveredAfter);
    lane.wheel.Insert({TicketFor(job), job.dueStep, job.dueEarly});
}

UInt128 Scheduler::LoadStart(const Job& job, StoredTime start) const {
    const Lane* const lane = FindLane(job.clock);
    ExpectOfTask(lane != nullptr && start.steps <= 1 && start.steps >= -static_cast<std::int64_t>(lane->wheel.Now()));
    const UInt128 end = lane->EndOf(lane->wheel.Now() + static_cast<std::uint64_t>(start.steps));
    ExpectOfTask(start.early <= end);
    return end - start.early;
}

std::chrono::nanoseconds Scheduler::Remaining(const SavedJob& job) const {
    const Lane& lane = *FindLane(job.dueClock);
    UInt128 end = lane.EndOf(job.dueStep);
    if (IsRunning(job)) end += lane.EndOf(job.periodSteps) + job.periodRest;
    const UInt128 units = end - std::min(end, TimeOfCall(lane, runningEarly) + job.dueEarly);
    return std::chrono::nanoseconds{static_cast<std::int64_t>(DivideRoundingUp(units, lane.unitsInNanosecond))};
}

namespace {

constexpr auto isDueLater = [](const auto& left, const auto& right) {
    return left.step != right.step ? left.step > right.step : left.early < right.early;
};

}  // namespace

std::chrono::nanoseconds Scheduler::LeastRemaining(const SavedTask& alarm) {
    // Calls that were cancelled, and alarms that have gone, are dropped this way.
    if (heapedCalls > 4 * activeSaved) callHeaps.clear(), heapedCalls = 0;
    auto& [seen, byClock] = callHeaps[&alarm];
    for (auto ticket = saved.rbegin(); ticket != saved.rend() && ticket->order > seen; ++ticket) {
        const auto& job = static_cast<const SavedJob&>(*ticket->job);
        if (!ticket->IsLive() || job.task != &alarm) continue;
        std::vector<Firing>& heap = byClock[job.dueClock];
        heap.push_back({*ticket, job.dueStep, job.dueEarly});
        std::ranges::push_heap(heap, isDueLater);
        ++heapedCalls;
    }
    seen = made;
    auto least = std::chrono::nanoseconds::max();
    for (auto& [clock, heap] : byClock) least = std::min(least, LeastRemaining(heap));
    return least;
}

std::chrono::nanoseconds Scheduler::LeastRemaining(std::vector<Firing>& heap) const {
    auto least = std::chrono::nanoseconds::max();
    std::optional<Firing> running;
    while (!heap.empty()) {
        const auto& job = static_cast<const SavedJob&>(*heap.front().job);
        const bool isLive = heap.front().IsLive(), isRunning = isLive && IsRunning(job);
        const bool isUpToDate = heap.front().step == job.dueStep && heap.front().early == job.dueEarly;
        if (isRunning ? job.firings != 1 : isLive && isUpToDate) least = std::min(least, Remaining(job));
        if (isLive && isUpToDate && !isRunning) break;
        std::ranges::pop_heap(heap, isDueLater);
        if (isRunning) running = std::move(heap.back());
        if (isRunning || !isLive) {
            heap.pop_back();
            continue;
        }
        heap.back().step = job.dueStep;
        heap.back().early = job.dueEarly;
        std::ranges::push_heap(heap, isDueLater);
    }
    if (running) heap.push_back(std::move(*running)), std::ranges::push_heap(heap, isDueLater);
    return least;
}

const SavedJob* Scheduler::FindSaved(bool (*isWanted)(const SavedJob&)) const {
    for (const Ticket& ticket : saved) {
        const auto* const job = static_cast<const SavedJob*>(ticket.job.get());
        if (ticket.IsLive() && isWanted(*job)) return job;
    }
    return nullptr;
}

}  // namespace tactus::detail
