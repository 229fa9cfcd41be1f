#include <tactus/tasks/job.hpp>
#include <tactus/tasks/scheduler.hpp>

namespace tactus::detail {

void JobList::Add(Job& job) {
    job.next = std::exchange(first, JobRef{&job});
    job.link = &first;
    if (job.next.get() != nullptr) job.next->link = &job.next;
}

const Job* JobList::NewestUnsaved() const {
    const Job* job = first.get();
    while (job != nullptr && job->isSaved) job = job->next.get();
    return job;
}

void JobList::CancelAll() {
    while (first.get() != nullptr) first->End(Job::Stage::Cancelled);
}

void JobList::Cancel(const JobGroup& group) {
    // Collected before any is ended, because the destructors of one job's locals may end others.
    std::vector<JobRef> members;
    for (Job* job = first.get(); job != nullptr; job = job->next.get()) {
        if (job->group == &group) members.emplace_back(job);
    }
    for (const JobRef& member : members) member->End(Job::Stage::Cancelled);
}

void Job::End(Stage how) {
    if (!IsActive()) return;
    stage = how;
    scheduler->NoteEnded(*this);
    order = 0;
    const JobRef self = std::exchange(*link, std::move(next));
    if (link->get() != nullptr) (*link)->link = link;
    if (const auto waiting = std::move(waiters)) {
        for (const JobRef& waiter : *waiting) {
            if (waiter->IsActive()) waiter->scheduler->Wake(*waiter);
        }
    }
    if (!running) Release();
}

void Job::Fail() {
    scheduler->NoteFailed(owner);
    End(Stage::Cancelled);
    running = false;
    Release();
}

}  // namespace tactus::detail
