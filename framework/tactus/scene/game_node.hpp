#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>

#include <tactus/input/input_reader.hpp>
#include <tactus/math/rng.hpp>
#include <tactus/scene/handle.hpp>
#include <tactus/scene/parallel.hpp>
#include <tactus/scene/services.hpp>
#include <tactus/scene/settings.hpp>
#include <tactus/state/codec.hpp>
#include <tactus/state/declare.hpp>
#include <tactus/state/memory_watch.hpp>
#include <tactus/tasks/job.hpp>
#include <tactus/tasks/motion.hpp>
#include <tactus/time/gate.hpp>
#include <tactus/time/time_service.hpp>

namespace tactus {
namespace detail {

// What the engine keeps inside each node.

class Simulation;

/// Set in the id of an object, so that objects and scenes are numbered apart.
inline constexpr std::uint64_t objectBit = std::uint64_t{1} << 63U;
/// What the nodes of one scene share, so that each need not hold it.
struct NodeHome {
    const TimeCaller* caller = nullptr;
    Simulation* simulation = nullptr;
    /// The scene's id.
    std::uint64_t id = 0;
};

/// The engine's data in each node. Kept small, because stepping many objects is limited by memory bandwidth.
struct NodeRecord {
    [[nodiscard]] bool IsObject() const { return (id & objectBit) != 0; }
    /// True in a step of the node's clock, under the usual time service.
    [[nodiscard]] bool IsStepping() const { return home != nullptr && home->caller->stepping == clock; }

    /// Null until the node has joined a simulation.
    NodeHome* home = nullptr;
    Clock clock = Clock::Gameplay;
    std::uint64_t id = 0;
    JobList jobs;
};

/// The engine's data on an object that steps do not read, stored apart from the object to keep that small.
struct ObjectRecord {
    /// The object sees no key from before this many events had arrived.
    std::uint64_t inputHorizon = 0;
    /// Where the object stands in its scene's lists, which lags behind its settings until the running callback ends.
    /// The empty clock if it is in no list.
    Clock listedClock;
    int listedOrder = 0;
    int executionOrder = 0;
    int drawOrder = 0;
    /// Its class, as an index among those that the simulation has met.
    std::uint32_t kind = 0;
    bool active = true;
    /// Start has been called, and Stop has not.
    bool started = false;
    /// Its Start or its Stop is running.
    bool startingOrStopping = false;
    bool destroyed = false;
    /// The object is waiting to be moved to its new place in the lists.
    bool changed = false;
    /// The object is inactive. The counts below are the lasting events it had read in its steps and in Update.
    bool idle = false;
    std::uint64_t readInSteps = 0;
    std::uint64_t readInUpdate = 0;
    MemoryWatch::Token watch{};
};

}  // namespace detail

/// While it exists, Input() in its scene shows no keys, text or mouse buttons, and they are not kept for later.
/// Controls read as at rest. Messages, joins and the screen's size still come. It can be state, or a local of a
/// coroutine.
class InputBlock {
public:
    InputBlock() = default;
    InputBlock(InputBlock&&) noexcept = default;
    InputBlock& operator=(InputBlock&&) noexcept = default;

    void Release() noexcept { scene.reset(); }
    explicit operator bool() const { return scene != nullptr; }

    /// The input that this block hides, for example to read a key that skips a transition.
    [[nodiscard]] InputReader Input(int player = 1) const;

private:
    friend class GameNode;
    friend struct StateAs<InputBlock>;

    detail::Simulation* simulation = nullptr;
    /// The id of the blocked scene.
    std::shared_ptr<const std::uint64_t> scene;
};

template <>
struct StateAs<InputBlock> {
    static std::uint64_t Save(const InputBlock& block) { return block ? *block.scene : 0; }
    static void Load(InputBlock& block, std::uint64_t scene, const LoadContext& context);
};

class Canvas;
class Scene;

namespace detail {

class MachineBase;
class SavedTask;
class StateBase;
struct NodeAccess;

}  // namespace detail

/// What scenes and objects have in common: callbacks, and the way to the simulation around them.
/// A node joins its simulation after its constructor, so begin in Awake or Start.
class GameNode : public detail::Stateful {
public:
    GameNode(const GameNode&) = delete;
    GameNode& operator=(const GameNode&) = delete;

    /// The clock whose steps call FixedUpdate; Gameplay unless SetClock changes it.
    [[nodiscard]] Clock GetClock() const { return tactusNode.clock; }
    void SetClock(Clock clock);

    [[nodiscard]] ITimeService& Time();
    [[nodiscard]] const ITimeService& Time() const;
    /// DeltaTime of this node's clock.
    [[nodiscard]] double Dt() const {
        if (tactusNode.IsStepping()) [[likely]]
            return tactusNode.home->caller->step;
        return TactusAskForDt();
    }
    /// Dt() in whole nanoseconds, for timers and tweens. Those of a clock's steps add up to its time exactly.
    [[nodiscard]] std::chrono::nanoseconds Elapsed() const;
    [[nodiscard]] InputReader Input(int player = 1) const;
    /// Who is here now, in order of number. Until anyone joins or leaves, that is player 1. It outlives scenes.
    [[nodiscard]] const std::vector<PlayerInfo>& Players() const;
    /// Hides keys, text, mouse buttons and controls from this node's scene, for as long as the result is kept.
    [[nodiscard]] InputBlock BlockInput();
    [[nodiscard]] ServiceRegistry& Services();
    [[nodiscard]] const ServiceRegistry& Services() const;
    /// The stream of the clock that is stepping, or of Update; in Start and Stop, that of Gameplay.
    [[nodiscard]] Rng& Random();
    /// A stream that depends only on the seed and its name. The reference is good until a restore.
    [[nodiscard]] Rng& Random(std::string_view name);

    /// The value given to LoadScene, or else by the program, read as the type of `fallback`.
    template <class T>
        requires std::is_arithmetic_v<T>
    [[nodiscard]] T Param(std::string_view key, T fallback) const {
        using Limits = std::numeric_limits<T>;
        const std::string* text = FindParam(key);
        if (text == nullptr) return fallback;
        if constexpr (std::is_same_v<T, bool>) {
            return detail::ReadBoolParam(key, *text);
        } else if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(detail::ReadRealParam(key, *text, Limits::max()));
        } else if constexpr (std::is_signed_v<T>) {
            return static_cast<T>(detail::ReadSignedParam(key, *text, Limits::min(), Limits::max()));
        } else {
            return static_cast<T>(detail::ReadUnsignedParam(key, *text, Limits::max()));
        }
    }
    [[nodiscard]] std::string Param(std::string_view key, std::string_view fallback) const;

    /// The bytes of a file that the program supplied. Throws if there is none of that name. For a save file it is the
    /// text that was last given to Emit, and the reference is good until the running callback ends.
    [[nodiscard]] const std::string& Asset(std::string_view name) const;
    [[nodiscard]] bool HasAsset(std::string_view name) const;
    /// What to call that file in a message.
    [[nodiscard]] std::string AssetSource(std::string_view name) const;
    /// Sends a value out to the program. `Main` shows one named "warning" as a warning.
    void Emit(std::string name, const TextValue& value);

    /// States a rule of the game. If it does not hold, the simulation fails as it does for an exception.
    static void Always(bool holds, std::string_view rule) {
        if (!holds) [[unlikely]]
            TactusBreakRule(rule);
    }
    /// Reports whether a goal of Game::AddGoal is reached now, and perhaps a `distance` that is smaller when it is
    /// nearer. It changes no state. A goal that was not declared throws once it is reached, or a search is watching.
    void Sometimes(bool isReached, std::string_view goal, double distance = std::numeric_limits<double>::infinity()) {
        if (isReached || tactusNode.home == nullptr || tactusNode.home->caller->watchesGoals) [[unlikely]]
            TactusNoteGoal(isReached, goal, distance);
    }

    /// Adds an object to this node's scene. Its Awake runs now, and its Start when the running step, Update or Start
    /// ends.
    template <class Object, class... Arguments>
    Handle<Object> Spawn(Arguments&&... arguments) {
        static_assert(std::is_base_of_v<GameObject, Object>, "Spawn makes a class that derives from GameObject.");
        const std::uint64_t spawned = SpawnObject(TactusPools().Make<Object>(std::forward<Arguments>(arguments)...));
        return {detail::TableOf(*this), spawned};
    }
    /// The active objects of this node's scene that are of a class, oldest first. Other objects cost it nothing.
    template <class Object>
    [[nodiscard]] ObjectRange<Object> FindAll() {
        return ObjectRange<Object>{SearchObjects()};
    }
    template <class Object>
    [[nodiscard]] ObjectRange<const Object> FindAll() const {
        return ObjectRange<const Object>{SearchObjects()};
    }
    /// The first of FindAll, or an empty handle.
    template <class Object>
    [[nodiscard]] Handle<Object> Find() {
        for (Object& object : FindAll<Object>()) return Handle<Object>{object};
        return {};
    }
    template <class Object>
    [[nodiscard]] Handle<const Object> Find() const {
        for (const Object& object : FindAll<Object>()) return Handle<const Object>{object};
        return {};
    }
    /// The scene that this node is in. Throws if it is not of that class.
    template <class SceneClass = Scene>
    [[nodiscard]] SceneClass& GetScene() {
        return const_cast<SceneClass&>(std::as_const(*this).GetScene<SceneClass>());
    }
    template <class SceneClass = Scene>
    [[nodiscard]] const SceneClass& GetScene() const {
        const auto* const scene = dynamic_cast<const SceneClass*>(HomeScene());
        if (scene == nullptr) RefuseScene(typeid(SceneClass));
        return *scene;
    }

    /// Calls `body(index)` for each index below `count`, on the game's workers if it has any. No call may write what
    /// another reads or writes, and the simulation can only be read meanwhile: docs/large_worlds.md lists the calls.
    /// If any throw, the others still run, and then the exception of the lowest index is thrown.
    template <std::invocable<std::size_t> Body>
    void ParallelFor(std::size_t count, const Body& body, detail::CallSite site = detail::CallSite::current()) const {
        TactusRunLoop({count, body, site});
    }
    /// As ParallelFor above, with a separate random stream for each index. The loop draws once from Random().
    template <std::invocable<std::size_t, Rng&> Body>
    void ParallelFor(std::size_t count, const Body& body, detail::CallSite site = detail::CallSite::current()) {
        const std::uint64_t seed = Random().Next();
        const auto withStream = [&](std::size_t index) {
            // A stream takes four steps of SplitMix64, so these never share one.
            Rng random{seed + 4 * 0x9E3779B97F4A7C15U * index};
            body(index, random);
        };
        ParallelFor(count, withStream, site);
    }
    /// As ParallelFor, and adds up `term(index)` in an order that depends only on the count.
    template <std::invocable<std::size_t> Term>
    [[nodiscard]] auto ParallelSum(std::size_t count, const Term& term,
                                   detail::CallSite site = detail::CallSite::current()) const {
        using Sum = typename detail::SumOf<std::remove_cvref_t<decltype(term(count))>>::Type;
        std::array<Sum, detail::partsOfSum> sums{};
        const std::size_t parts = std::min(count, sums.size());
        const auto addPart = [&](std::size_t part) {
            std::size_t index = detail::StartOfPart(part, parts, count);
            Sum sum = term(index);
            for (const std::size_t end = detail::StartOfPart(part + 1, parts, count); ++index < end;)
                sum += term(index);
            sums[part] = std::move(sum);
        };
        ParallelFor(parts, addPart, site);
        for (std::size_t part = 1; part < parts; ++part) sums[0] += sums[part];
        return sums[0];
    }

    /// Calls back once, in the first step by which that much of the clock's time has passed, and never in the running
    /// one. The clock is the node's unless one is given. Every task ends with the node.
    template <class Callback>
    TaskHandle After(Duration delay, Callback callback, std::optional<Clock> clock = {},
                     detail::CallSite site = detail::CallSite::current()) {
        return Schedule(detail::MakeCallbackJob(std::move(callback)), delay, {1, clock}, false, nullptr, site);
    }
    /// Calls back after each period, without drift: several times in one step if the period is shorter.
    template <class Callback>
    TaskHandle Every(Duration period, Callback callback, Repeats repeats = {},
                     detail::CallSite site = detail::CallSite::current()) {
        return Schedule(detail::MakeCallbackJob(std::move(callback)), period, repeats, true, nullptr, site);
    }
    /// Keeps a callable that returns Task, and runs its coroutine now, up to the first wait.
    template <class Callable>
    TaskHandle StartCoroutine(Callable callable, std::optional<Clock> clock = {},
                              detail::CallSite site = detail::CallSite::current()) {
        return Begin(detail::MakeCoroutineJob(std::move(callable)), clock, nullptr, site);
    }

    /// Scene changes take effect when the running step, Update or Start ends, and the last call wins.
    /// LoadScene ends every scene on the stack.
    void LoadScene(std::string_view key, Params params = {});
    template <class SceneType>
    void LoadScene(Params params = {}) {
        LoadScene(KeyOfScene(typeid(SceneType)), std::move(params));
    }
    /// The scene beneath is still drawn; its callbacks, tasks and own clocks wait.
    void PushScene(std::string_view key, Params params = {});
    template <class SceneType>
    void PushScene(Params params = {}) {
        PushScene(KeyOfScene(typeid(SceneType)), std::move(params));
    }
    void PopScene();
    /// Stops every scene and ends the run. Their state can still be read.
    void Quit();

protected:
    GameNode() = default;

    /// Before Start, and again after every restore: the place to cache services and rebuild derived data.
    virtual void Awake() {}
    virtual void Start() {}
    /// Once in each step of this node's clock.
    virtual void FixedUpdate() {}
    /// Once a frame, after its steps, even while the clock is paused.
    virtual void Update() {}
    /// May run any number of times, or never.
    virtual void Render(Canvas& /*canvas*/) const {}
    virtual void Stop() {}

private:
    friend struct detail::NodeAccess;

    friend class detail::MachineBase;
    friend class detail::SavedTask;
    friend class detail::StateBase;
    friend class GameObject;
    friend struct detail::AwakeFinder;
    friend struct detail::ObjectLoops;
    friend std::shared_ptr<const detail::ObjectTable> detail::TableOf(const GameNode& node);

    TACTUS_STATE(GameNode, detail::Stateful)
    TACTUS_SCRATCH(tactusNode)

    [[nodiscard]] const std::string* FindParam(std::string_view key) const;
    [[nodiscard]] const std::string& KeyOfScene(const std::type_info& type) const;

    [[nodiscard]] double TactusAskForDt() const;
    [[noreturn]] static void TactusBreakRule(std::string_view rule);
    void TactusNoteGoal(bool isReached, std::string_view goal, double distance) const;
    void TactusRunLoop(const detail::Loop& loop) const;
    [[nodiscard]] detail::ObjectPools& TactusPools() const;
    std::uint64_t SpawnObject(detail::OwnedObject object);
    [[nodiscard]] detail::ObjectSearch SearchObjects() const;
    [[nodiscard]] const GameNode* HomeScene() const;
    [[noreturn]] void RefuseScene(const std::type_info& wanted) const;

    TaskHandle Schedule(detail::JobRef job, Duration period, Repeats repeats, bool repeating, detail::JobGroup* group,
                        detail::CallSite site);
    TaskHandle Begin(detail::JobRef job, std::optional<Clock> clock, detail::JobGroup* group, detail::CallSite site);

    /// Named so that it hides no name of the game's own from a derived class.
    detail::NodeRecord tactusNode;
};

}  // namespace tactus
