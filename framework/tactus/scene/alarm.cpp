#include <algorithm>

#include <tactus/scene/alarm.hpp>
#include <tactus/tasks/scheduler.hpp>

namespace tactus::detail {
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
    auto least = none;
    for (std::size_t slot = 0; slot < inUse; ++slot) {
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
