#pragma once

#include <array>
#include <functional>
#include <thread>
#include <vector>

#include <tactus/terminal/input_decoder.hpp>

namespace tactus::detail {

/// Reads a terminal on a thread of its own, for as long as it exists. Under the kitty protocol Ctrl-C is only bytes,
/// and a game that is stuck in a step would never read them.
class Keyboard {
public:
    /// All are called on the keyboard's thread.
    struct Hooks {
        std::function<void(std::vector<Event> events)> deliver;
        /// While this gives true, nothing more is read.
        std::function<bool()> isBehind;
        std::function<void()> closed;
    };

    /// No other thread may use the decoder meanwhile.
    Keyboard(int device, InputDecoder& decoder, Hooks hooks);
    Keyboard(const Keyboard&) = delete;
    Keyboard& operator=(const Keyboard&) = delete;
    ~Keyboard();

private:
    void Run();
    /// False once the terminal is closed.
    bool Read();

    int device;
    InputDecoder& decoder;
    Hooks hooks;
    /// A byte written here stops the thread.
    std::array<int, 2> stopPipe{};
    std::thread thread;
};

}  // namespace tactus::detail
