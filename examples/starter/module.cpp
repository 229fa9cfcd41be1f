#include <tactus/python.hpp>

#include "game.hpp"

TACTUS_PYTHON(catch_game, MakeGame)
