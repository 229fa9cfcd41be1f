#include <tactus/engine/inspector.hpp>
#include <tactus/engine/simulation.hpp>

namespace tactus::detail {

StateImage Inspector::Capture() const {
    StateImage image;
    simulation.snapshots.Capture(image);
    return image;
}

void Inspector::Capture(StateImage& image) const { simulation.snapshots.Capture(image); }

std::string Inspector::Blocker() const { return simulation.snapshots.Blocker(); }
std::string Inspector::ChangedMember() const { return simulation.world.watch.ChangedMember(); }

std::vector<std::string> Inspector::Undeclared() const { return simulation.snapshots.Undeclared(); }

std::optional<std::vector<std::string>> Inspector::AskedInPlaceOf(const std::string& param) const {
    return simulation.world.supplies.AskedInPlaceOf(param);
}

Edition Inspector::GetEdition() const { return simulation.world.calls.GetEdition(); }
Settings Inspector::GetSettings() const { return simulation.world.supplies.All(); }

std::optional<Inspector::FirstScene> Inspector::Opening() const {
    const SceneType* const opening = simulation.changer.OpeningScene();
    if (opening == nullptr || simulation.stepper.HasRun() || simulation.world.calls.GetGate().outsideChanges != 1)
        return std::nullopt;
    return FirstScene{opening->key, simulation.changer.OpeningParams()};
}

std::optional<Inspector::ClockStatus> Inspector::StatusOf(Clock clock) const {
    const Timeline& timeline = simulation.world.clocks.GetTimeline();
    if (!timeline.Has(clock)) return std::nullopt;
    const ClockRecord& record = timeline.Get(clock);
    return ClockStatus{record.ticks, record.pauses, record.RunningScale() > 0,
                       std::chrono::nanoseconds{record.accumulator.Due()}};
}

std::string Inspector::LabelOf(Clock clock) const {
    return Timeline::Label(simulation.world.clocks.GetTimeline().Get(clock));
}

std::chrono::nanoseconds Inspector::NextStep() const {
    Instant next = neverDue;
    simulation.world.clocks.GetTimeline().ForEachClock(
        [&](const ClockRecord& clock) { next = std::min(next, clock.accumulator.Due()); });
    return std::chrono::nanoseconds{next};
}

bool Inspector::ReachedLastTick() const { return simulation.stepper.ReachedLastTick(); }
bool Inspector::IsBetweenFrames() const { return simulation.stepper.IsBetweenFrames(); }
bool Inspector::IsBeingRecorded() const { return simulation.world.calls.GetGate().locks > 0; }
void Inspector::ExpectOutside(const char* call) const { simulation.world.calls.ExpectOutside(call); }

bool Inspector::HasWaitingEvents() const { return simulation.world.pending.NextInstant() != neverDue; }
std::size_t Inspector::SceneCount() const { return simulation.world.scenes.Scenes().size(); }

const GameObject* Inspector::FindObject(std::uint64_t id) const {
    const ObjectTable* const table = simulation.world.objects.FindTable();
    return table != nullptr ? table->Find(id) : nullptr;
}

void Inspector::WatchObjectEnds(std::function<void(const GameObject&)> hook) const {
    simulation.world.objects.WatchEnds(std::move(hook));
}

Size Inspector::ScreenSize() const { return simulation.world.input.ReaderFor(1, {}).ScreenSize(); }

std::vector<std::vector<Key>> Inspector::HeldKeys() const {
    std::vector<std::vector<Key>> held;
    for (const PlayerState& player : simulation.world.input.State().players) held.push_back(player.held);
    return held;
}

std::vector<Key> Inspector::TakeAskedKeys() const {
    const std::bitset<256> asked = simulation.world.input.TakeAskedKeys();
    std::vector<Key> keys;
    for (std::size_t code = 0; code < asked.size(); ++code) {
        if (asked[code] && !KeyName(static_cast<Key>(code)).empty()) keys.push_back(static_cast<Key>(code));
    }
    return keys;
}

void Inspector::WatchScenes(std::function<void(const std::string&, SceneEdge)> hook) const {
    simulation.world.scenes.WatchEdges(std::move(hook));
}

void Inspector::WatchLoops(std::function<LoopWay(const CallSite&)> hook) const {
    simulation.world.loops.SetChooser(std::move(hook));
}

}  // namespace tactus::detail
