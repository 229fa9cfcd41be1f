#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/math/guard.hpp>

namespace tactus::detail {
namespace {

void ExpectChainToEnd(std::size_t changes, const char* suspicion) {
    if (changes < limits::sceneChain) return;
    throw Error(fmt::format("{} scene changes followed one another with no step between; {}", changes, suspicion));
}

}  // namespace

Simulation::Simulation(const Game& game, Settings given, Edition edition)
    : game(game), settings(game.defaults, std::move(given)), random(settings.Seed()), calls(edition) {
    ExpectPortableArithmetic(game.compilerFault);
    calls.GetGate().outsideChanges = 0;
}

// NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
Simulation::~Simulation() {
    const EditionScope scope{runningEdition};
    // As in a callback, what the nodes' destructors ask for is only deferred, and so never done.
    calls.Enter(Activity::Change);
    scenes.DestroyScenes();
    services.DestroyAll();
}

void Simulation::Feed(std::chrono::nanoseconds instant, Event&& event) {
    calls.ExpectProgram("Feed");
    Validate(event);
    ExpectKnownControl(game.Controls(), event);
    event.at = std::max(instant, std::chrono::nanoseconds{Now() + 1});
    pending.Push(std::move(event));
}

// Drawing may happen any number of times or never, so an exception from it leaves the simulation as it was.
void Simulation::Draw(const char* call, const std::function<void(const StackedScene&)>& draw) {
    calls.ExpectProgram(call);
    const bool isOutermost = calls.Doing() == Activity::Idle;
    const auto leave = [&] {
        calls.Caller().drawsCovered = false;
        isOutermost ? calls.EndProgramCall() : calls.Enter(Activity::Program);
    };
    if (isOutermost) calls.BeginProgramCall();
    calls.Enter(Activity::Render);
    try {
        for (const auto& stacked : scenes.Scenes()) {
            calls.Caller().drawsCovered = stacked->covered;
            draw(*stacked);
        }
    } catch (...) {
        leave();
        throw;
    }
    leave();
}

// Nodes go first, so that whatever their destructors do is then overwritten.
void Simulation::Restart() {
    calls.GetGate().phase = Gate::Phase::Loading;
    scenes.Restart();
    objects.Restart();
    services.BeginRestart();
    clocks.Restart();
    settings.SetSaves({});
    calls.GetGate().phase = Gate::Phase::Running;
    calls.GetGate().outsideChanges = 0;
    DropDeferredWork();
}

SimulationError::Place Simulation::PlaceOfException() const {
    const Timeline& timeline = clocks.GetTimeline();
    Clock clock = timeline.Stepping();
    if (clock == Clock{} && scenes.Top() != nullptr) clock = scenes.Top()->GetClock();
    const ClockRecord& record = timeline.Get(timeline.Has(clock) ? clock : Clock::Gameplay);
    SimulationError::Place place = calls.PlaceOfException();
    place.clock = Timeline::Label(record);
    place.tick = record.ticks;
    return place;
}

void Simulation::ChangeScene(SceneChange change) {
    if (change.kind == SceneChange::Kind::Quit && scenes.HasQuit()) return;
    calls.ExpectChangeable("the scene");
    if (!calls.IsInside() && scenes.HasQuit()) throw Error("the simulation has quit");
    const SceneType* const type = scenes.Check(change);
    calls.GetGate().Admit();
    if (!calls.IsInside() && scenes.Top() == nullptr) {
        openingScene = type;
        openingParams = change.params.empty() ? nullptr : std::make_unique<Params>(change.params);
    }
    if (!waiting || waiting->kind != SceneChange::Kind::Quit)
        waiting = std::make_unique<SceneChange>(std::move(change));
    calls.SetDeferredWork(true);
    if (calls.Doing() == Activity::Idle) RunForProgram([] {});
}

void Simulation::Reopen() {
    calls.GetGate().Admit();
    RunForProgram([&] {
        calls.Enter(Activity::Change);
        scenes.Begin(*openingScene, OpeningParams());
    });
}

void Simulation::ChangeNodesForProgram(const std::function<void()>& work) {
    calls.ExpectChangeable("the simulation");
    calls.GetGate().Admit();
    const auto asCallback = [&] {
        calls.SetDeferredWork(true);
        calls.Enter(Activity::Change);
        calls.NameCallback("a call from the program");
        work();
    };
    if (calls.Doing() == Activity::Idle) return RunForProgram(asCallback);
    try {
        asCallback();
    } catch (...) {
        // The caller is an observer or the output handler, which may catch this; the simulation must stop all the same.
        calls.SetFailure(std::make_exception_ptr(SimulationError{PlaceOfException()}));
    }
    calls.Enter(Activity::Program);
    calls.ThrowIfFailed();
}

void Simulation::SettleAll() {
    for (std::size_t rounds = 0; calls.HasDeferredWork(); ++rounds) {
        ExpectChainToEnd(rounds, "does the output handler load a scene that emits in Start?");
        calls.Enter(Activity::Change);
        ApplyChanges();
        calls.Enter(Activity::Program);
        calls.SetDeferredWork(false);
        observers.DeliverOutputs();
    }
}

void Simulation::ApplyChanges() {
    objects.Commit();
    for (std::size_t changes = 0; waiting && !scenes.HasQuit(); ++changes) {
        ExpectChainToEnd(changes, "do scenes load each other in Start?");
        scenes.Apply(std::move(*std::exchange(waiting, nullptr)));
        objects.Commit();
    }
}

void Simulation::DropDeferredWork() {
    waiting.reset();
    observers.DropOutputs();
    calls.SetDeferredWork(false);
}

void Simulation::Fail(const FrameResult* frame) {
    // An exception from the program's own code, such as an observer, stays as it is.
    if (!calls.Failure()) {
        calls.SetFailure(calls.IsInside() ? std::make_exception_ptr(SimulationError{PlaceOfException()})
                                          : std::current_exception());
    }
    clocks.GetTimeline().EndStep();
    input.EndBatch();
    pending.EndArrival();
    calls.GetGate().phase = Gate::Phase::Running;
    calls.Enter(Activity::Program);

    std::exception_ptr thrown = calls.Failure();
    observers.ForEach([&](Observer& observer) {
        try {
            if (frame != nullptr) observer.OnFailure(*frame, calls.Failure());
        } catch (...) {
            thrown = std::current_exception();
        }
    });
    calls.EndProgramCall();
    std::rethrow_exception(thrown);
}

void Simulation::FeedAll(std::shared_ptr<const EventList> events) {
    for (std::size_t index = 0; index < events->Count(); ++index) {
        if (events->KindOf(index) == Event::Kind::Control) ExpectKnownControl(game.Controls(), events->At(index));
    }
    pending.Follow(std::move(events), Now() + 1);
}

void Simulation::AdmitChange(bool callsNodes) {
    if (callsNodes) calls.ExpectChangeable("the simulation");
    calls.GetGate().Admit();
}

void Simulation::Relist(GameObject& object, bool wasActive) {
    if (ObjectOf(object).destroyed) return;
    ChangeNodes([&] {
        if (object.IsActive() != wasActive) objects.NoteActivity(object);
        objects.NoteChange(object);
    });
}

Scheduler& Simulation::Adopt(NodeRecord& owner, Job& job) {
    job.owner = owner.id;
    Scheduler& scheduler = SchedulerOf(owner);
    scheduler.Adopt(job, owner.jobs);
    return scheduler;
}

void Simulation::Schedule(NodeRecord& owner, Job& job, std::chrono::nanoseconds period, std::uint64_t firings) {
    AdmitChange(false);
    Adopt(owner, job).Repeat(job, period, firings);
}

void Simulation::StartCoroutine(NodeRecord& owner, Job& job) {
    AdmitChange(true);
    Adopt(owner, job);
    ChangeNodes([&] {
        const NodeId outer = std::exchange(calls.Caller().node, owner.id);
        job.Run();
        calls.Caller().node = outer;
    });
}

}  // namespace tactus::detail
