#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include <tactus/core/edition.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/simulation_error.hpp>
#include <tactus/time/clock_record.hpp>
#include <tactus/time/gate.hpp>
#include <tactus/time/time_caller.hpp>

namespace tactus::detail {

/// What a simulation is doing.
enum class Activity : std::uint8_t {
    Idle,
    /// Inside a call from the host, but in no node's callback: an observer or the output handler may be running.
    Host,
    Step,
    Update,
    /// In Awake, Start, Stop, a constructor or a destructor.
    Change,
    Render,
};

/// Knows whose code is running in a simulation. From that follow which calls are allowed, which edition holds, and
/// whom to name if an exception comes.
class Calls {
public:
    explicit Calls(Edition edition) : edition(edition) {}

    [[nodiscard]] Edition GetEdition() const { return edition; }
    [[nodiscard]] Gate& GetGate() { return gate; }
    [[nodiscard]] const Gate& GetGate() const { return gate; }
    [[nodiscard]] TimeCaller& Caller() { return caller; }
    [[nodiscard]] Activity Doing() const { return activity; }
    /// True in any callback that may change the state.
    [[nodiscard]] bool IsInside() const { return gate.inside; }

    /// These two bracket a call from the host that may run nodes.
    void BeginHostCall() {
        gate.SetRunning(true);
        hostEdition = runningEdition;
    }
    void EndHostCall() {
        Enter(Activity::Idle);
        gate.SetRunning(false);
    }
    [[gnu::always_inline]] void Enter(Activity next) {
        activity = next;
        gate.inside = next == Activity::Step || next == Activity::Update || next == Activity::Change;
        runningEdition = next == Activity::Idle || next == Activity::Host ? hostEdition : edition;
        caller.stepping = {};
        caller.startingOrStopping = next == Activity::Change;
        caller.node = gate.inside ? topScene : 0;
    }

    /// Names the callback that is about to run, and gives the name that it replaces.
    const char* NameCallback(const char* name) { return std::exchange(callback, name); }
    [[nodiscard]] std::string_view Callback() const { return callback; }
    /// Names the scene whose callback is about to run.
    void NameScene(NodeId id, const SceneType& type) {
        caller.node = id;
        callingScene = &type;
    }
    void SetTopScene(std::uint64_t id) { topScene = id; }
    /// Names the object from which the exception that is being handled came, unless one is already named.
    void Blame(std::string object, std::string state = {});
    /// The scene, the callback and the object of the exception that is being handled.
    [[nodiscard]] SimulationError::Place PlaceOfException() const;

    /// True while a change to the scenes or objects, or an output, waits for the running callback to end.
    [[nodiscard]] bool HasDeferredWork() const { return deferredWork; }
    void SetDeferredWork(bool hasAny) { deferredWork = hasAny; }

    /// What stopped the simulation; null if nothing has.
    [[nodiscard]] const std::exception_ptr& Failure() const { return failure; }
    void SetFailure(std::exception_ptr error) { failure = std::move(error); }
    void ThrowIfFailed() const {
        if (failure) std::rethrow_exception(failure);
    }

    /// Throws if `call` comes from a callback, an observer or the output handler.
    void ExpectOutside(const char* call) const;
    /// Throws if it comes from a node's callback.
    void ExpectHost(const char* call) const {
        gate.ExpectThread();
        if (activity > Activity::Host) ExpectOutside(call);
    }
    /// As ExpectOutside, and also throws if the simulation cannot go on.
    void ExpectRunnable(const char* call) const {
        gate.ExpectThread();
        if (activity != Activity::Idle || failure || gate.breached) [[unlikely]]
            RefuseToRun(call);
    }
    /// Throws unless the caller may make a change to `what` that leads to callbacks.
    void ExpectChangeable(const char* what) const;

private:
    [[noreturn]] void RefuseToRun(const char* call) const;

    Gate gate;
    TimeCaller caller;
    const char* callback = "";
    std::uint64_t topScene = 0;
    Activity activity = Activity::Idle;
    bool deferredWork = false;
    Edition edition;
    Edition hostEdition = runningEdition;
    std::exception_ptr failure;
    const SceneType* callingScene = nullptr;
    std::exception_ptr blamedException;
    std::string blamedObject;
    std::string blamedState;
};

}  // namespace tactus::detail
