#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/core/duration.hpp>
#include <tactus/scene/frame.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/observer.hpp>
#include <tactus/scene/simulation_error.hpp>
#include <tactus/scene/snapshot.hpp>

namespace tactus {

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

    /// As a node's, but at once; from an observer or the output handler, before anything else is simulated.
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
    /// observers, its output handler and the host's services. Throws while it is being recorded.
    void Reset(std::uint64_t seed);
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
