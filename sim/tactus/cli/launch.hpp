#pragma once

#include <tactus/cli/invocation.hpp>
#include <tactus/frames/launch.hpp>
#include <tactus/frames/run_length.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/replay/script_reader.hpp>
#include <tactus/scene/scene_manager.hpp>

// What the commands that start a scene share.
namespace tactus::detail {

/// SCENE, --seed, --set, --asset, --rate and --fps.
Options LaunchOptions(bool sceneIsRequired);

/// The clocks that always exist may be named in any letter case.
std::string ClockName(const Game& game, const std::string& given);

/// Reads the assets too. Throws InputError.
Launch ReadLaunch(Invocation& invocation);

/// --for and --ticks.
Options LengthOptions();
RunLength ReadLength(const Arguments& arguments);

Option InputsOption();
/// The events of the script that --inputs names, if it does; its warnings are given.
std::shared_ptr<const EventList> ReadInputs(Invocation& invocation);

}  // namespace tactus::detail
