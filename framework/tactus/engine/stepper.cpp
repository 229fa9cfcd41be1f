#include <algorithm>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/stepper.hpp>

// Run, RunSteps and RunUpdate are inlined, so that the usual frame is one function with no call but to the scene.
// They share `parts`, a local name for `world`, which the compiler would otherwise load again after each call.

namespace tactus::detail {

[[gnu::always_inline]] inline bool Stepper::RunSteps(World& parts, Instant until, std::uint64_t lastStep) {
    Timeline& timeline = parts.clocks.GetTimeline();
    if (!timeline.IsDueBy(until)) return true;
    parts.calls.Enter(Activity::Step);
    Scene* const scene = parts.scenes.Top();
    const std::uint64_t input = parts.input.Revision();
    do {
        const Clock clock = timeline.BeginStep([&](const ClockRecord& record, Clock handle) {
            if (parts.clocks.HasUsualService()) [[likely]]
                parts.calls.Caller().stepping = handle;
            parts.calls.Caller().step = record.step;
            if (record.ticks == record.lastTick || record.inputRead != input) [[unlikely]] {
                reachedLastTick = reachedLastTick || record.ticks == record.lastTick;
                record.inputRead = input;
                parts.input.BeginBatch(handle);
                // Leaving the loop after this step spares every other step the ending of a batch.
                lastStep = 0;
            }
        });
        if (scene != nullptr) [[likely]] {
            parts.calls.NameCallback("OnStep");
            NodeAccess::OnStep(*scene, clock);
            if (scene->GetClock() == clock) {
                parts.calls.NameCallback("FixedUpdate");
                NodeAccess::FixedUpdate(*scene);
            }
            const SceneMembers* const members = HomeOf(*scene).members.get();
            if (members != nullptr && members->MayHaveWork()) [[unlikely]]
                StepMembers(HomeOf(*scene), clock);
        }
        if (parts.calls.HasDeferredWork() || timeline.Steps() >= lastStep) [[unlikely]] {
            timeline.EndStep();
            parts.input.EndBatch();
            return false;
        }
    } while (timeline.IsDueBy(until));
    timeline.EndStep();
    return true;
}

[[gnu::always_inline]] inline void Stepper::RunUpdate(World& parts) {
    parts.calls.Enter(Activity::Update);
    parts.input.BeginUpdateBatch();
    parts.calls.NameCallback("Update");
    if (Scene* const scene = parts.scenes.Top()) [[likely]] {
        SceneMembers* const members = HomeOf(*scene).members.get();
        if (members != nullptr && members->MayHaveWork()) [[unlikely]] {
            UpdateWithMembers(*scene, *members);
        } else {
            NodeAccess::Update(*scene);
        }
    }
    parts.input.EndBatch();
}

[[gnu::always_inline]] inline FrameResult Stepper::Run(Instant length, const FrameLimits& frameLimits, bool isFrame) {
    World& parts = world;
    Timeline& timeline = parts.clocks.GetTimeline();
    FrameResult frame{.isFrame = isFrame};
    if (parts.scenes.HasQuit()) return frame;
    const Instant start = timeline.Now();
    const Instant capped = isFrame ? std::min(length, limits::frameLength.count()) : length;
    if (capped > limits::timelineEnd.count() - start) throw Error("the timeline ends at 2^62 ns (146 years)");
    const std::uint64_t firstStep = timeline.Steps();
    // A budget of 0 wraps around to the largest count.
    const std::uint64_t lastStep = firstStep + std::min(frameLimits.steps - 1, ~firstStep - 1) + 1;
    if (frameLimits.lastTick != 0) [[unlikely]]
        timeline.SetLastTick(frameLimits.clock, frameLimits.lastTick);
    reachedLastTick = false;
    hasRun = inFrame = true;

    parts.calls.BeginHostCall();
    try {
        parts.input.SetUpdateRunning(isFrame);
        if (isFrame) timeline.BeginFrame();
        const Instant end = start + capped;
        if (parts.watchers.HasObservers() || (parts.pending.NextInstant() <= end && !DeliverFirstEvents(end)))
            [[unlikely]] {
            RunUntil(end, lastStep);
        } else if (RunSteps(parts, end, lastStep)) [[likely]] {
            timeline.MoveTo(end);
        } else {
            RunRest(end, lastStep);
        }
        frame.length = std::chrono::nanoseconds{timeline.Now() - start};
        frame.steps = timeline.Steps() - firstStep;
        if (!reachedLastTick && !parts.scenes.HasQuit()) [[likely]]
            frame.dropped = std::chrono::nanoseconds{length} - frame.length;
        if (frameLimits.lastTick != 0 && timeline.Has(frameLimits.clock)) [[unlikely]]
            timeline.SetLastTick(frameLimits.clock, 0);
        if (isFrame) timeline.EndFrame();
        if (isFrame && !parts.scenes.HasQuit()) [[likely]]
            RunUpdate(parts);
        if (parts.calls.HasDeferredWork() || parts.watchers.HasObservers()) [[unlikely]]
            ReportFrame(frame);
    } catch (...) {
        inFrame = false;
        frame.length = std::chrono::nanoseconds{timeline.Now() - start};
        changer.Fail(&frame);
    }
    inFrame = false;
    parts.calls.EndHostCall();
    return frame;
}

[[gnu::noinline]] FrameResult Stepper::AdvanceWithin(Instant length, const FrameLimits& frameLimits) {
    return Run(length, frameLimits, false);
}

FrameResult Stepper::Advance(Instant length) {
    world.calls.ExpectRunnable("Advance");
    return AdvanceWithin(length, {.steps = 0});
}

FrameResult Stepper::Step(std::optional<Clock> clock, std::uint64_t count) {
    world.calls.ExpectRunnable("Step");
    FrameResult sum{.isFrame = false};
    // A change of scale on the way moves the step: the limit ends the run at an earlier one, and the loop goes on to a
    // later.
    while (count > 0 && !world.scenes.HasQuit()) {
        const Scene* const scene = world.scenes.Top();
        const ClockRecord& record =
            world.clocks.GetTimeline().Get(clock.value_or(scene != nullptr ? scene->GetClock() : Clock::Gameplay));
        if (record.accumulator.Due() == neverDue)
            throw Error("the clock " + Quote(Timeline::Label(record)) +
                        " stands still, so its next step would never come");
        const FrameResult part =
            AdvanceWithin(record.accumulator.Due() - world.Now(), {0, record.ticks + 1, record.handle});
        sum.length += part.length;
        sum.steps += part.steps;
        if (reachedLastTick) --count;
    }
    return sum;
}

FrameResult Stepper::RunFrame(Instant length, const FrameLimits& frameLimits) {
    world.calls.ExpectRunnable("RunFrame");
    return Run(length, frameLimits, true);
}

Instant Stepper::AfterSteps(Instant end, std::uint64_t lastStep) {
    const Timeline& timeline = world.clocks.GetTimeline();
    world.calls.Enter(Activity::Host);
    changer.Settle();
    // The steps of one instant all run, and a frame that needs no further step is not cut.
    const bool overBudget = timeline.Steps() >= lastStep && !timeline.IsDueBy(timeline.Now()) && timeline.IsDueBy(end);
    return reachedLastTick || overBudget ? timeline.Now() : end;
}

bool Stepper::DeliverFirstEvents(Instant end) {
    Timeline& timeline = world.clocks.GetTimeline();
    while (world.pending.NextInstant() <= end) {
        if (timeline.IsDueBy(world.pending.NextInstant())) return false;
        timeline.MoveTo(world.pending.NextInstant());
        world.pending.PopInto([&](Event&& event) { world.input.Deliver(std::move(event)); });
    }
    return true;
}

void Stepper::RunRest(Instant end, std::uint64_t lastStep) {
    Timeline& timeline = world.clocks.GetTimeline();
    end = AfterSteps(end, lastStep);
    const bool hasMore = timeline.IsDueBy(end) || world.pending.NextInstant() <= end || world.watchers.HasObservers();
    hasMore || world.scenes.HasQuit() ? RunUntil(end, lastStep) : timeline.MoveTo(end);
}

// At one instant: the steps that are due, then the events, then the samples.
void Stepper::RunUntil(Instant end, std::uint64_t lastStep) {
    Timeline& timeline = world.clocks.GetTimeline();
    world.calls.Enter(Activity::Host);
    while (!world.scenes.HasQuit()) {
        const Instant nextSample = std::max(world.watchers.NextSample().count(), timeline.Now() + 1);
        const Instant stop = std::min({end, world.pending.NextInstant(), nextSample});
        if (timeline.IsDueBy(stop)) {
            RunSteps(world, stop, lastStep);
            end = AfterSteps(end, lastStep);
            // Where to stop is worked out again, since the output handler may have fed an earlier event.
            if (world.scenes.HasQuit() || timeline.Now() < stop || timeline.IsDueBy(stop)) continue;
        }
        timeline.MoveTo(stop);
        if (world.pending.NextInstant() <= stop) DeliverEvents();
        changer.Settle();
        if (stop == end || world.scenes.HasQuit()) return;
        if (world.watchers.HasObservers()) Sample();
    }
}

template <class Work>
void Stepper::RunTasks(const Scheduler& scheduler, Work run) {
    world.calls.NameCallback("a task");
    try {
        run();
    } catch (...) {
        world.calls.Blame(world.objects.NameOf(scheduler.FailedOwner()));
        throw;
    }
}

void Stepper::StepMembers(StackedScene& scene, Clock clock) {
    SceneMembers& members = *scene.members;
    world.objects.RunStep(members, clock);
    RunTasks(members.scheduler, [&] { members.scheduler.RunDue(clock); });
    world.calls.Caller().node = scene.id;
}

void Stepper::UpdateWithMembers(Scene& scene, SceneMembers& members) {
    members.scheduler.BeginFrame();
    NodeAccess::Update(scene);
    world.objects.RunUpdate(members);
    RunTasks(members.scheduler, [&] { members.scheduler.RunFrame(); });
}

void Stepper::DeliverEvents() {
    while (world.pending.NextInstant() <= world.Now()) {
        Event event = world.pending.Pop();
        world.pending.BeginArrival(event);
        world.watchers.Notify([&](Observer& observer) { observer.OnEvent(event); });
        world.pending.EndArrival();
        world.input.Deliver(std::move(event));
    }
}

void Stepper::Sample() {
    world.watchers.Notify([&](Observer& observer) {
        if (observer.NextSample().count() <= world.Now()) observer.OnSample();
    });
    changer.Settle();
}

void Stepper::ReportFrame(const FrameResult& frame) {
    world.calls.Enter(Activity::Host);
    changer.Settle();
    Sample();
    inFrame = false;
    world.watchers.Notify([&](Observer& observer) { observer.OnFrame(frame); });
    changer.Settle();
}

}  // namespace tactus::detail
