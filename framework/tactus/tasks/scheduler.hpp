#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <tactus/core/edition.hpp>
#include <tactus/tasks/job.hpp>
#include <tactus/time/gate.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {

/// A timing wheel: items by the `step` in which they are due. The ring has a bucket for each of the next steps, and
/// grows with the number of items, so that a clock with one task stays small. Items beyond it wait in a heap.
template <class Item>
class TimingWheel {
public:
    explicit TimingWheel(std::uint64_t now = 0) : now(now) {}

    [[nodiscard]] std::uint64_t Now() const { return now; }
    [[nodiscard]] std::size_t Count() const { return count; }

    /// The item's step must be after Now().
    [[gnu::always_inline]] void Insert(Item&& item) {
        if (++count > roomy) [[unlikely]]
            Grow();
        Place(std::move(item));
    }

    /// Moves on one step, and fills `due`, which must be empty, with its items in no particular order.
    void Advance(std::vector<Item>& due) {
        Drain(BucketOf(++now), due);
        for (; !distant.empty() && distant.front().step == now; distant.pop_back()) {
            std::pop_heap(distant.begin(), distant.end(), IsLater);
            due.push_back(std::move(distant.back()));
        }
        count -= due.size();
    }

    template <class Predicate>
    void EraseIf(Predicate predicate) {
        TakeAll(sifted);
        std::erase_if(sifted, predicate);
        count = sifted.size();
        for (Item& item : sifted) Place(std::move(item));
        sifted.clear();
    }

    template <class Predicate>
    [[nodiscard]] bool Any(Predicate predicate) const {
        // The free places of a chunk hold items that were moved from, or never were.
        const auto hasOne = [&](const Chunk& chunk) { return std::ranges::any_of(chunk.items, predicate); };
        return std::ranges::any_of(distant, predicate) ||
               std::ranges::any_of(blocks, [&](const auto& block) { return std::ranges::any_of(block, hasOne); });
    }

    /// Drops every item, and keeps the memory.
    void Restart(std::uint64_t step) {
        TakeAll(sifted);
        sifted.clear();
        now = step;
    }

    /// Empties the wheel onto the end of `items`.
    void TakeAll(std::vector<Item>& items) {
        for (Bucket& bucket : ring) Drain(bucket, items);
        std::move(distant.begin(), distant.end(), std::back_inserter(items));
        distant.clear();
        count = 0;
    }

private:
    static constexpr std::size_t mostBuckets = 1024;
    static constexpr std::uint32_t chunkItems = 16;

    /// Storage for a bucket's items. Buckets share a pool of chunks and reuse the last freed first, so memory use
    /// follows the number of items, and a reinserted item lands in memory that is still cached.
    struct Chunk {
        std::array<Item, chunkItems> items{};
        Chunk* next = nullptr;
    };
    struct Bucket {
        /// The free places of its last chunk.
        Item* free = nullptr;
        Item* end = nullptr;
        Chunk* first = nullptr;
        Chunk* last = nullptr;
    };

    static bool IsLater(const Item& left, const Item& right) { return left.step > right.step; }

    Bucket& BucketOf(std::uint64_t step) { return ring[static_cast<std::size_t>(step & lastBucket)]; }

    [[gnu::always_inline]] void Place(Item&& item) {
        if (item.step - now - 1 > lastBucket) [[unlikely]]
            return PlaceBeyondRing(std::move(item));
        Bucket& bucket = BucketOf(item.step);
        if (bucket.free == bucket.end) [[unlikely]]
            Extend(bucket);
        // A free place holds nothing that must be destroyed, which an assignment would test for.
        std::construct_at(bucket.free++, std::move(item));
    }

    [[gnu::noinline]] void PlaceBeyondRing(Item item) {
        distant.push_back(std::move(item));
        std::push_heap(distant.begin(), distant.end(), IsLater);
    }

    [[gnu::noinline]] void Extend(Bucket& bucket) {
        if (spare == nullptr) {
            std::vector<Chunk>& block = blocks.emplace_back(1 + std::min<std::size_t>(count / chunkItems / 4, 1024));
            for (auto chunk = block.rbegin(); chunk != block.rend(); ++chunk)
                chunk->next = std::exchange(spare, &*chunk);
        }
        Chunk* const added = std::exchange(spare, spare->next);
        (bucket.first == nullptr ? bucket.first : bucket.last->next) = added;
        added->next = nullptr;
        bucket = {added->items.data(), added->items.data() + chunkItems, bucket.first, added};
    }

    void Drain(Bucket& bucket, std::vector<Item>& items) {
        if (bucket.first == nullptr) return;
        for (Chunk* chunk = bucket.first; chunk != nullptr; chunk = chunk->next) {
            Item* const first = chunk->items.data();
            items.insert(items.end(), std::make_move_iterator(first),
                         std::make_move_iterator(chunk == bucket.last ? bucket.free : first + chunkItems));
        }
        bucket.last->next = std::exchange(spare, bucket.first);
        bucket = {};
    }

    [[gnu::noinline]] void Grow() {
        const std::size_t held = count;
        std::vector<Item> items;
        TakeAll(items);
        ring.resize(4 * ring.size());
        lastBucket = ring.size() - 1;
        roomy = ring.size() < mostBuckets ? ring.size() : ~std::size_t{0};
        for (Item& item : items) Place(std::move(item));
        count = held;
    }

    std::uint64_t now;
    std::size_t count = 0;
    /// Its size is a power of two.
    std::vector<Bucket> ring = std::vector<Bucket>(4);
    std::uint64_t lastBucket = ring.size() - 1;
    /// The ring grows once there are more items than this.
    std::size_t roomy = ring.size();
    /// Chunks are made many at a time, so that those of a crowded bucket lie in order.
    std::vector<std::vector<Chunk>> blocks;
    /// The first of a list of chunks that no bucket has.
    Chunk* spare = nullptr;
    std::vector<Item> distant;
    /// Reused in each call, to avoid allocating.
    std::vector<Item> sifted;
};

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
    /// Schedules a callback to fire after each period.
    void Repeat(Job& job, std::chrono::nanoseconds period, std::uint64_t firings);

    /// True while the job is being run because it fell due.
    [[nodiscard]] bool IsRunning(const Job& job) const { return runningLane != nullptr && runningJob == &job; }
    [[nodiscard]] Job* RunningJob() const { return runningLane != nullptr ? runningJob : nullptr; }
    /// Makes the job that is running a new one, as if it had ended and been adopted again.
    void Renew(SavedJob& job, Clock clock);

    /// Suspends a coroutine for a duration. A wait that follows another counts from when that one was due.
    void Wait(Job& job, Clock clock, std::chrono::nanoseconds duration);
    void WaitForStep(Job& job, Clock clock);
    void WaitForFrame(Job& job) {
        NoteWait(job, {});
        waitingForFrame.emplace_back(&job);
    }
    /// Runs the job in this step if its clock's jobs are running, or else in the next.
    void Wake(Job& job);
    [[nodiscard]] std::chrono::nanoseconds StepLength() const { return timeline.StepLength(); }

    void ExpectThread() const { timeline.ExpectThread(); }
    [[nodiscard]] bool IsExact() const { return exact; }

    /// For Play: the time of the job's clock at this call, to pass to TimeSince and EndTiming.
    [[nodiscard]] UInt128 StartTiming(const Job& job);
    /// From `start` to the end of the running step, rounded up; 0 unless the job is being run as due in that step.
    [[nodiscard]] std::chrono::nanoseconds TimeSince(const Job& job, UInt128 start) const;
    /// The job's next wait is to count from `length` after `start`.
    void EndTiming(const Job& job, UInt128 start, std::chrono::nanoseconds length);

    /// Runs the clock's due jobs. Call it at the end of each step.
    void RunDue(Clock clock) {
        if (Lane* lane = FindLane(clock)) RunDue(*lane);
    }
    /// Call BeginFrame before each Update. The jobs that were waiting for a frame by then run after that Update.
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
    /// Converts a result of StartTiming to its stored form.
    [[nodiscard]] StoredTime StoreStart(const Job& job, UInt128 start) const;
    /// To restore a job, call Clear and then the functions below, in this order. They throw FormatError.
    void Readopt(SavedJob& job, JobList& list, std::uint32_t rank);
    void LoadWait(SavedJob& job, const StoredWait& wait);
    [[nodiscard]] UInt128 LoadStart(const Job& job, StoredTime start) const;
    /// Until the job is next due, in its clock's time.
    [[nodiscard]] std::chrono::nanoseconds Remaining(const SavedJob& job) const;
    /// The least Remaining of the calls that an alarm is still to make; the greatest duration if there are none. It
    /// keeps them in a heap from one call to the next, for an alarm that has many.
    [[nodiscard]] std::chrono::nanoseconds LeastRemaining(const SavedTask& alarm);
    [[nodiscard]] bool IsInLoop() const { return timeline.IsInLoop(); }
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
    /// While this is false, steps and frames can skip the scheduler.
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
        /// A closed lane is kept for reuse, to avoid allocating.
        bool isOpen = false;
        Clock clock;
        std::uint64_t unitsInStep = 0;
        std::uint32_t unitsInNanosecond = 0;
        /// Just under a nanosecond. A time this little past a step was rounded up from it, and counts as that step.
        std::uint32_t slack = 0;
        /// The clock's ticks less the wheel's, which counts none while the scene is covered. It may wrap around.
        std::uint64_t missed = 0;
        /// The lane's time when its scene was covered, and the total delay that covering has added to its jobs.
        UInt128 coveredAt = 0;
        UInt128 putOff = 0;

        [[nodiscard]] UInt128 EndOf(std::uint64_t step) const { return UInt128{step} * unitsInStep; }
        TimingWheel<Firing> wheel;
    };

    /// One alarm's calls by their clock, each with the time that it had when it was last looked at. A call only ever
    /// moves later, so the first of a heap is the soonest once its time is up to date.
    struct CallHeaps {
        /// The order of the newest job that has been looked at.
        std::uint64_t seen = 0;
        std::map<Clock, std::vector<Firing>> byClock;
    };

    [[nodiscard]] std::chrono::nanoseconds LeastRemaining(std::vector<Firing>& heap) const;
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
    /// As TimeOfCall, for the start of a job's next wait.
    [[nodiscard]] UInt128 StartOfWait(const Lane& lane, const Job& job) const;
    void SiftCancelled(Lane& lane) const;
    /// Queues the job one period after the call, and never in the lane's latest step.
    void QueueFromCall(Lane& lane, Job& job);
    /// Queues the job one period after it was last due, which may be in the running step again.
    void QueueAgain(Lane& lane, Firing&& firing);
    /// Queues the job for the step in which `time` falls, or else for `firstStep`.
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
    std::map<const SavedTask*, CallHeaps> callHeaps;
    /// How many calls have been put in those since they were last cleared.
    std::size_t heapedCalls = 0;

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
