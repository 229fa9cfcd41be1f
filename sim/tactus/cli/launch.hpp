#pragma once

#include <tactus/cli/invocation.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/replay/script_reader.hpp>
#include <tactus/scene/scene_manager.hpp>

// What the commands that start a scene share.
namespace tactus::detail {

/// SCENE, --seed, --set, --asset, --rate and --fps.
Options LaunchOptions(bool sceneIsRequired);

struct Launch {
    std::string scene;
    Settings settings;
    Rate fps = Hz(60);
};

/// Reads the assets too. Throws InputError.
Launch ReadLaunch(Invocation& invocation);

/// Loads the scene. Throws InputError if --rate names a clock that it does not have.
void LoadFirstScene(SceneManager& manager, const Launch& launch);

Option InputsOption();
/// The events of the script that --inputs names, if it does; its warnings are given.
std::shared_ptr<const EventList> ReadInputs(Invocation& invocation);

}  // namespace tactus::detail
