#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <tactus/input/event_queue.hpp>
#include <tactus/input/input_log.hpp>
#include <tactus/scene/frame.hpp>
#include <tactus/scene/object_store.hpp>
#include <tactus/scene/observer.hpp>
#include <tactus/scene/random_streams.hpp>
#include <tactus/scene/scene_stack.hpp>
#include <tactus/scene/simulation_error.hpp>
#include <tactus/scene/snapshot.hpp>
#include <tactus/scene/supplies.hpp>
#include <tactus/time/timeline_service.hpp>

namespace tactus::detail {

class ImageReader;

/// All that a SceneManager owns, and the order in which it runs.
class Simulation final : private ClockWatcher {
public:
    using OutputHandler = std::function<void(const std::string& name, const std::string& value)>;

    Simulation(const Game& game, Settings settings, Edition edition = runningEdition);
    ~Simulation() override;

    FrameResult Advance(Instant length);
    FrameResult RunFrame(Instant length, const FrameLimits& frameLimits);
    void Feed(Instant at, Event event);
    void Render(Canvas& canvas);

    void LoadScene(std::string_view key, Params params);
    void PushScene(std::string_view key, Params params);
    void PopScene();
    void Quit();
    void Emit(std::string name, std::string value);
    Rng& Random();
    Rng& Random(std::string_view name);

    /// Runs `work`, which may call nodes and leave changes to objects waiting. From outside, it counts as a callback.
    template <class Work>
    void ChangeNodes(Work work) {
        if (!gate.inside) return ChangeNodesFromOutside(work);
        if (gate.restoring) return;
        unsettled = true;
        work();
    }
    /// Throws, before anything is changed, if ChangeNodes would refuse.
    void AdmitNodeChange();
    /// A node has just changed its clock.
    void FollowClock(GameNode& node, Clock before);
    /// Made on first use.
    SceneMembers& MembersOf(StackedScene& scene);
    /// Ends a node's holds and clocks, and the tasks that wait for those clocks.
    void EndOwner(NodeId owner);
    /// Names the object from which the exception that is being handled came, unless one is already named.
    void Blame(std::string object);

    [[nodiscard]] ITimeService& Time() const { return *timeService; }
    /// Null for the usual one. Returns another of the usual ones, which a replacement can pass calls on to.
    std::unique_ptr<ITimeService> SetTimeService(ITimeService* service);

    void Attach(Observer& observer);
    void Detach(Observer& observer);
    struct Watchers {
        std::vector<Observer*> observers;
        std::shared_ptr<OutputHandler> onOutput;
    };
    /// To run unseen for a while, or to hand them to another simulation.
    Watchers TakeWatchers();
    void GiveWatchers(Watchers watchers);

    std::uint64_t Hash();
    void Capture(StateImage& image);
    /// Why what Capture gives now could not be restored; empty if it could.
    [[nodiscard]] std::string Blocker() const;
    void Save(Snapshot& snapshot);
    /// These return a sentence for each field that the game has gained or lost. An image has no settings or waiting
    /// events: the simulation keeps its own settings, and drops its events.
    std::vector<std::string> Restore(const Snapshot& snapshot);
    std::vector<std::string> Restore(const StateImage& image);

    /// Makes this a new simulation, but for its observers and the host's own services, and then calls `open`.
    void Restart(const Settings& settings, const std::function<void()>& open);
    /// Throws if the simulation is calling the caller.
    void ExpectOutside(const char* call) const;
    /// False while a frame, or the events of this instant, are only partly run.
    [[nodiscard]] bool IsBetweenFrames() const {
        return (activity == Activity::Idle || !inFrame) && pending.NextInstant() > timeline.Now();
    }
    static constexpr const char* awakeChanged = "Awake changed";
    /// A sentence for each class that was used and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;
    /// The last frame ended at the tick that its limits gave.
    [[nodiscard]] bool ReachedLastTick() const { return reachedLastTick; }
    [[nodiscard]] bool HasFailed() const { return failure != nullptr; }
    /// True if loading one scene, as `opening` tells, is all that has happened.
    [[nodiscard]] bool IsAtOpening() const { return gate.outsideChanges == 1 && !hasRun && opening.type != nullptr; }
    /// Names the scene whose callback is about to run.
    void NoteCaller(const StackedScene& stacked);

    /// For a host of more simulations than the cache holds: each stage asks for what the one before it points to.
    template <int stage>
    [[gnu::always_inline]] void PrefetchFrame() const {
        if constexpr (stage == 0) {
            Prefetch(&gate, sizeof gate + sizeof caller + sizeof input - 64);
            Prefetch(&timeline, 208);
            Prefetch(&pending, 16);
            Prefetch(&stack, 16);
            Prefetch(&activity, 48);
        } else if constexpr (stage == 1) {
            timeline.PrefetchClocks();
            Prefetch(stack.Top(), sizeof(Scene) + 16);
        } else if (stack.Top() != nullptr) {
            Prefetch(&stack.Top()->home->members);
        }
    }

    const Game& game;
    const Edition edition;
    Supplies supplies;
    Gate gate;
    TimeCaller caller;
    const char* callback = "";
    InputLog input;
    RandomStreams random;
    Timeline timeline;
    TimelineService time;
    EventQueue pending;
    SceneChange opening;
    /// Shared with its running call, so that it may replace itself.
    std::shared_ptr<OutputHandler> onOutput;
    /// Called before a scene's Awake, and after it has ended.
    std::function<void(const SceneType& type, bool begins)> onSceneEdge;
    ServiceRegistry services;
    ObjectStore objects;
    SceneStack stack;

private:
    struct PackingScratch;
    /// Host: inside a call from the host, between callbacks.
    enum class Activity : std::uint8_t { Idle, Host, Step, Update, Change, Render };

    struct Loading {
        /// The nodes that exist may be kept.
        bool reuse = false;
        bool restarts = false;
        /// That of the image's objects, if it came from this simulation.
        std::optional<std::uint64_t> objectsVersion{};
        /// For an image that must be checked and upgraded.
        std::vector<std::string>* notes = nullptr;
    };

    /// Runs `work` for the host. An exception from it stops the simulation.
    template <class Work>
    void Guarded(Work work) {
        gate.SetRunning(true);
        hostEdition = runningEdition;
        inFrame = false;
        try {
            Enter(Activity::Host);
            work();
            Enter(Activity::Idle);
        } catch (...) {
            Fail(nullptr, 0);
        }
        gate.SetRunning(false);
    }
    [[noreturn]] void Fail(FrameResult* frame, Instant start);
    void ChangeNodesFromOutside(const std::function<void()>& work);
    void ExpectIdle(const char* call) const {
        gate.ExpectThread();
        if (activity != Activity::Idle || failure || gate.breached) [[unlikely]]
            RefuseCall(call);
    }
    [[gnu::always_inline]] void Enter(Activity next) {
        activity = next;
        gate.inside = next == Activity::Step || next == Activity::Update || next == Activity::Change;
        runningEdition = next == Activity::Idle || next == Activity::Host ? hostEdition : edition;
        caller.stepping = {};
        caller.startingOrStopping = next == Activity::Change;
        caller.node = gate.inside && stack.Top() != nullptr ? stack.Top()->nodeId : 0;
    }
    [[nodiscard]] SimulationError::Place CurrentPlace() const;

    [[noreturn]] void RefuseCall(const char* call) const;
    FrameResult Run(Instant length, const FrameLimits& frameLimits, bool isFrame);
    /// It stops before `end` if the frame is cut.
    void RunUntil(Instant end, std::uint64_t lastStep);
    /// True if it ran all that are due by then, and none of them calls for more than that.
    bool RunSteps(Instant until, std::uint64_t lastStep);
    /// After RunSteps. Returns where the frame now ends.
    Instant SettleSteps(Instant end, std::uint64_t lastStep);
    void RunMembers(StackedScene& scene, Clock clock);
    void RunUpdate();
    void UpdateWithMembers(Scene& scene, SceneMembers& members);
    void FinishFrame(const FrameResult& frame);
    template <class Work>
    void RunTasks(const Scheduler& scheduler, Work run);
    void DeliverEvents();
    void Change(SceneChange change);
    /// What callbacks, observers and output handlers have left to do: the scene change, then the outputs.
    void Settle() {
        if (unsettled) [[unlikely]]
            SettleChanges();
    }
    void SettleChanges();
    [[nodiscard]] Instant NextSample() const;
    void Sample();
    template <class Call>
    void Notify(Call call);

    void Pack(StatePacker& packer);
    PackingScratch& Scratch();
    [[nodiscard]] std::string LiveTask() const;

    void AdmitRestore();
    void AdoptSettings(std::shared_ptr<const Settings> settings, std::uint64_t seed);
    std::vector<std::string> RestoreForeign(const StateImage& image, const std::optional<Settings>& settings);
    /// Loads an image that is known to be good, and wakes the nodes.
    std::vector<std::string> Replace(const StateImage& image, const Loading& loading);
    std::vector<std::string> ChangesByAwake(const StateImage& restored);
    void Load(const StateImage& image, const Loading& loading);
    void LoadTimeAndInput(ImageReader& reader, const Loading& loading);

    void OnClockAdded(const ClockRecord& clock) override;
    void OnMotionChanged(const ClockRecord& clock) override;
    void OnClockEnded(const ClockRecord& clock) override;

    Activity activity = Activity::Idle;
    /// Something is left for Settle.
    bool unsettled = false;
    bool reachedLastTick = false;
    bool hasRun = false;
    bool inFrame = false;
    Edition hostEdition = newestEdition;
    const Event* arriving = nullptr;
    ITimeService* timeService = &time;
    std::exception_ptr failure;
    /// Null where one was detached.
    std::vector<Observer*> observers;
    const SceneType* callingScene = nullptr;
    std::pair<std::exception_ptr, std::string> blame;
    std::vector<Clock> endedClocks;
    std::vector<std::pair<std::string, std::string>> outputs;
    std::shared_ptr<PackingScratch> scratch;
};

}  // namespace tactus::detail
