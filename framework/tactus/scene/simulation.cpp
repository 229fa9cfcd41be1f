#include <algorithm>

#include <fmt/core.h>

#include <tactus/core/limits.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus::detail {

Simulation::Simulation(const Game& game, Settings settings, Edition edition)
    : game(game),
      edition(edition),
      supplies(game.defaults, std::move(settings)),
      input(edition),
      random(supplies.Seed()),
      timeline(gate, *this),
      time(timeline, caller),
      services(*this),
      objects(*this),
      stack(*this) {
    ExpectPortableArithmetic(game.compilerFault);
    timeline.SetRates(supplies.Rates());
    for (const char* name : {"Gameplay", "UI", "Background"}) time.AddClock(name, {});
    gate.outsideChanges = 0;
}

// Whatever the scenes' destructors ask for now is only noted, as it would be in a callback.
// NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
Simulation::~Simulation() {
    const EditionScope scope{edition};
    Enter(Activity::Change);
    stack.DestroyScenes();
    services.Clear();
}

void Simulation::NoteCaller(const StackedScene& stacked) {
    caller.node = stacked.id;
    callingScene = stacked.type;
}

void Simulation::ExpectOutside(const char* call) const {
    gate.ExpectThread();
    if (activity != Activity::Idle) throw Error(fmt::format("{} cannot be called from inside a callback", call));
}

void Simulation::RefuseCall(const char* call) const {
    ExpectOutside(call);
    if (failure) std::rethrow_exception(failure);
    throw Error("a hold was released from outside while the simulation was being recorded, so it could not replay");
}

SimulationError::Place Simulation::CurrentPlace() const {
    Clock clock = timeline.Stepping();
    if (clock == Clock{} && stack.Top() != nullptr) clock = stack.Top()->GetClock();
    const ClockRecord& record = timeline.Get(timeline.Has(clock) ? clock : Clock::Gameplay);
    return {callingScene != nullptr ? callingScene->key : "", callback, Timeline::Label(record), record.ticks,
            blame.first == std::current_exception() ? blame.second : ""};
}

template <class Call>
void Simulation::Notify(Call call) {
    // By index, because an observer may attach another, which is first called for whatever happens next.
    for (std::size_t index = 0, count = observers.size(); index < count; ++index) {
        if (observers[index] != nullptr) call(*observers[index]);
        if (failure) std::rethrow_exception(failure);
    }
}

void Simulation::Fail(FrameResult* frame, Instant start) {
    if (!failure)
        failure = gate.inside ? std::make_exception_ptr(SimulationError{CurrentPlace()}) : std::current_exception();
    timeline.EndStep();
    input.EndBatch();
    arriving = nullptr;
    gate.restoring = false;
    Enter(Activity::Host);
    std::exception_ptr thrown = failure;
    if (frame != nullptr) {
        frame->length = std::chrono::nanoseconds{timeline.Now() - start};
        for (std::size_t index = 0, count = observers.size(); index < count; ++index) {
            try {
                if (observers[index] != nullptr) observers[index]->OnFailure(*frame, failure);
            } catch (...) {
                thrown = std::current_exception();
            }
        }
    }
    Enter(Activity::Idle);
    gate.SetRunning(false);
    std::rethrow_exception(thrown);
}

// The usual frame is one function, with no call but to the scene.
[[gnu::always_inline]] inline bool Simulation::RunSteps(Instant until, std::uint64_t lastStep) {
    if (!timeline.IsDueBy(until)) return true;
    Enter(Activity::Step);
    Scene* const scene = stack.Top();
    const std::uint64_t events = input.Revision();
    do {
        const Clock clock = timeline.BeginStep([&](const ClockRecord& record, Clock handle) {
            if (timeService == &time) [[likely]]
                caller.stepping = handle;
            caller.step = record.step;
            if (record.ticks == record.lastTick || record.eventsRead != events) [[unlikely]] {
                reachedLastTick = reachedLastTick || record.ticks == record.lastTick;
                record.eventsRead = events;
                input.BeginBatch(handle);
                lastStep = 0;
            }
        });
        if (scene != nullptr) [[likely]] {
            callback = "OnStep";
            scene->OnStep(clock);
            if (scene->ownClock == clock) {
                callback = "FixedUpdate";
                scene->FixedUpdate();
            }
            const SceneMembers* const members = scene->home->members.get();
            if (members != nullptr && members->MayHaveWork()) [[unlikely]]
                RunMembers(*scene->home, clock);
        }
        if (unsettled || timeline.Steps() >= lastStep) [[unlikely]] {
            timeline.EndStep();
            input.EndBatch();
            return false;
        }
    } while (timeline.IsDueBy(until));
    timeline.EndStep();
    return true;
}

[[gnu::always_inline]] inline void Simulation::RunUpdate() {
    Enter(Activity::Update);
    input.BeginUpdateBatch();
    callback = "Update";
    if (Scene* const scene = stack.Top()) [[likely]] {
        SceneMembers* const members = scene->home->members.get();
        if (members != nullptr && members->MayHaveWork()) [[unlikely]] {
            UpdateWithMembers(*scene, *members);
        } else {
            scene->Update();
        }
    }
    input.EndBatch();
}

[[gnu::always_inline]] inline FrameResult Simulation::Run(Instant length, const FrameLimits& frameLimits,
                                                          bool isFrame) {
    FrameResult frame{.isFrame = isFrame};
    if (stack.HasQuit()) return frame;
    const Instant start = timeline.Now();
    const Instant capped = isFrame ? std::min(length, limits::frameLength.count()) : length;
    if (capped > limits::timelineEnd.count() - start) throw Error("the timeline ends at 2^62 ns (146 years)");
    const std::uint64_t firstStep = timeline.Steps();
    const std::uint64_t lastStep = firstStep + std::min(frameLimits.steps - 1, ~firstStep - 1) + 1;
    if (frameLimits.lastTick != 0) [[unlikely]]
        timeline.SetLastTick(frameLimits.clock, frameLimits.lastTick);
    reachedLastTick = false;
    hasRun = inFrame = true;
    hostEdition = runningEdition;

    gate.SetRunning(true);
    try {
        input.SetUpdateRunning(isFrame);
        if (isFrame) timeline.BeginFrame();
        const Instant end = start + capped;
        if (pending.NextInstant() <= end || !observers.empty()) [[unlikely]] {
            RunUntil(end, lastStep);
        } else if (RunSteps(end, lastStep)) [[likely]] {
            timeline.MoveTo(end);
        } else {
            RunUntil(SettleSteps(end, lastStep), lastStep);
        }
        frame.length = std::chrono::nanoseconds{timeline.Now() - start};
        frame.steps = timeline.Steps() - firstStep;
        if (!reachedLastTick && !stack.HasQuit()) [[likely]]
            frame.dropped = std::chrono::nanoseconds{length} - frame.length;
        if (frameLimits.lastTick != 0 && timeline.Has(frameLimits.clock)) [[unlikely]]
            timeline.SetLastTick(frameLimits.clock, 0);
        if (isFrame) timeline.EndFrame();
        if (isFrame && !stack.HasQuit()) [[likely]]
            RunUpdate();
        if (unsettled || !observers.empty()) [[unlikely]]
            FinishFrame(frame);
        Enter(Activity::Idle);
    } catch (...) {
        Fail(&frame, start);
    }
    gate.SetRunning(false);
    return frame;
}

FrameResult Simulation::Advance(Instant length) {
    ExpectIdle("Advance");
    return Run(length, {.steps = 0}, false);
}

FrameResult Simulation::RunFrame(Instant length, const FrameLimits& frameLimits) {
    ExpectIdle("RunFrame");
    return Run(length, frameLimits, true);
}

Instant Simulation::SettleSteps(Instant end, std::uint64_t lastStep) {
    Enter(Activity::Host);
    Settle();
    // A frame that needs no step beyond its budget is not cut.
    const bool overBudget = timeline.Steps() >= lastStep && !timeline.IsDueBy(timeline.Now()) && timeline.IsDueBy(end);
    return reachedLastTick || overBudget ? timeline.Now() : end;
}

// At one instant: the steps that are due, then the events.
void Simulation::RunUntil(Instant end, std::uint64_t lastStep) {
    Enter(Activity::Host);
    while (!stack.HasQuit()) {
        const Instant stop = std::min({end, pending.NextInstant(), std::max(NextSample(), timeline.Now() + 1)});
        if (timeline.IsDueBy(stop)) {
            RunSteps(stop, lastStep);
            end = SettleSteps(end, lastStep);
            // The instant is finished before anything moves on, and an output's handler may have fed an event.
            if (stack.HasQuit() || timeline.Now() < stop || timeline.IsDueBy(stop)) continue;
        }
        timeline.MoveTo(stop);
        DeliverEvents();
        if (stop == end || stack.HasQuit()) return;
        Sample();
    }
}

void Simulation::FinishFrame(const FrameResult& frame) {
    Enter(Activity::Host);
    Settle();
    Sample();
    inFrame = false;
    Notify([&](Observer& observer) { observer.OnFrame(frame); });
    Settle();
}

template <class Work>
void Simulation::RunTasks(const Scheduler& scheduler, Work run) {
    callback = "a task";
    try {
        run();
    } catch (...) {
        Blame(objects.NameOf(scheduler.FailedOwner()));
        throw;
    }
}

void Simulation::RunMembers(StackedScene& scene, Clock clock) {
    SceneMembers& members = *scene.members;
    objects.RunStep(members, clock);
    RunTasks(members.scheduler, [&] { members.scheduler.RunDue(clock); });
    caller.node = scene.id;
}

void Simulation::UpdateWithMembers(Scene& scene, SceneMembers& members) {
    members.scheduler.BeginFrame();
    scene.Update();
    objects.RunUpdate(members);
    RunTasks(members.scheduler, [&] { members.scheduler.RunFrame(); });
}

void Simulation::DeliverEvents() {
    while (pending.NextInstant() <= timeline.Now()) {
        Event event = pending.Pop();
        arriving = &event;
        Notify([&](Observer& observer) { observer.OnEvent(event); });
        arriving = nullptr;
        input.Deliver(std::move(event));
    }
    Settle();
}

void Simulation::SettleChanges() {
    for (std::size_t rounds = 0; unsettled; ++rounds) {
        if (rounds == limits::sceneChain) {
            throw Error(
                fmt::format("{} scene changes followed one another with no step between; does the output "
                            "handler load a scene that emits in Start?",
                            limits::sceneChain));
        }
        Enter(Activity::Change);
        stack.Commit();
        Enter(Activity::Host);
        unsettled = false;
        for (const auto& [name, value] : std::exchange(outputs, {})) {
            if (const std::shared_ptr<OutputHandler> handler = onOutput) (*handler)(name, value);
            if (failure) std::rethrow_exception(failure);
        }
    }
}

Instant Simulation::NextSample() const {
    Instant next = neverDue;
    for (const Observer* observer : observers) {
        if (observer != nullptr) next = std::min(next, observer->NextSample().count());
    }
    return next;
}

void Simulation::Sample() {
    Notify([&](Observer& observer) {
        if (observer.NextSample().count() <= timeline.Now()) observer.OnSample();
    });
    Settle();
}

void Simulation::Feed(Instant at, Event event) {
    gate.ExpectThread();
    if (activity != Activity::Idle && activity != Activity::Host)
        throw Error("Feed cannot be called from inside a callback");
    Validate(event);
    event.at = std::chrono::nanoseconds{std::max(at, timeline.Now() + 1)};
    pending.Push(std::move(event));
}

// Render may run any number of times or never, so an exception from it leaves the simulation as it was.
void Simulation::Render(Canvas& canvas) {
    gate.ExpectThread();
    if (activity != Activity::Idle && activity != Activity::Host)
        throw Error("Render cannot be called from inside a callback");
    const Activity before = activity;
    if (before == Activity::Idle) hostEdition = runningEdition;
    Enter(Activity::Render);
    for (const auto& stacked : stack.Scenes()) {
        try {
            objects.Render(*stacked, canvas);
        } catch (...) {
            Enter(before);
            SimulationError::Place place = CurrentPlace();
            place.scene = stacked->type->key;
            place.callback = "Render";
            throw SimulationError{std::move(place)};
        }
    }
    Enter(before);
}

void Simulation::OnClockAdded(const ClockRecord& clock) {
    input.AddReader(clock.handle, clock.GetMotion());
    random.AddClock(Timeline::SlotOf(clock.handle), Timeline::Label(clock));
}

void Simulation::OnMotionChanged(const ClockRecord& clock) { input.SetMotion(clock.handle, clock.GetMotion()); }

void Simulation::OnClockEnded(const ClockRecord& clock) {
    endedClocks.push_back(clock.handle);
    input.RemoveReader(clock.handle);
    random.RemoveClock(Timeline::SlotOf(clock.handle));
}

}  // namespace tactus::detail
