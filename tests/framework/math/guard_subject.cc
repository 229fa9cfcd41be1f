// Prints why a simulation cannot start, when this file is compiled with the wrong flags.

#include <cstdio>

#include <tactus/scene/scene_manager.hpp>

struct Empty : tactus::Scene {
    void Start() override {}
};

int main() try {
    tactus::Game game{"guard"};
    game.AddScene<Empty>("empty");
    const tactus::SceneManager manager{game};
} catch (const std::exception& error) {
    std::puts(error.what());
}
