#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/core/duration.hpp>
#include <tactus/core/error.hpp>
#include <tactus/input/event.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

/// Limits that end a frame early. A frame is never cut between two steps of the same instant.
struct FrameLimits {
    /// The step budget: a frame ends after this many steps. 0 for no limit.
    std::uint64_t steps = 100'000;
    /// The frame also ends when `clock` reaches this tick; 0 for none.
    std::uint64_t lastTick = 0;
    Clock clock = Clock::Gameplay;
};

struct FrameResult {
    /// How far the timeline moved.
    std::chrono::nanoseconds length{};
    /// What the cap of 250 ms or the budget left out.
    std::chrono::nanoseconds dropped{};
    std::uint64_t steps = 0;
    /// False for Advance, which has no Update.
    bool isFrame = true;
};

/// Watches a simulation: see SceneManager::Attach. It may read the simulation in any of these calls. An exception from
/// one stops the simulation.
class Observer {
public:
    virtual ~Observer() = default;

    /// Return true if all input must come as events: any other change from outside the simulation then throws.
    [[nodiscard]] virtual bool IsRecording() const { return false; }

    /// As the event arrives, before anything reads it.
    virtual void OnEvent(const Event& /*event*/) {}
    /// After each RunFrame and each Advance.
    virtual void OnFrame(const FrameResult& /*frame*/) {}
    /// In place of OnFrame. The frame's length is how far it got.
    virtual void OnFailure(const FrameResult& /*frame*/, const std::exception_ptr& /*error*/) {}

    /// OnSample is called at this instant, which must be after Now(), once all else at it has run. It splits no frame.
    [[nodiscard]] virtual std::chrono::nanoseconds NextSample() const { return std::chrono::nanoseconds::max(); }
    virtual void OnSample() {}
};

/// An exception from a callback, with where it happened. The original is nested in it.
class SimulationError : public Error, public std::nested_exception {
public:
    struct Place {
        std::string scene;
        /// "FixedUpdate", "Start" and so on.
        std::string callback;
        /// The clock that was stepping, or else the scene's own.
        std::string clock;
        std::uint64_t tick = 0;
        /// "object 3 (enemy)"; empty if it was the scene itself.
        std::string object{};
        /// "Enter of the state Chase"; empty unless a state's callback was running.
        std::string state{};
    };

    /// Construct it in the catch block of the original exception, so that the original is nested.
    explicit SimulationError(Place place);

    [[nodiscard]] const Place& Where() const { return place; }

private:
    Place place;
};

namespace detail {

std::string MessageOf(const std::exception_ptr& exception);
/// The exception nested in a SimulationError; any other exception is returned as it is.
std::exception_ptr CauseOf(const std::exception_ptr& exception);
/// True if the cause is an InputError: a scene that refuses a parameter or an asset has had bad input, and has not
/// failed.
bool IsBadInput(const std::exception_ptr& exception);
/// What to tell the user: for bad input, without the place in the scene that noticed it.
std::string DescribeFailure(const std::exception_ptr& exception);

}  // namespace detail

namespace detail {
class Snapshots;
struct SnapshotContents;
}  // namespace detail

/// All that the future of a simulation depends on: its state, its settings, and the events that were waiting for their
/// instant. See SceneManager::Save. Copies share their memory.
class Snapshot {
public:
    /// An empty one, to save into. Reading it throws.
    Snapshot() = default;

    /// The simulation's values at the time of the save.
    [[nodiscard]] std::chrono::nanoseconds Now() const;
    [[nodiscard]] std::uint64_t Hash() const;

    /// To store, or to send to another process on any CPU.
    [[nodiscard]] std::string ToBytes() const;
    /// Throws InputError for bytes that are damaged, of a later format, or not a snapshot.
    static Snapshot FromBytes(std::string_view bytes);

private:
    friend class detail::Snapshots;

    [[nodiscard]] const detail::SnapshotContents& Contents() const;

    std::shared_ptr<detail::SnapshotContents> contents;
};

class SceneManager;

namespace detail {
class Simulation;
Simulation& SimulationOf(const SceneManager& manager);
}  // namespace detail

/// One whole simulation. Any number can run in a process, each on one thread at a time.
///
/// An exception from a callback stops it: that call throws a SimulationError, and so does each later one that would
/// run it. Its state can still be read. Destroying a manager destroys its scenes without calling Stop; Quit calls it.
class SceneManager {
public:
    explicit SceneManager(const Game& game, Settings settings = {});
    /// The game must outlive the manager.
    explicit SceneManager(const Game&& game, Settings settings = {}) = delete;
    SceneManager(SceneManager&& other) noexcept;
    SceneManager& operator=(SceneManager&& other) noexcept;
    ~SceneManager();

    /// As GameNode::LoadScene, but at once; from an observer or the output handler, before anything else is simulated.
    void LoadScene(std::string_view key, Params params = {});
    template <class SceneType>
    void LoadScene(Params params = {}) {
        LoadScene(GetGame().FindScene(typeid(SceneType)).key, std::move(params));
    }
    void PushScene(std::string_view key, Params params = {});
    template <class SceneType>
    void PushScene(Params params = {}) {
        PushScene(GetGame().FindScene(typeid(SceneType)).key, std::move(params));
    }
    void PopScene();
    void Quit();

    /// Runs the steps that fall due, however many. After Quit, this and RunFrame do nothing.
    FrameResult Advance(Duration duration);
    /// Runs the steps of at most 250 ms, then one Update.
    FrameResult RunFrame(Duration duration, const FrameLimits& limits = {});
    /// As Advance, to exactly the instant of the `count`th next step of the current scene's clock, or of the given one.
    /// Throws if that clock stands still on the way.
    FrameResult Step(std::uint64_t count = 1);
    FrameResult Step(Clock clock, std::uint64_t count = 1);
    /// Makes this the same as a new manager with this seed that has loaded the same first scene. It keeps its
    /// observers, its output handler and the program's services. Throws while it is being recorded.
    void Reset(std::uint64_t seed);
    /// Starts every random stream afresh from this seed, and changes nothing else: after a Restore, it gives new
    /// chances from there on. Throws while it is being recorded.
    void Reseed(std::uint64_t seed);
    /// Draws the scenes from the bottom of the stack up, over what the canvas holds.
    void Render(Canvas& canvas) const;
    /// For drawing pictures of your own: visits the scenes and their active objects in the order that Render draws
    /// them.
    void VisitInDrawOrder(const std::function<void(const GameNode& node)>& visit) const;

    /// The event arrives at Now() + 1 ns.
    void Feed(Event event);
    /// The event arrives at that instant of the timeline, or as for Feed if that has passed.
    void FeedAt(Duration instant, Event event);
    /// The handler gets what nodes Emit, once the callback has ended. It may Feed.
    void OnOutput(std::function<void(const std::string& name, const std::string& value)> handler);

    /// Detach an observer before it is destroyed.
    void Attach(Observer& observer);
    void Detach(Observer& observer);

    [[nodiscard]] std::chrono::nanoseconds Now() const;
    [[nodiscard]] ITimeService& Time();
    [[nodiscard]] const ITimeService& Time() const;
    [[nodiscard]] ServiceRegistry& Services();
    [[nodiscard]] const ServiceRegistry& Services() const;
    /// Oldest first.
    [[nodiscard]] std::vector<ClockInfo> Clocks() const;
    /// As GameNode::Players.
    [[nodiscard]] const std::vector<PlayerInfo>& Players() const;

    /// The top of the stack; null before the first load.
    [[nodiscard]] Scene* GetCurrentScene();
    [[nodiscard]] const Scene* GetCurrentScene() const;
    /// The current scene as its class. Throws if there is none, or it is of another class.
    template <class SceneClass>
    [[nodiscard]] SceneClass& GetScene() {
        return const_cast<SceneClass&>(std::as_const(*this).GetScene<SceneClass>());
    }
    template <class SceneClass>
    [[nodiscard]] const SceneClass& GetScene() const {
        if (GetCurrentScene() == nullptr) throw Error("no scene has been loaded yet");
        return GetCurrentScene()->GetScene<SceneClass>();
    }
    /// Empty before the first load.
    [[nodiscard]] std::string_view GetCurrentSceneKey() const;
    [[nodiscard]] const Game& GetGame() const;
    [[nodiscard]] bool HasQuit() const;
    [[nodiscard]] bool HasFailed() const;

    /// Of everything that steps depend on. It leaves out frames, and what only Update has seen.
    [[nodiscard]] std::uint64_t Hash() const;
    /// Throws, and names it, if there is a live coroutine or callback, an Alarm or Sequence that is not declared, or an
    /// object or service that the game has not added. The second form uses the snapshot's memory again.
    [[nodiscard]] Snapshot Save() const;
    void Save(Snapshot& snapshot) const;
    /// Makes this the simulation that was saved, even if it has failed or quit since. Live tasks are cancelled; Awake
    /// runs, and Start and Stop do not. Returns a sentence for each field that the game has gained or lost, and for
    /// each that an Awake then changed. A snapshot that does not fit the game is refused with an InputError, and
    /// nothing changes.
    std::vector<std::string> Restore(const Snapshot& snapshot);
    /// The current scene's declared fields, as a JSON object.
    [[nodiscard]] std::string StateJson() const;
    /// Parameters and assets that nothing has read, and classes that were used without declared state.
    [[nodiscard]] std::vector<std::string> Warnings() const;

private:
    friend detail::Simulation& detail::SimulationOf(const SceneManager& manager);

    std::unique_ptr<detail::Simulation> simulation;
};

}  // namespace tactus
