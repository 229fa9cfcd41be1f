#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tactus/core/edition.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/parallel.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/time/gate.hpp>
#include <tactus/time/step_queue.hpp>

namespace tactus::detail {

enum class Activity : std::uint8_t {
    Idle,
    /// Inside a call from the program, but in no node's callback: an observer or the output handler may be running.
    Program,
    Step,
    Update,
    /// In Awake, Start, Stop, a constructor or a destructor.
    Change,
    Render,
};

/// Tracks whose code is running in a simulation. That decides which calls are allowed, which edition applies, and
/// which node an exception is blamed on.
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

    /// BeginProgramCall and EndProgramCall bracket a call from the program that may run nodes.
    void BeginProgramCall() {
        gate.SetRunning(true);
        programEdition = runningEdition;
    }
    void EndProgramCall() {
        Enter(Activity::Idle);
        gate.SetRunning(false);
    }
    [[gnu::always_inline]] void Enter(Activity next) {
        activity = next;
        gate.inside = next == Activity::Step || next == Activity::Update || next == Activity::Change;
        runningEdition = next == Activity::Idle || next == Activity::Program ? programEdition : edition;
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
    /// Throws if `call` comes from a node's callback.
    void ExpectProgram(const char* call) const {
        gate.ExpectThread();
        if (activity > Activity::Program) ExpectOutside(call);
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
    Edition programEdition = runningEdition;
    std::exception_ptr failure;
    const SceneType* callingScene = nullptr;
    std::exception_ptr blamedException;
    std::string blamedObject;
    std::string blamedState;
};

/// The program's observers and output handler, and the outputs that wait for the running callback to end.
class Observers {
public:
    using OutputHandler = std::function<void(const std::string& name, const std::string& value)>;

    explicit Observers(Calls& calls) : calls(calls) {}

    void Attach(Observer& observer);
    void Detach(Observer& observer);
    void SetHandler(OutputHandler handler);
    /// Runs `work` as if nobody were watching.
    void Without(const std::function<void()>& work);

    [[nodiscard]] bool HasObservers() const { return !observers.empty(); }
    /// Calls each observer. One that another attaches meanwhile is first called for whatever happens next.
    template <class Call>
    void ForEach(Call call) {
        // NOLINTNEXTLINE(modernize-loop-convert): the list may grow.
        for (std::size_t index = 0, count = observers.size(); index < count; ++index) {
            if (observers[index] != nullptr) call(*observers[index]);
        }
    }
    /// Calls each observer, and throws if one has made the simulation fail, even if it caught the exception.
    template <class Call>
    void Notify(Call call) {
        ForEach([&](Observer& observer) {
            call(observer);
            calls.ThrowIfFailed();
        });
    }
    [[nodiscard]] std::chrono::nanoseconds NextSample() const {
        auto next = std::chrono::nanoseconds::max();
        for (const Observer* observer : observers) {
            if (observer != nullptr) next = std::min(next, observer->NextSample());
        }
        return next;
    }

    void Emit(std::string name, std::string value);
    void DeliverOutputs();
    void DropOutputs() { outputs.clear(); }

private:
    /// Null where one was detached, so that detaching during a call moves no other.
    std::vector<Observer*> observers;
    /// Shared with its running call, so that it may replace itself.
    std::shared_ptr<OutputHandler> onOutput;
    std::vector<std::pair<std::string, std::string>> outputs;
    Calls& calls;
};

class Loops {
public:
    enum class Way : std::uint8_t { InPlace, Backwards, OnWorkers };
    /// Chooses how each loop is run. The results of a correct loop do not depend on the choice.
    using Chooser = std::function<Way(const CallSite& site)>;

    void SetChooser(Chooser given) { chooser = std::make_unique<Chooser>(std::move(given)); }
    void Run(const Loop& loop, const Game& game, Calls& calls) const;

private:
    /// Set only by the `check` command.
    std::unique_ptr<Chooser> chooser;
};

}  // namespace tactus::detail
