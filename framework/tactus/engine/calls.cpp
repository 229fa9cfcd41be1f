#include <fmt/format.h>

#include <tactus/engine/calls.hpp>

namespace tactus::detail {

void Calls::Blame(std::string object, std::string state) {
    if (std::exchange(blamedException, std::current_exception()) == std::current_exception()) return;
    blamedObject = std::move(object);
    blamedState = std::move(state);
}

SimulationError::Place Calls::PlaceOfException() const {
    return {.scene = callingScene != nullptr ? callingScene->key : "",
            .callback = callback,
            .clock = {},
            .object = blamedException == std::current_exception() ? blamedObject : "",
            .state = blamedException == std::current_exception() ? blamedState : ""};
}

void Calls::ExpectOutside(const char* call) const {
    gate.ExpectThread();
    if (activity != Activity::Idle) throw Error(fmt::format("{} cannot be called from inside a callback", call));
}

void Calls::RefuseToRun(const char* call) const {
    ExpectOutside(call);
    ThrowIfFailed();
    throw Error("a hold was released from outside while the simulation was being recorded, so it could not replay");
}

void Calls::ExpectChangeable(const char* what) const {
    gate.ExpectThread();
    if (activity == Activity::Render) throw Error(fmt::format("Render cannot change {}", what));
    if (activity == Activity::Idle) ExpectRunnable(what);
    if (!gate.inside) ThrowIfFailed();
}

}  // namespace tactus::detail
