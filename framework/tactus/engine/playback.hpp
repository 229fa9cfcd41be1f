#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/input/event_list.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

/// How each of Restore's sentences about an Awake begins.
inline constexpr std::string_view awakeChanged = "Awake changed";

/// What playing a recording or a script must do to a simulation, and no host may: seek, and feed in bulk.
class Playback {
public:
    explicit Playback(SceneManager& manager) : simulation(*manager.simulation) {}

    /// As SceneManager::Restore, for a keyframe. That has no settings and no waiting events, so the simulation keeps
    /// its own settings and drops its events.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    std::vector<std::string> Restore(const StateImage& image) const;
    /// Makes it a new simulation, but for its observers and the host's own services, and calls `open` to load a scene.
    void Restart(const Settings& settings, const std::function<void()>& open) const;
    /// Observers and the output handler hear nothing of what `work` does.
    void Unwatched(const std::function<void()>& work) const;
    /// As FeedAt for each event of a sorted list, which stays packed. No other event may be waiting.
    void Feed(std::shared_ptr<const EventList> events) const;

private:
    Simulation& simulation;
};

}  // namespace tactus::detail
