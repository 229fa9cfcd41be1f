#pragma once

#include <array>
#include <span>

#include <tactus/scene/game_node.hpp>

namespace tactus {
namespace detail {

class StateBase;

struct StateType {
    const std::type_info* type = nullptr;
    std::unique_ptr<StateBase> (*make)() = nullptr;
    LayoutGetter layoutOf = nullptr;
};

/// All of a StateMachine that does not depend on its states.
class MachineBase : public JobGroup {
public:
    MachineBase(const MachineBase&) = delete;
    MachineBase& operator=(const MachineBase&) = delete;
    ~MachineBase() override;

    /// Makes the state from the arguments, exits the current one and enters the new. If a state or one of its tasks is
    /// running, that happens after it returns, and the last call wins.
    template <class Next, class... Arguments>
    void ChangeTo(Arguments&&... arguments) {
        Request(std::make_unique<Next>(std::forward<Arguments>(arguments)...), sizeof...(Arguments) > 0);
    }

    /// Forward the owner's callbacks of the same names to these. They do nothing before the first ChangeTo.
    void FixedUpdate();
    void Update();

    template <class Wanted>
    [[nodiscard]] bool Is() const {
        return Get<Wanted>() != nullptr;
    }
    /// The current state, if it is of that class.
    template <class Wanted>
    [[nodiscard]] const Wanted* Get() const {
        return dynamic_cast<const Wanted*>(current.get());
    }
    /// The total length of the steps that FixedUpdate has run in this state, including the running step.
    [[nodiscard]] std::chrono::nanoseconds TimeInState() const { return time; }

protected:
    explicit MachineBase(GameNode& owner);

private:
    friend class SavedTask;
    friend class StateBase;
    friend struct MachineCodec;

    [[nodiscard]] virtual std::span<const StateType> Types() const = 0;
    void Request(std::unique_ptr<StateBase> state, bool hasArguments);
    /// Attaches a newly constructed state to this machine, and watches its undeclared members.
    void Adopt(StateBase& state, const StateType& type, bool hasArguments);
    /// Runs a callback of the current state, and names that state if it throws.
    void Call(const char* name, void (StateBase::*callback)());
    void OnIdle() override;
    /// True once the owner has been destroyed, except during the owner's Stop.
    [[nodiscard]] bool HasEnded() const;

    GameNode& owner;
    std::unique_ptr<StateBase> current;
    std::unique_ptr<StateBase> next;
    std::chrono::nanoseconds time{};
    bool changing = false;
};

class StateBase : public Stateful {
public:
    StateBase() = default;
    StateBase(const StateBase&) = delete;
    StateBase& operator=(const StateBase&) = delete;

protected:
    virtual void Enter() {}
    /// Its tasks are cancelled after this. It is not called when the owner ends.
    virtual void Exit() {}
    virtual void FixedUpdate() {}
    virtual void Update() {}

    /// Takes effect when this state's callback or task returns.
    template <class Next, class... Arguments>
    void ChangeTo(Arguments&&... arguments) {
        Machine().ChangeTo<Next>(std::forward<Arguments>(arguments)...);
    }
    [[nodiscard]] std::chrono::nanoseconds TimeInState() const { return Machine().time; }

    /// Shortcuts to the owning node's functions of the same names.
    [[nodiscard]] ITimeService& Time() { return Node().Time(); }
    [[nodiscard]] double Dt() const { return Node().Dt(); }
    [[nodiscard]] std::chrono::nanoseconds Elapsed() const { return Node().Elapsed(); }
    [[nodiscard]] InputReader Input(int player = 1) const { return Node().Input(player); }
    [[nodiscard]] InputBlock BlockInput() { return Node().BlockInput(); }
    [[nodiscard]] Rng& Random() { return Node().Random(); }
    [[nodiscard]] ServiceRegistry& Services() { return Node().Services(); }
    static void Always(bool holds, std::string_view rule) { GameNode::Always(holds, rule); }
    void Sometimes(bool isReached, std::string_view goal, double distance = std::numeric_limits<double>::infinity()) {
        Node().Sometimes(isReached, goal, distance);
    }

    /// As the owning node's functions, but the tasks end when this state exits.
    template <class Callable>
    TaskHandle StartCoroutine(Callable callable, std::optional<Clock> clock = {}, CallSite site = CallSite::current()) {
        return Node().Begin(MakeCoroutineJob(std::move(callable)), clock, &Machine(), site);
    }
    template <class Callback>
    TaskHandle After(Duration delay, Callback callback, std::optional<Clock> clock = {},
                     CallSite site = CallSite::current()) {
        return Node().Schedule(MakeCallbackJob(std::move(callback)), delay, {1, clock}, false, &Machine(), site);
    }
    template <class Callback>
    TaskHandle Every(Duration period, Callback callback, Repeats repeats = {}, CallSite site = CallSite::current()) {
        return Node().Schedule(MakeCallbackJob(std::move(callback)), period, repeats, true, &Machine(), site);
    }

    [[nodiscard]] GameNode& Node() const { return Machine().owner; }

private:
    friend class MachineBase;
    friend class SavedTask;
    friend struct MachineCodec;

    [[nodiscard]] MachineBase& Machine() const;

    MachineBase* tactusMachine = nullptr;
    MemoryWatch::Token tactusWatch;
    TACTUS_STATE(StateBase, Stateful)
    TACTUS_SCRATCH(tactusMachine, tactusWatch)
};

/// The time in the state, then an optional for each state by its name, so that a game can gain and reorder them.
struct MachineCodec {
    static constexpr std::size_t size = 0;

    static void Write(ByteWriter& writer, const MachineBase& machine);
    static void Read(ByteReader& reader, MachineBase& machine);
    static Type Describe(SchemaBuilder& schema, std::span<const StateType> types);
};

}  // namespace detail

/// One state of a StateMachine that belongs to an `OwnerClass`. It is made when it is asked for and destroyed when it
/// exits. If it has fields, list them: `TACTUS_STATE(Falling, State, height)`.
template <class OwnerClass>
class State : public detail::StateBase {
protected:
    [[nodiscard]] OwnerClass& Owner() const { return dynamic_cast<OwnerClass&>(Node()); }
};

/// A member of a node: `StateMachine<Idle, Chase> mode{*this};`. It can be state: the current state, its fields and the
/// time in it are saved, and restoring does not call Enter. Each state needs a default constructor for that.
template <class... States>
class StateMachine final : public detail::MachineBase {
public:
    explicit StateMachine(GameNode& owner) : MachineBase(owner) {}

private:
    friend struct detail::Codec<StateMachine>;

    static std::span<const detail::StateType> AllTypes() {
        static const std::array types{detail::StateType{
            &typeid(States), []() -> std::unique_ptr<detail::StateBase> { return std::make_unique<States>(); },
            &detail::LayoutOf<States>}...};
        return types;
    }
    [[nodiscard]] std::span<const detail::StateType> Types() const override { return AllTypes(); }
};

template <class... States>
struct detail::Codec<StateMachine<States...>> : MachineCodec {
    static Type Describe(SchemaBuilder& schema) {
        return MachineCodec::Describe(schema, StateMachine<States...>::AllTypes());
    }
};

}  // namespace tactus
