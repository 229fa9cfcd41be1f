#include <algorithm>

#include <tactus/core/limits.hpp>
#include <tactus/tasks/scheduler.hpp>

// The part of Scheduler that saves and restores the jobs of alarms and sequences.

namespace tactus::detail {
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

const SavedJob* Scheduler::FindSaved(bool (*isWanted)(const SavedJob&)) const {
    for (const Ticket& ticket : saved) {
        const auto* const job = static_cast<const SavedJob*>(ticket.job.get());
        if (ticket.IsLive() && isWanted(*job)) return job;
    }
    return nullptr;
}

}  // namespace tactus::detail
