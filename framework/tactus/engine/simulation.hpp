#pragma once

#include <mutex>

#include <tactus/engine/calls.hpp>
#include <tactus/engine/clocks.hpp>
#include <tactus/engine/object_store.hpp>
#include <tactus/engine/scene_stack.hpp>
#include <tactus/engine/service_store.hpp>
#include <tactus/engine/settings_store.hpp>
#include <tactus/engine/snapshots.hpp>
#include <tactus/engine/stepper.hpp>
#include <tactus/input/event.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// The engine behind one SceneManager. Nodes, the manager and tactus's own tools call it and its parts directly.
///
/// It decides when a change to the scenes or objects is made: once the running callback has ended, or at once if the
/// program asks between frames. So no node is ever destroyed under one of its own methods.
class Simulation {
public:
    Simulation(const Game& game, Settings given, Edition edition);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    [[nodiscard]] const Timeline& GetTimeline() const { return clocks.GetTimeline(); }
    [[nodiscard]] Instant Now() const { return GetTimeline().Now(); }
    /// Player 1's screen size.
    [[nodiscard]] Size ScreenSize() { return input.ReaderFor(1, {}).ScreenSize(); }
    [[nodiscard]] SimulationError::Place PlaceOfException() const;

    void Feed(std::chrono::nanoseconds instant, Event&& event);
    /// As Feed for the next nanosecond, but with no check: the event must be valid, and a frame must be run next.
    void FeedForFrame(Event&& event) {
        event.at = std::chrono::nanoseconds{Now() + 1};
        // If the frame would begin by delivering it, it need not wait in the queue.
        const bool isFirst =
            pending.NextInstant() == neverDue && !GetTimeline().IsDueBy(Now() + 1) && !observers.HasObservers();
        if (!isFirst) return pending.Push(std::move(event));
        input.SetUpdateRunning(true);
        input.Deliver(std::move(event));
    }
    /// Feeds each event of a sorted list at its instant. The list stays packed. No other event may be waiting.
    void FeedAll(std::shared_ptr<const EventList> events);
    /// Runs `draw` for each scene from the bottom up. Meanwhile nothing may change the simulation.
    void Draw(const char* call, const std::function<void(const StackedScene&)>& draw);

    /// Takes the place of any scene change that is waiting, except a Quit.
    void ChangeScene(SceneChange change);
    /// Throws unless the caller may change the state; with `callsNodes`, in a way that leads to callbacks.
    void AdmitChange(bool callsNodes);
    /// Runs `work`, which may call nodes and leave work for ObjectStore::Commit. If the caller is not a node, `work`
    /// counts as a callback.
    template <class Work>
    void ChangeNodes(Work work) {
        if (!calls.IsInside()) return ChangeNodesForProgram(work);
        if (calls.GetGate().IsLoading()) return;
        calls.SetDeferredWork(true);
        work();
    }
    /// Call after AdmitChange, and a change to the object's activity, clock or orders.
    void Relist(GameObject& object, bool wasActive);

    [[nodiscard]] Scheduler& SchedulerOf(const NodeRecord& node) { return HomeOf(node).Members(clocks).scheduler; }
    /// The job's clock, group and origin must already be set.
    void Schedule(NodeRecord& owner, Job& job, std::chrono::nanoseconds period, std::uint64_t firings);
    void StartCoroutine(NodeRecord& owner, Job& job);

    /// Does what callbacks, observers and the output handler have deferred: the changes, and then the outputs.
    void Settle() {
        if (calls.HasDeferredWork()) [[unlikely]]
            SettleAll();
    }
    void DropDeferredWork();
    /// Runs `work` as a call from the program, and then settles. An exception from it stops the simulation.
    template <class Work>
    void RunForProgram(Work work) {
        calls.BeginProgramCall();
        try {
            calls.Enter(Activity::Program);
            work();
            calls.Enter(Activity::Program);
            Settle();
        } catch (...) {
            Fail(nullptr);
        }
        calls.EndProgramCall();
    }
    /// Stops the simulation with the exception that is being handled, ends the program's call, and throws. Observers
    /// are told if it happened in a frame.
    [[noreturn]] void Fail(const FrameResult* frame);

    /// Makes this a new simulation, but for its observers and the program's own services. No node gets a Stop. Call
    /// ServiceStore::EndRestart once the first scene is loaded.
    void Restart();
    /// Loads the opening scene again, in a simulation that has no scene.
    void Reopen();
    /// The first scene that the program loaded; null before it has.
    [[nodiscard]] const SceneType* OpeningScene() const { return openingScene; }
    [[nodiscard]] Params OpeningParams() const { return openingParams ? *openingParams : Params{}; }
    /// True if loading that scene is all that has happened.
    [[nodiscard]] bool IsJustOpened() const {
        return openingScene != nullptr && !stepper.HasRun() && calls.GetGate().outsideChanges == 1;
    }

    // Each part uses only the parts above it, but for Stepper and Snapshots, which work on all of them.
    Stepper stepper{*this};
    Snapshots snapshots{*this};
    const Game& game;
    SettingsStore settings;
    RandomStreams random;
    EventQueue pending;
    Calls calls;
    Observers observers{calls};
    Loops loops;
    InputLog input{calls.GetEdition(), game.Controls()};
    Clocks clocks{calls, input, random, settings.Rates()};
    NodeInput nodeInput{input, clocks.GetTimeline()};
    MemoryWatch watch;
    ServiceStore services{game, calls, clocks, watch};
    ObjectStore objects{game, calls, clocks, nodeInput, watch};
    SceneStack scenes{game, *this, calls, clocks, input, objects, watch};
    /// For each of the game's goals, the least distance that Sometimes has reported, or minus infinity if it was
    /// reached. Empty unless a search is watching.
    std::vector<double> goalDistances;
    std::mutex goalMutex;

private:
    void ChangeNodesForProgram(const std::function<void()>& work);
    void SettleAll();
    void ApplyChanges();
    Scheduler& Adopt(NodeRecord& owner, Job& job);

    std::unique_ptr<SceneChange> waiting;
    const SceneType* openingScene = nullptr;
    /// Null if the opening scene had no parameters.
    std::unique_ptr<Params> openingParams;
};

inline Simulation& SimulationOf(const NodeRecord& node) {
    if (node.home == nullptr) [[unlikely]]
        throw Error("a node cannot reach its simulation from its constructor; do this in Awake or Start");
    return *node.home->simulation;
}

/// The node's simulation, for calls that a parallel loop may make. Throws if it is running on another thread.
inline Simulation& ForReading(const NodeRecord& node) {
    SimulationOf(node).calls.GetGate().ExpectReader();
    return *node.home->simulation;
}

/// The node's simulation, for all other calls. Unlike ForReading, it also throws inside a parallel loop.
inline Simulation& ForChanging(const NodeRecord& node) {
    SimulationOf(node).calls.GetGate().ExpectThread();
    return *node.home->simulation;
}

}  // namespace tactus::detail
