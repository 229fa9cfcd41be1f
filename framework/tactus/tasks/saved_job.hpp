#pragma once

#include <cstdint>

#include <tactus/state/containers.hpp>
#include <tactus/tasks/job.hpp>

namespace tactus::detail {

class SavedTask;

/// A time of one clock, counted from that clock's latest step, so that it means the same after a restore.
struct StoredTime {
    /// The step in which it falls: 1 is the next.
    std::int64_t steps = 0;
    /// How long before the end of that step, in the scheduler's units.
    std::uint64_t early = 0;
};
BOOST_DESCRIBE_STRUCT(StoredTime, (), (steps, early))

/// All that the scheduler knows of a job that waits.
struct StoredWait {
    Clock clock;
    StoredTime due;
    std::uint64_t periodSteps = 0;
    std::uint64_t periodRest = 0;
    /// While its scene is covered: how long after the clock's latest step that began.
    std::int64_t coveredAfter = 0;
};
BOOST_DESCRIBE_STRUCT(StoredWait, (), (clock, due, periodSteps, periodRest, coveredAfter))

/// A job of an Alarm or a Sequence. It notes when it is due, so that it can be saved, and is used again once it has
/// ended.
class SavedJob : public Job {
public:
    SavedJob() {
        stage = Stage::Finished;
        isSaved = true;
    }

    /// Null once that is destroyed.
    SavedTask* task = nullptr;
    /// Its place among that task's jobs.
    std::uint32_t slot = 0;
    /// Kept by Scheduler::RankOf.
    std::uint32_t rank = 0;

    Clock dueClock;
    std::uint64_t dueStep = 0;
    std::uint64_t dueEarly = 0;
};

}  // namespace tactus::detail
