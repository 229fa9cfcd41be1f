#pragma once

#include <tactus/scene/game.hpp>

namespace tactus {

/// Runs the command that the arguments name, for this game, and returns the exit status.
int Main(const Game& game, int argc, const char* const* argv);

}  // namespace tactus
