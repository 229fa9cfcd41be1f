// The part of Simulation that answers the calls of nodes and of the host.

#include <algorithm>

#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation.hpp>
#include <tactus/time/null_time_service.hpp>

namespace tactus::detail {

void Simulation::LoadScene(std::string_view key, Params params) {
    Change({SceneChange::Kind::Load, &game.FindScene(key), std::move(params)});
}

void Simulation::PushScene(std::string_view key, Params params) {
    Change({SceneChange::Kind::Push, &game.FindScene(key), std::move(params)});
}

void Simulation::PopScene() { Change({SceneChange::Kind::Pop}); }

void Simulation::Quit() {
    if (!stack.HasQuit()) Change({SceneChange::Kind::Quit});
}

void Simulation::Change(SceneChange change) {
    gate.ExpectThread();
    if (activity == Activity::Render) throw Error("Render cannot change the scene");
    if (activity == Activity::Idle) ExpectIdle("LoadScene");
    if (failure && !gate.inside) std::rethrow_exception(failure);
    if (!gate.inside && stack.HasQuit()) throw Error("the simulation has quit");
    stack.Check(change);
    gate.Admit();
    if (!gate.inside && stack.Top() == nullptr) opening = change;
    stack.Request(std::move(change));
    unsettled = true;
    if (activity == Activity::Idle) Guarded([&] { Settle(); });
}

void Simulation::AdmitNodeChange() {
    if (activity == Activity::Render) throw Error("Render cannot change the simulation");
    if (activity == Activity::Idle) ExpectIdle("this");
    if (failure && !gate.inside) std::rethrow_exception(failure);
    gate.Admit();
}

void Simulation::FollowClock(GameNode& node, Clock before) {
    auto* const object = (node.nodeId & objectBit) != 0 ? static_cast<GameObject*>(&node) : nullptr;
    const bool hasPlace = object != nullptr ? objects.ReadsWithItsClock(*object) : !stack.IsStarting(node);
    if (hasPlace && input.KeepsPlaces() && !gate.restoring) {
        const PlaceKey old{before, node.home->id, node.nodeId};
        const InputPlace place = timeline.Has(before) ? input.PlaceOf(old) : input.End();
        input.ForgetPlace(old);
        if (&node == stack.Top() && timeline.Stepping() == node.ownClock && std::string_view{callback} == "OnStep") {
            input.SetBatchStart(node.ownClock, old.scene, old.node, place);
        } else {
            input.SetPlace({node.ownClock, old.scene, old.node}, place);
        }
        unsettled = unsettled || gate.inside;
    }
    if (object != nullptr) objects.NoteChange(*object);
}

void Simulation::ChangeNodesFromOutside(const std::function<void()>& work) {
    AdmitNodeChange();
    const auto run = [&] {
        unsettled = true;
        Enter(Activity::Change);
        callback = "a call from the host";
        work();
        Enter(Activity::Host);
    };
    if (activity == Activity::Host) {
        try {
            return run();
        } catch (...) {
            // The observer or handler may catch this, so the failure is kept for when it returns.
            failure = std::make_exception_ptr(SimulationError{CurrentPlace()});
            Enter(Activity::Host);
            std::rethrow_exception(failure);
        }
    }
    Guarded([&] {
        run();
        Settle();
    });
}

SceneMembers& Simulation::MembersOf(StackedScene& scene) {
    if (!scene.members) {
        scene.members = std::make_unique<SceneMembers>(timeline, caller, edition);
        scene.members->scheduler.SetCovered(&scene != stack.Scenes().back().get());
    }
    return *scene.members;
}

void Simulation::EndOwner(NodeId owner) {
    // The timeline is about to be replaced, or has been refused half way.
    if (gate.restoring) return;
    timeline.EndOwner(owner);
    for (const Clock clock : std::exchange(endedClocks, {})) {
        for (const auto& stacked : stack.Scenes()) {
            if (stacked->members) stacked->members->scheduler.EndClock(clock);
        }
    }
}

void Simulation::Blame(std::string object) {
    if (blame.first != std::current_exception()) blame = {std::current_exception(), std::move(object)};
}

std::unique_ptr<ITimeService> Simulation::SetTimeService(ITimeService* service) {
    auto* const plain = dynamic_cast<NullTimeService*>(service);
    if (auto* const old = dynamic_cast<NullTimeService*>(timeService)) old->real = nullptr;
    if (plain != nullptr) plain->real = &time;
    timeService = service != nullptr ? service : &time;
    caller.stepping = {};
    timeline.SetPlain(plain != nullptr);
    return std::make_unique<TimelineService>(time);
}

void Simulation::Emit(std::string name, std::string value) {
    if (!gate.inside) throw Error("Emit can be called only from a callback other than Render");
    if (!onOutput) return;
    outputs.emplace_back(std::move(name), std::move(value));
    unsettled = true;
}

Rng& Simulation::Random() {
    gate.Admit();
    if (activity == Activity::Update) return random.inUpdate.update;
    const Clock clock = activity == Activity::Step ? timeline.Stepping() : Clock::Gameplay;
    return *random.inSteps.clocks[Timeline::SlotOf(clock)].rng;
}

Rng& Simulation::Random(std::string_view name) {
    gate.Admit();
    return random.Named(name, activity == Activity::Update);
}

void Simulation::Attach(Observer& observer) {
    if (gate.inside) throw Error("Attach cannot be called from inside a callback");
    if (std::ranges::find(observers, &observer) != observers.end()) throw Error("this observer is already attached");
    if (activity == Activity::Idle) std::erase(observers, nullptr);
    observers.push_back(&observer);
    if (observer.IsRecording()) ++gate.locks;
}

void Simulation::Detach(Observer& observer) {
    const auto attached = std::ranges::find(observers, &observer);
    if (attached == observers.end()) return;
    *attached = nullptr;
    if (observer.IsRecording() && --gate.locks == 0) gate.breached = false;
}

Simulation::Watchers Simulation::TakeWatchers() {
    Watchers watchers{observers, std::exchange(onOutput, nullptr)};
    std::erase(watchers.observers, nullptr);
    for (Observer* const observer : watchers.observers) Detach(*observer);
    return watchers;
}

void Simulation::GiveWatchers(Watchers watchers) {
    for (Observer* const observer : watchers.observers) Attach(*observer);
    onOutput = std::move(watchers.onOutput);
}

}  // namespace tactus::detail
