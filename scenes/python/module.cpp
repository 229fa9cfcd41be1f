#include <scenes/game.hpp>
#include <tactus/python.hpp>

TACTUS_PYTHON(tactus_games, scenes::MakeGame)
