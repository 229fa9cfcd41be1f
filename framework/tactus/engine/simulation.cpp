#include <tactus/engine/simulation.hpp>

namespace tactus::detail {

// NOLINTNEXTLINE(bugprone-exception-escape): ending a task can only run out of memory.
Simulation::~Simulation() {
    const EditionScope scope{runningEdition};
    // As in a callback, what the nodes' destructors ask for is only deferred, and so never done.
    world.calls.Enter(Activity::Change);
    world.scenes.DestroyScenes();
    world.services.DestroyAll();
}

void Simulation::Feed(std::chrono::nanoseconds instant, Event&& event) {
    world.calls.ExpectHost("Feed");
    Validate(event);
    ExpectKnownControl(world.game.Controls(), event);
    event.at = std::max(instant, std::chrono::nanoseconds{world.Now() + 1});
    world.pending.Push(std::move(event));
}

// Drawing may happen any number of times or never, so an exception from it leaves the simulation as it was.
void Simulation::Draw(const char* call, const std::function<void(const StackedScene&)>& draw) {
    Calls& calls = world.calls;
    calls.ExpectHost(call);
    const bool isOutermost = calls.Doing() == Activity::Idle;
    const auto leave = [&] {
        calls.Caller().drawsCovered = false;
        isOutermost ? calls.EndHostCall() : calls.Enter(Activity::Host);
    };
    if (isOutermost) calls.BeginHostCall();
    calls.Enter(Activity::Render);
    try {
        for (const auto& stacked : world.scenes.Scenes()) {
            calls.Caller().drawsCovered = stacked->covered;
            draw(*stacked);
        }
    } catch (...) {
        leave();
        throw;
    }
    leave();
}

}  // namespace tactus::detail
