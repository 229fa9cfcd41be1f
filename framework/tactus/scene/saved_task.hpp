#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <tactus/scene/state_machine.hpp>
#include <tactus/tasks/job.hpp>

namespace tactus::detail {

/// What an Alarm or a Sequence is a member of: a scene, an object, or a state of a machine.
struct TaskOwner {
    TaskOwner(GameNode& node) : whole(&node), isState(false) {}
    TaskOwner(StateBase& state) : whole(&state), isState(true) {}

    Stateful* whole;
    bool isState;
};

/// What Alarm and Sequence share: an owner, a clock, and jobs. The jobs are kept for another use, so that a task which
/// is started again and again allocates nothing.
class SavedTask {
public:
    SavedTask(const SavedTask&) = delete;
    SavedTask& operator=(const SavedTask&) = delete;

private:
    friend class AlarmBase;
    friend class AlarmJob;
    friend class SceneStack;
    friend class PositionReader;
    friend class SequenceBase;
    friend struct SequenceCodec;
    friend class Branch;

    SavedTask(TaskOwner owner, std::optional<Clock> clock)
        : owner(owner.whole), clock(clock), ownerIsState(owner.isState) {}
    // NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
    ~SavedTask();

    /// True if its node's fields include it.
    [[nodiscard]] bool IsDeclared() const;
    [[nodiscard]] TaskOwner Owner() const {
        return ownerIsState ? TaskOwner{static_cast<StateBase&>(*owner)} : TaskOwner{static_cast<GameNode&>(*owner)};
    }
    [[nodiscard]] GameNode& Node() const;
    [[nodiscard]] Scheduler& GetScheduler() const;
    /// False if the change is to be ignored, because the simulation is being restored. Throws, naming `what`, if the
    /// owner has no simulation yet, or if the caller may not change the state.
    [[nodiscard]] bool AdmitChange(const char* what) const;
    /// The one that it was given, or else its node's.
    [[nodiscard]] Clock ChosenClock() const { return clock ? *clock : Node().GetClock(); }

    /// A job that is not in use. Give it to one of the three functions below before asking for another.
    template <class JobClass>
    JobClass& Spare() {
        if (inUse == jobs.size()) jobs.emplace_back(new JobClass);
        return static_cast<JobClass&>(JobAt(inUse));
    }
    void Schedule(SavedJob& job, std::chrono::nanoseconds period, std::uint64_t firings, CallSite site);
    /// Runs it up to its first wait. The task may have been destroyed by the time this returns.
    void Begin(SavedJob& job, Clock jobClock, CallSite site);
    /// For a job that is being restored.
    void Readopt(SavedJob& job, Clock jobClock, std::uint32_t rank);
    /// Called by a job that has ended and is not running.
    void TakeBack(SavedJob& job);
    void CancelJobs();

    [[nodiscard]] SavedJob& JobAt(std::size_t slot) const { return static_cast<SavedJob&>(*jobs[slot]); }
    void Use(SavedJob& job, Clock jobClock, CallSite site);
    /// Uses the job, and takes it back if `hand` throws before a scheduler has it.
    template <class Hand>
    void HandOver(SavedJob& job, Clock jobClock, CallSite site, Hand hand);

    Stateful* owner;
    std::optional<Clock> clock;
    /// The first `inUse` are active, or have ended and are still running.
    std::vector<JobRef> jobs;
    std::uint32_t inUse = 0;
    bool ownerIsState;

    /// Set when it is written or read as a field.
    mutable bool isDeclared = false;
};

}  // namespace tactus::detail
