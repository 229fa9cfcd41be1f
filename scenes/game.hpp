#pragma once

#include <tactus/scene/game.hpp>

namespace scenes {

/// The game of the `tactus` program, with every shipped scene.
tactus::Game MakeGame();

// Each folder adds its own scenes and assets.
void AddArena(tactus::Game& game);
void AddFlock(tactus::Game& game);
void AddBalance(tactus::Game& game);
void AddCamera(tactus::Game& game);
void AddLab(tactus::Game& game);
void AddLander(tactus::Game& game);
void AddOrbits(tactus::Game& game);
void AddShooter(tactus::Game& game);
void AddTag(tactus::Game& game);
void AddVault(tactus::Game& game);
void AddVillage(tactus::Game& game);

void AddPause(tactus::Game& game);
/// Comes last, for it lists the games that were added before it.
void AddMenu(tactus::Game& game);

}  // namespace scenes
