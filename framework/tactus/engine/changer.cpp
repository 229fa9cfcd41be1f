#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/engine/changer.hpp>

namespace tactus::detail {
namespace {

void ExpectChainToEnd(std::size_t changes, const char* suspicion) {
    if (changes < limits::sceneChain) return;
    throw Error(fmt::format("{} scene changes followed one another with no step between; {}", changes, suspicion));
}

}  // namespace

void Changer::Request(SceneChange change) {
    Calls& calls = world.calls;
    if (change.kind == SceneChange::Kind::Quit && world.scenes.HasQuit()) return;
    calls.ExpectChangeable("the scene");
    if (!calls.IsInside() && world.scenes.HasQuit()) throw Error("the simulation has quit");
    const SceneType* const type = world.scenes.Check(change);
    calls.GetGate().Admit();
    if (!calls.IsInside() && world.scenes.Top() == nullptr) {
        openingScene = type;
        openingParams = change.params.empty() ? nullptr : std::make_unique<Params>(change.params);
    }
    if (!waiting || waiting->kind != SceneChange::Kind::Quit)
        waiting = std::make_unique<SceneChange>(std::move(change));
    calls.SetDeferredWork(true);
    if (calls.Doing() == Activity::Idle) RunForHost([] {});
}

void Changer::Reopen() {
    world.calls.GetGate().Admit();
    RunForHost([&] {
        world.calls.Enter(Activity::Change);
        world.scenes.Begin(*openingScene, OpeningParams());
    });
}

void Changer::ChangeNodesForHost(const std::function<void()>& work) {
    Calls& calls = world.calls;
    calls.ExpectChangeable("the simulation");
    calls.GetGate().Admit();
    const auto asCallback = [&] {
        calls.SetDeferredWork(true);
        calls.Enter(Activity::Change);
        calls.NameCallback("a call from the host");
        work();
    };
    if (calls.Doing() == Activity::Idle) return RunForHost(asCallback);
    try {
        asCallback();
    } catch (...) {
        // The caller is an observer or the output handler, which may catch this; the simulation must stop all the same.
        calls.SetFailure(std::make_exception_ptr(SimulationError{world.PlaceOfException()}));
    }
    calls.Enter(Activity::Host);
    calls.ThrowIfFailed();
}

void Changer::SettleAll() {
    for (std::size_t rounds = 0; world.calls.HasDeferredWork(); ++rounds) {
        ExpectChainToEnd(rounds, "does the output handler load a scene that emits in Start?");
        world.calls.Enter(Activity::Change);
        ApplyChanges();
        world.calls.Enter(Activity::Host);
        world.calls.SetDeferredWork(false);
        world.watchers.DeliverOutputs();
    }
}

void Changer::ApplyChanges() {
    world.objects.Commit();
    for (std::size_t changes = 0; waiting && !world.scenes.HasQuit(); ++changes) {
        ExpectChainToEnd(changes, "do scenes load each other in Start?");
        world.scenes.Apply(std::move(*std::exchange(waiting, nullptr)));
        world.objects.Commit();
    }
}

void Changer::DropDeferredWork() {
    waiting.reset();
    world.watchers.DropOutputs();
    world.calls.SetDeferredWork(false);
}

void Changer::Fail(const FrameResult* frame) {
    Calls& calls = world.calls;
    // An exception from the host's own code, such as an observer, stays as it is.
    if (!calls.Failure()) {
        calls.SetFailure(calls.IsInside() ? std::make_exception_ptr(SimulationError{world.PlaceOfException()})
                                          : std::current_exception());
    }
    world.clocks.GetTimeline().EndStep();
    world.input.EndBatch();
    world.pending.EndArrival();
    calls.GetGate().restoring = calls.GetGate().waking = false;
    calls.Enter(Activity::Host);

    std::exception_ptr thrown = calls.Failure();
    world.watchers.ForEach([&](Observer& observer) {
        try {
            if (frame != nullptr) observer.OnFailure(*frame, calls.Failure());
        } catch (...) {
            thrown = std::current_exception();
        }
    });
    calls.EndHostCall();
    std::rethrow_exception(thrown);
}

}  // namespace tactus::detail
