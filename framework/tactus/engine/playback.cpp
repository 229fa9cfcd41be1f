#include <tactus/engine/playback.hpp>
#include <tactus/engine/simulation.hpp>

namespace tactus::detail {

std::vector<std::string> Playback::Restore(const StateImage& image) const {
    return simulation.snapshots.Restore(image);
}

void Playback::Restart(const Settings& settings, const std::function<void()>& open) const {
    simulation.snapshots.Restart(settings, open);
}

void Playback::Unwatched(const std::function<void()>& work) const { simulation.world.watchers.Without(work); }

void Playback::Feed(std::shared_ptr<const EventList> events) const {
    for (std::size_t index = 0; index < events->Count(); ++index) {
        if (events->KindOf(index) == Event::Kind::Control)
            ExpectKnownControl(simulation.world.game.Controls(), events->At(index));
    }
    simulation.world.pending.Follow(std::move(events), simulation.world.Now() + 1);
}

}  // namespace tactus::detail
