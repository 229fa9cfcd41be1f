#include <tactus/engine/world.hpp>

namespace tactus::detail {

World::World(const Game& game, Settings settings, Edition edition, NodeHost& host)
    : game(game), host(host), supplies(game.defaults, std::move(settings)), random(supplies.Seed()), calls(edition) {
    ExpectPortableArithmetic(game.compilerFault);
    calls.GetGate().outsideChanges = 0;
}

// Nodes go first, so that whatever their destructors do is then overwritten.
void World::Restart() {
    calls.GetGate().restoring = true;
    scenes.Restart();
    objects.Restart();
    services.BeginRestart();
    clocks.Restart();
    supplies.SetSaves({});
    calls.GetGate().restoring = false;
    calls.GetGate().outsideChanges = 0;
}

SimulationError::Place World::PlaceOfException() const {
    const Timeline& timeline = clocks.GetTimeline();
    Clock clock = timeline.Stepping();
    if (clock == Clock{} && scenes.Top() != nullptr) clock = scenes.Top()->GetClock();
    const ClockRecord& record = timeline.Get(timeline.Has(clock) ? clock : Clock::Gameplay);
    SimulationError::Place place = calls.PlaceOfException();
    place.clock = Timeline::Label(record);
    place.tick = record.ticks;
    return place;
}

}  // namespace tactus::detail
