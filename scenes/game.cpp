#include <scenes/game.hpp>

namespace scenes {

tactus::Game MakeGame() {
    tactus::Game game{"tactus"};
    game.SetVersion("1");
    AddLander(game);
    AddVillage(game);
    AddShooter(game);
    AddVault(game);
    AddLab(game);
    AddCamera(game);
    AddOrbits(game);
    AddArena(game);
    AddFlock(game);
    AddBalance(game);
    AddTag(game);
    AddPause(game);
    AddMenu(game);
    return game;
}

}  // namespace scenes
