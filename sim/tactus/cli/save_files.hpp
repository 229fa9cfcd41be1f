#pragma once

#include <map>
#include <string>
#include <string_view>

#include <tactus/cli/launch.hpp>
#include <tactus/files/save_keeper.hpp>

// The files behind Game::AddSaveFile.
namespace tactus::detail {

/// Where a save is kept when --save does not name its file.
enum class SaveHome { Nowhere, DataFolder };

Option SaveOption();

/// Gives the launch each save that exists, as an asset. One that --asset supplies is only read. Throws InputError.
SavePaths ReadSaves(Invocation& invocation, Launch& launch, SaveHome home);

}  // namespace tactus::detail
