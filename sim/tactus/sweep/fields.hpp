#pragma once

#include <string>
#include <vector>

#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/value.hpp>

// The fields of a sweep as its columns.
namespace tactus::detail {

/// The path of each column. They must be the same in every shard, so they come from a scene as it starts: `scene`, or
/// else the first other one that has the field, since a run may end there. Named members get a column each, and a list
/// gets one. With none chosen, all but the lists. Throws InputError for a field that no scene has.
std::vector<std::string> ChooseSweepFields(const Game& game, const Settings& settings, const std::string& scene,
                                           const std::vector<std::string>& chosen);

/// Empty if the state has nothing at the path.
std::string SweepFieldCell(const Value& state, const std::string& path);

}  // namespace tactus::detail
