// A game in a window, with gamepads and sound. Try `play`, then `replay FILE`; or `serve coins`, and `join` it.
#include <tactus/program.hpp>

#include "window.hpp"

int main(int argc, char** argv) {
    coins::Window window;
    return tactus::Main(coins::MakeGame(), argc, argv, window);
}
