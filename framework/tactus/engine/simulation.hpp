#pragma once

#include <functional>

#include <tactus/engine/changer.hpp>
#include <tactus/engine/node_gateway.hpp>
#include <tactus/engine/snapshots.hpp>
#include <tactus/engine/stepper.hpp>
#include <tactus/engine/world.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// All that a SceneManager owns. The host comes in by SceneManager, nodes by NodeHost, and tools by Inspector and
/// Playback.
class Simulation {
public:
    Simulation(const Game& game, Settings settings, Edition edition)
        : world(game, std::move(settings), edition, gateway) {}
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

private:
    friend class tactus::SceneManager;
    friend class Inspector;
    friend class Playback;
    friend class SceneFields;
    friend class Snapshots;

    void Feed(std::chrono::nanoseconds instant, Event&& event);
    /// Runs `draw` for each scene from the bottom up, where nothing may change the simulation.
    void Draw(const char* call, const std::function<void(const StackedScene&)>& draw);

    NodeGateway gateway{world, changer};
    Changer changer{world};
    Stepper stepper{world, changer};
    Snapshots snapshots{world, changer, stepper};
    World world;
};

}  // namespace tactus::detail
