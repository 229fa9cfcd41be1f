#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <tactus/engine/simulation.hpp>
#include <tactus/scene/alarm.hpp>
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

namespace {

bool IsInLastCall(const Job& job) { return job.firings == 1 && job.IsActive() && job.scheduler->IsRunning(job); }
bool WillFire(const Job& job) { return job.IsActive() && !IsInLastCall(job); }

}  // namespace

void AlarmJob::Release() {
    if (task != nullptr) task->TakeBack(*this);
}

SavedJob* AlarmBase::RenewableJob() const {
    Job* const running = inUse > 0 ? GetScheduler().RunningJob() : nullptr;
    if (running == nullptr || !running->isSaved || !IsInLastCall(*running)) return nullptr;
    auto* const job = static_cast<SavedJob*>(running);
    return job->task == this ? job : nullptr;
}

void AlarmBase::Renew(SavedJob& job, Duration period, std::int64_t count, CallSite site) {
    job.scheduler->Renew(job, ChosenClock());
    job.origin = site;
    job.scheduler->Repeat(job, period.Nanoseconds(), static_cast<std::uint64_t>(count));
}

void AlarmBase::Cancel() {
    if (inUse > 0 && AdmitChange("an Alarm")) CancelJobs();
}

bool AlarmBase::IsPending() const {
    return std::any_of(jobs.begin(), jobs.begin() + inUse, [](const JobRef& job) { return WillFire(*job); });
}

std::chrono::nanoseconds AlarmBase::Remaining() const {
    constexpr auto none = std::chrono::nanoseconds::max();
    constexpr std::size_t mostScanned = 32;
    const bool scans = inUse <= mostScanned || GetScheduler().IsInLoop();
    auto least = scans ? none : GetScheduler().LeastRemaining(*this);
    for (std::size_t slot = 0; scans && slot < inUse; ++slot) {
        const SavedJob& job = JobAt(slot);
        if (WillFire(job)) least = std::min(least, job.scheduler->Remaining(job));
    }
    return least == none ? 0ns : least;
}

void AlarmBase::WriteCalls(ByteWriter& writer, void (*writeArguments)(ByteWriter&, const SavedJob&)) const {
    isDeclared = true;
    // The order of the jobs is no part of the alarm's value.
    const auto first = const_cast<AlarmBase*>(this)->jobs.begin();
    const auto order = [](const JobRef& job) { return job->order; };
    if (!std::ranges::is_sorted(first, first + inUse, {}, order)) {
        std::ranges::sort(first, first + inUse, {}, order);
        for (std::uint32_t slot = 0; slot < inUse; ++slot) JobAt(slot).slot = slot;
    }
    writer.PutCount(inUse);
    for (std::size_t slot = 0; slot < inUse; ++slot) {
        const SavedJob& job = JobAt(slot);
        Write(writer, StoredCall{job.scheduler->RankOf(job), job.firings, job.scheduler->StoreWait(job)});
        writeArguments(writer, job);
    }
}

void AlarmBase::ReadCall(ByteReader& reader, SavedJob& job) {
    StoredCall call;
    Read(reader, call);
    if (call.firings == 0) throw FormatError("an Alarm has a call that is never made");
    job.firings = call.firings;
    Readopt(job, call.wait.clock, call.order);
    job.scheduler->LoadWait(job, call.wait);
}

}  // namespace tactus::detail
