#include <utility>

#include <fmt/format.h>

#include <tactus/engine/simulation.hpp>
#include <tactus/scene/saved_task.hpp>
#include <tactus/tasks/scheduler.hpp>

namespace tactus::detail {

// NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
SavedTask::~SavedTask() {
    for (std::size_t slot = 0; slot < inUse; ++slot) JobAt(slot).task = nullptr;
    for (std::size_t slot = 0; slot < inUse; ++slot) JobAt(slot).End(Job::Stage::Cancelled);
}

GameNode& SavedTask::Node() const {
    return ownerIsState ? static_cast<StateBase*>(owner)->Node() : static_cast<GameNode&>(*owner);
}

Scheduler& SavedTask::GetScheduler() const {
    const NodeRecord& node = Node().tactusNode;
    return SimulationOf(node).SchedulerOf(node);
}

bool SavedTask::IsDeclared() const {
    if (!isDeclared) {
        ByteWriter unused;
        FieldVisitor::WriteFields(unused, Node());
    }
    return isDeclared;
}

bool SavedTask::AdmitChange(const char* what) const {
    if (ownerIsState && static_cast<StateBase*>(owner)->tactusMachine == nullptr)
        throw Error(fmt::format("{} cannot be used from its state's constructor; do this in Enter", what));
    const NodeRecord& node = Node().tactusNode;
    if (node.home == nullptr) {
        throw Error(fmt::format(
            "{} cannot be used before its node has started, as from a constructor; do this in Start", what));
    }
    if (ForChanging(node).calls.GetGate().IsRestoring()) return false;
    SimulationOf(node).AdmitChange(false);
    return true;
}

void SavedTask::Use(SavedJob& job, Clock jobClock, CallSite site) {
    job.task = this;
    job.slot = inUse++;
    job.scheduler = nullptr;
    job.clock = jobClock;
    job.group = ownerIsState ? static_cast<StateBase*>(owner)->tactusMachine : nullptr;
    job.origin = site;
}

template <class Hand>
void SavedTask::HandOver(SavedJob& job, Clock jobClock, CallSite site, Hand hand) {
    NodeRecord& node = Node().tactusNode;
    Use(job, jobClock, site);
    try {
        hand(node);
    } catch (...) {
        if (job.scheduler == nullptr) TakeBack(job);
        throw;
    }
}

void SavedTask::Schedule(SavedJob& job, std::chrono::nanoseconds period, std::uint64_t firings, CallSite site) {
    HandOver(job, ChosenClock(), site,
             [&](NodeRecord& node) { SimulationOf(node).Schedule(node, job, period, firings); });
}

void SavedTask::Begin(SavedJob& job, Clock jobClock, CallSite site) {
    const JobRef held{&job};
    HandOver(job, jobClock, site, [&](NodeRecord& node) { SimulationOf(node).StartCoroutine(node, job); });
}

void SavedTask::Readopt(SavedJob& job, Clock jobClock, std::uint32_t rank) {
    NodeRecord& node = Node().tactusNode;
    Scheduler& scheduler = GetScheduler();
    Use(job, jobClock, {});
    job.owner = node.id;
    scheduler.Readopt(job, node.jobs, rank);
}

void SavedTask::TakeBack(SavedJob& job) {
    --inUse;
    JobAt(inUse).slot = job.slot;
    std::swap(jobs[job.slot], jobs[inUse]);
}

void SavedTask::CancelJobs() {
    // From the last, because a job that ends changes places with the last. Ending one may end others.
    for (std::size_t slot = inUse; slot > 0; --slot) {
        if (slot <= inUse) JobAt(slot - 1).End(Job::Stage::Cancelled);
    }
}

}  // namespace tactus::detail
