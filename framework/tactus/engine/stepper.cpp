#include <algorithm>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/engine/stepper.hpp>

// Run, RunSteps and RunUpdate are inlined, so that the usual frame is one function with no call but to the scene.
// They share `engine`, a local name for `simulation`, which the compiler would otherwise load again after each call.

namespace tactus::detail {

[[gnu::always_inline]] inline bool Stepper::RunSteps(Simulation& engine, Instant until, std::uint64_t lastStep) {
    Timeline& timeline = engine.clocks.GetTimeline();
    if (!timeline.IsDueBy(until)) return true;
    engine.calls.Enter(Activity::Step);
    Scene* const scene = engine.scenes.Top();
    const std::uint64_t input = engine.input.Revision();
    do {
        const Clock clock = timeline.BeginStep([&](const ClockRecord& record, Clock handle) {
            if (engine.clocks.HasUsualService()) [[likely]]
                engine.calls.Caller().stepping = handle;
            engine.calls.Caller().step = record.step;
            if (record.ticks == record.lastTick || record.inputRead != input) [[unlikely]] {
                reachedLastTick = reachedLastTick || record.ticks == record.lastTick;
                record.inputRead = input;
                engine.input.BeginBatch(handle);
                // Leaving the loop after this step spares every other step the ending of a batch.
                lastStep = 0;
            }
        });
        if (scene != nullptr) [[likely]] {
            engine.calls.NameCallback("OnStep");
            NodeAccess::OnStep(*scene, clock);
            if (scene->GetClock() == clock) {
                engine.calls.NameCallback("FixedUpdate");
                NodeAccess::FixedUpdate(*scene);
            }
            const SceneMembers* const members = HomeOf(*scene).members.get();
            if (members != nullptr && members->MayHaveWork()) [[unlikely]]
                StepMembers(HomeOf(*scene), clock);
        }
        if (engine.calls.HasDeferredWork() || timeline.Steps() >= lastStep) [[unlikely]] {
            timeline.EndStep();
            engine.input.EndBatch();
            return false;
        }
    } while (timeline.IsDueBy(until));
    timeline.EndStep();
    return true;
}

[[gnu::always_inline]] inline void Stepper::RunUpdate(Simulation& engine) {
    engine.calls.Enter(Activity::Update);
    engine.input.BeginUpdateBatch();
    engine.calls.NameCallback("Update");
    if (Scene* const scene = engine.scenes.Top()) [[likely]] {
        SceneMembers* const members = HomeOf(*scene).members.get();
        if (members != nullptr && members->MayHaveWork()) [[unlikely]] {
            UpdateWithMembers(*scene, *members);
        } else {
            NodeAccess::Update(*scene);
        }
    }
    engine.input.EndBatch();
}

[[gnu::always_inline]] inline FrameResult Stepper::Run(Instant length, const FrameLimits& frameLimits, bool isFrame) {
    Simulation& engine = simulation;
    Timeline& timeline = engine.clocks.GetTimeline();
    FrameResult frame{.isFrame = isFrame};
    if (engine.scenes.HasQuit()) return frame;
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

    engine.calls.BeginProgramCall();
    try {
        engine.input.SetUpdateRunning(isFrame);
        if (isFrame) timeline.BeginFrame();
        const Instant end = start + capped;
        if (engine.observers.HasObservers() || (engine.pending.NextInstant() <= end && !DeliverFirstEvents(end)))
            [[unlikely]] {
            RunUntil(end, lastStep);
        } else if (RunSteps(engine, end, lastStep)) [[likely]] {
            timeline.MoveTo(end);
        } else {
            RunRest(end, lastStep);
        }
        frame.length = std::chrono::nanoseconds{timeline.Now() - start};
        frame.steps = timeline.Steps() - firstStep;
        if (!reachedLastTick && !engine.scenes.HasQuit()) [[likely]]
            frame.dropped = std::chrono::nanoseconds{length} - frame.length;
        if (frameLimits.lastTick != 0 && timeline.Has(frameLimits.clock)) [[unlikely]]
            timeline.SetLastTick(frameLimits.clock, 0);
        if (isFrame) timeline.EndFrame();
        if (isFrame && !engine.scenes.HasQuit()) [[likely]]
            RunUpdate(engine);
        if (engine.calls.HasDeferredWork() || engine.observers.HasObservers()) [[unlikely]]
            ReportFrame(frame);
    } catch (...) {
        inFrame = false;
        frame.length = std::chrono::nanoseconds{timeline.Now() - start};
        simulation.Fail(&frame);
    }
    inFrame = false;
    engine.calls.EndProgramCall();
    return frame;
}

[[gnu::noinline]] FrameResult Stepper::AdvanceWithin(Instant length, const FrameLimits& frameLimits) {
    return Run(length, frameLimits, false);
}

bool Stepper::IsBetweenFrames() const { return !inFrame && simulation.pending.NextInstant() > simulation.Now(); }

FrameResult Stepper::Advance(Instant length) {
    simulation.calls.ExpectRunnable("Advance");
    return AdvanceWithin(length, {.steps = 0});
}

FrameResult Stepper::Step(std::optional<Clock> clock, std::uint64_t count) {
    simulation.calls.ExpectRunnable("Step");
    FrameResult sum{.isFrame = false};
    // A change of scale on the way moves the step: the limit ends the run at an earlier one, and the loop goes on to a
    // later.
    while (count > 0 && !simulation.scenes.HasQuit()) {
        const Scene* const scene = simulation.scenes.Top();
        const ClockRecord& record =
            simulation.clocks.GetTimeline().Get(clock.value_or(scene != nullptr ? scene->GetClock() : Clock::Gameplay));
        if (record.accumulator.Due() == neverDue)
            throw Error("the clock " + Quote(Timeline::Label(record)) +
                        " stands still, so its next step would never come");
        const FrameResult part =
            AdvanceWithin(record.accumulator.Due() - simulation.Now(), {0, record.ticks + 1, record.handle});
        sum.length += part.length;
        sum.steps += part.steps;
        if (reachedLastTick) --count;
    }
    return sum;
}

FrameResult Stepper::RunFrame(Instant length, const FrameLimits& frameLimits) {
    simulation.calls.ExpectRunnable("RunFrame");
    return Run(length, frameLimits, true);
}

bool Stepper::RunFrameToStep(const ClockRecord& clock) {
    const Timeline& timeline = simulation.GetTimeline();
    const Instant due = clock.accumulator.Due(), length = due - timeline.Now();
    if (timeline.IsDueBy(due - 1) || length > limits::frameLength.count() || timeline.NextClock() != clock.handle) {
        RunFrame(length, {0, clock.ticks + 1, clock.handle});
        return reachedLastTick;
    }
    // Nothing runs before the step, so nothing can move it, and the frame needs no limits.
    simulation.calls.ExpectRunnable("RunFrame");
    Run(length, {.steps = 0}, true);
    return true;
}

Instant Stepper::AfterSteps(Instant end, std::uint64_t lastStep) {
    const Timeline& timeline = simulation.clocks.GetTimeline();
    simulation.calls.Enter(Activity::Program);
    simulation.Settle();
    // The steps of one instant all run, and a frame that needs no further step is not cut.
    const bool overBudget = timeline.Steps() >= lastStep && !timeline.IsDueBy(timeline.Now()) && timeline.IsDueBy(end);
    return reachedLastTick || overBudget ? timeline.Now() : end;
}

bool Stepper::DeliverFirstEvents(Instant end) {
    Timeline& timeline = simulation.clocks.GetTimeline();
    while (simulation.pending.NextInstant() <= end) {
        if (timeline.IsDueBy(simulation.pending.NextInstant())) return false;
        timeline.MoveTo(simulation.pending.NextInstant());
        simulation.pending.PopInto([&](Event&& event) { simulation.input.Deliver(std::move(event)); });
    }
    return true;
}

void Stepper::RunRest(Instant end, std::uint64_t lastStep) {
    Timeline& timeline = simulation.clocks.GetTimeline();
    end = AfterSteps(end, lastStep);
    const bool hasMore =
        timeline.IsDueBy(end) || simulation.pending.NextInstant() <= end || simulation.observers.HasObservers();
    hasMore || simulation.scenes.HasQuit() ? RunUntil(end, lastStep) : timeline.MoveTo(end);
}

// At one instant: the steps that are due, then the events, then the samples.
void Stepper::RunUntil(Instant end, std::uint64_t lastStep) {
    Timeline& timeline = simulation.clocks.GetTimeline();
    simulation.calls.Enter(Activity::Program);
    while (!simulation.scenes.HasQuit()) {
        const Instant nextSample = std::max(simulation.observers.NextSample().count(), timeline.Now() + 1);
        const Instant stop = std::min({end, simulation.pending.NextInstant(), nextSample});
        if (timeline.IsDueBy(stop)) {
            RunSteps(simulation, stop, lastStep);
            end = AfterSteps(end, lastStep);
            // Where to stop is worked out again, since the output handler may have fed an earlier event.
            if (simulation.scenes.HasQuit() || timeline.Now() < stop || timeline.IsDueBy(stop)) continue;
        }
        timeline.MoveTo(stop);
        if (simulation.pending.NextInstant() <= stop) DeliverEvents();
        simulation.Settle();
        if (stop == end || simulation.scenes.HasQuit()) return;
        if (simulation.observers.HasObservers()) Sample();
    }
}

template <class Work>
void Stepper::RunTasks(const Scheduler& scheduler, Work run) {
    simulation.calls.NameCallback("a task");
    try {
        run();
    } catch (...) {
        simulation.calls.Blame(simulation.objects.NameOf(scheduler.FailedOwner()));
        throw;
    }
}

void Stepper::StepMembers(StackedScene& scene, Clock clock) {
    SceneMembers& members = *scene.members;
    simulation.objects.RunStep(members, clock);
    RunTasks(members.scheduler, [&] { members.scheduler.RunDue(clock); });
    simulation.calls.Caller().node = scene.id;
}

void Stepper::UpdateWithMembers(Scene& scene, SceneMembers& members) {
    members.scheduler.BeginFrame();
    NodeAccess::Update(scene);
    simulation.objects.RunUpdate(members);
    RunTasks(members.scheduler, [&] { members.scheduler.RunFrame(); });
}

void Stepper::DeliverEvents() {
    while (simulation.pending.NextInstant() <= simulation.Now()) {
        Event event = simulation.pending.Pop();
        simulation.pending.BeginArrival(event);
        simulation.observers.Notify([&](Observer& observer) { observer.OnEvent(event); });
        simulation.pending.EndArrival();
        simulation.input.Deliver(std::move(event));
    }
}

void Stepper::Sample() {
    simulation.observers.Notify([&](Observer& observer) {
        if (observer.NextSample().count() <= simulation.Now()) observer.OnSample();
    });
    simulation.Settle();
}

void Stepper::ReportFrame(const FrameResult& frame) {
    simulation.calls.Enter(Activity::Program);
    simulation.Settle();
    Sample();
    inFrame = false;
    simulation.observers.Notify([&](Observer& observer) { observer.OnFrame(frame); });
    simulation.Settle();
}

}  // namespace tactus::detail
