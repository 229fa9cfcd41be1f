#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <vector>

#include <tactus/core/edition.hpp>
#include <tactus/tasks/job.hpp>
#include <tactus/tasks/wheel.hpp>
#include <tactus/time/gate.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {

/// When the jobs of one scene and its objects run. Due times are exact: a unit is 1 ns over the numerator of the
/// clock's rate, so that both a step and a duration are whole numbers of them.
class Scheduler {
public:
    Scheduler(const Timeline& timeline, TimeCaller& caller, Edition edition)
        : timeline(timeline),
          caller(caller),
          exact(rules::DelaysAreExact(edition)),
          listsVisitors(rules::TasksEndWithTheirOwnClock(edition)) {}
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    /// Makes a new job one of a node's. Throws if the job's clock is stale, or there are too many.
    void Adopt(Job& job, JobList& list);
    /// For a callback.
    void Repeat(Job& job, std::chrono::nanoseconds period, std::uint64_t firings);

    /// True while the job is being run because it fell due.
    [[nodiscard]] bool IsRunning(const Job& job) const { return runningLane != nullptr && runningJob == &job; }
    /// Null if there is none.
    [[nodiscard]] Job* RunningJob() const { return runningLane != nullptr ? runningJob : nullptr; }
    /// Makes the job that is running a new one, as if it had ended and been adopted again.
    void Renew(SavedJob& job, Clock clock);

    /// For a coroutine. A wait that follows another counts from when that one was due.
    void Wait(Job& job, Clock clock, std::chrono::nanoseconds duration);
    void WaitForStep(Job& job, Clock clock);
    void WaitForFrame(Job& job) {
        NoteWait(job, {});
        waitingForFrame.emplace_back(&job);
    }
    /// In this step if its clock's jobs are running, or else in the next.
    void Wake(Job& job);
    [[nodiscard]] std::chrono::nanoseconds StepLength() const { return timeline.StepLength(); }

    void ExpectThread() const { timeline.ExpectThread(); }
    [[nodiscard]] bool IsExact() const { return exact; }

    /// For Play: the time of the job's clock at this call, to give to the two functions below.
    [[nodiscard]] UInt128 StartTiming(const Job& job);
    /// From `start` to the end of the running step, rounded up; 0 unless the job is being run as due in that step.
    [[nodiscard]] std::chrono::nanoseconds TimeSince(const Job& job, UInt128 start) const;
    /// The job's next wait is to count from `length` after `start`.
    void EndTiming(const Job& job, UInt128 start, std::chrono::nanoseconds length);

    /// At the end of each step.
    void RunDue(Clock clock) {
        if (Lane* lane = FindLane(clock)) RunDue(*lane);
    }
    /// Around each Update: those that waited before it began run after it.
    void BeginFrame() { dueInFrame.swap(waitingForFrame); }
    void RunFrame();

    /// No time passes for the jobs of a scene that is under another.
    void SetCovered(bool isCovered);
    /// Cancels the jobs that wait for a clock that has ended, and those whose own clock it was.
    void EndClock(Clock clock);

    /// Forgets its clocks, for a timeline that is about to be replaced. Its jobs must have been cancelled.
    void Clear();

    /// From 1, among the saved jobs that are active, oldest first. Unlike its order, this does not depend on what other
    /// tasks there have been.
    [[nodiscard]] std::uint32_t RankOf(const SavedJob& job);
    [[nodiscard]] StoredWait StoreWait(const SavedJob& job) const;
    /// For what StartTiming gave.
    [[nodiscard]] StoredTime StoreStart(const Job& job, UInt128 start) const;
    /// The reverse of those three, after Clear, and in this order. They throw FormatError.
    void Readopt(SavedJob& job, JobList& list, std::uint32_t rank);
    void LoadWait(SavedJob& job, const StoredWait& wait);
    [[nodiscard]] UInt128 LoadStart(const Job& job, StoredTime start) const;
    /// Until the job is next due, in its clock's time.
    [[nodiscard]] std::chrono::nanoseconds Remaining(const SavedJob& job) const;
    /// The oldest saved job that is active and satisfies `isWanted`; null if there is none.
    [[nodiscard]] const SavedJob* FindSaved(bool (*isWanted)(const SavedJob&)) const;

    void NoteEnded(const Job& job) {
        --active;
        if (!visitors.empty()) visitors.erase({job.clock, job.order});
        if (!job.isSaved) return;
        --activeSaved;
        areRanked = false;
    }
    void NoteFailed(NodeId owner) { failedOwner = owner; }
    /// The node of the job that threw last.
    [[nodiscard]] NodeId FailedOwner() const { return failedOwner; }
    /// Until then, steps and frames need not call it.
    [[nodiscard]] bool HasEverHadJobs() const { return made != 0; }
    [[nodiscard]] bool IsIdle() const { return active == 0; }
    [[nodiscard]] bool HasUnsavedJobs() const { return active > activeSaved; }

private:
    /// Refers to one use of a job.
    struct Ticket {
        /// False once the job has ended, even if it has been used again since.
        [[nodiscard]] bool IsLive() const { return job.get() != nullptr && job->order == order; }

        std::uint64_t order = 0;
        JobRef job;
    };

    struct Firing : Ticket {
        std::uint64_t step = 0;
        /// How long before the end of that step it is due: more than a step if it could not be run in time.
        std::uint64_t early = 0;
    };

    /// The jobs of one clock.
    struct Lane {
        /// If not, it is kept only for its memory.
        bool isOpen = false;
        Clock clock;
        std::uint64_t unitsInStep = 0;
        std::uint32_t unitsInNanosecond = 0;
        /// Just under a nanosecond. A time this little past a step was rounded up from it, and counts as that step.
        std::uint32_t slack = 0;
        /// The clock's ticks less the wheel's, which counts none while the scene is covered. It may wrap around.
        std::uint64_t missed = 0;
        /// The lane's time when its scene was covered, and by how much covers have put off its jobs in all.
        UInt128 coveredAt = 0;
        UInt128 putOff = 0;

        [[nodiscard]] UInt128 EndOf(std::uint64_t step) const { return UInt128{step} * unitsInStep; }
        TimingWheel<Firing> wheel;
    };

    static bool RunsBefore(const Firing& left, const Firing& right) {
        return left.early != right.early ? left.early > right.early : left.order < right.order;
    }
    static bool RunsAfter(const Firing& left, const Firing& right) { return RunsBefore(right, left); }

    [[nodiscard]] Lane* FindLane(Clock clock) const {
        const std::uint32_t slot = Timeline::SlotOf(clock);
        Lane* const lane = slot < lanes.size() ? lanes[slot].get() : nullptr;
        return lane != nullptr && lane->isOpen && lane->clock == clock ? lane : nullptr;
    }
    /// A coroutine that has ended itself still runs to its next wait, and that ticket must not be live.
    static Ticket TicketFor(Job& job) { return {job.IsActive() ? job.order : ~std::uint64_t{0}, JobRef{&job}}; }
    void Enlist(Job& job, JobList& list, std::uint64_t order);
    void ListAsSaved(Job& job);
    /// Call when a job begins to wait for that clock, or with the empty clock for a frame.
    void NoteWait(Job& job, Clock clock) {
        if (clock != job.clock && listsVisitors && job.IsActive()) [[unlikely]]
            visitors.try_emplace({job.clock, job.order}, &job);
    }
    Lane& OpenLane(Clock clock);
    Lane& LaneOf(Clock clock);
    [[nodiscard]] std::uint64_t LatestStep(const Lane& lane) const;

    static void SetPeriod(const Lane& lane, Job& job, std::chrono::nanoseconds period);
    /// The lane's time at this call. In a task that is when the task was due, but at most `mostLeftOver` before the
    /// step.
    [[nodiscard]] UInt128 TimeOfCall(const Lane& lane, std::uint64_t mostLeftOver) const;
    /// The same for what a job is about to wait for.
    [[nodiscard]] UInt128 StartOfWait(const Lane& lane, const Job& job) const;
    void SiftCancelled(Lane& lane) const;
    /// One period after the call, and never in the lane's latest step.
    void QueueFromCall(Lane& lane, Job& job);
    /// One period after the job was last due, which may be in the running step again.
    void QueueAgain(Lane& lane, Firing&& firing);
    /// For the step in which `time` falls, or else `firstStep`.
    void QueueAt(Lane& lane, Job& job, UInt128 time, std::uint64_t firstStep);
    void Queue(Lane& lane, Firing&& firing);
    /// Puts off the lane's jobs by the part of a step that passed while their scene was covered.
    void Uncover(Lane& lane);
    void RunDue(Lane& lane);
    void Fire(Lane& lane, Firing&& firing);

    const Timeline& timeline;
    TimeCaller& caller;
    /// By the clock's slot.
    std::vector<std::unique_ptr<Lane>> lanes;
    bool exact;
    bool listsVisitors;
    bool covered = false;
    std::uint64_t made = 0;
    std::size_t active = 0;
    NodeId failedOwner = 0;

    /// The saved jobs, with some that have ended. They are in order, except after a restore.
    std::vector<Ticket> saved;
    std::size_t activeSaved = 0;
    bool areRanked = false;

    /// While a lane's jobs run: those that were due, in order, and a heap of those that fell due again.
    Lane* runningLane = nullptr;
    Job* runningJob = nullptr;
    std::uint64_t runningEarly = 0;
    std::vector<Firing> due;
    std::vector<Firing> dueAgain;

    /// The active jobs that have waited for anything but their own clock, by that clock and their order.
    std::map<std::pair<Clock, std::uint64_t>, Job*> visitors;
    std::vector<JobRef> waitingForFrame;
    std::vector<JobRef> dueInFrame;
};

}  // namespace tactus::detail
