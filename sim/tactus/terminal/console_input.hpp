#pragma once

#include <cstdint>
#include <vector>

#include <tactus/terminal/held_keys.hpp>

namespace tactus::detail {

/// The fields of the Windows console's KEY_EVENT_RECORD.
struct ConsoleKey {
    bool isDown = false;
    unsigned virtualKey = 0;
    unsigned scanCode = 0;
    /// Of UTF-16; 0 for a key that types nothing.
    char16_t unit = 0;
    std::uint32_t controlKeys = 0;
    unsigned repeats = 1;
};

/// The fields of its MOUSE_EVENT_RECORD, with the position counted from the window's corner.
struct ConsoleMouse {
    Point position{};
    std::uint32_t buttons = 0;
    std::uint32_t flags = 0;
    std::uint32_t controlKeys = 0;
};

/// Turns the Windows console's input records into valid events, in which every press has its release. It calls nothing
/// of Windows, so it is tested on every system.
class ConsoleInput {
public:
    std::vector<Event> Take(const ConsoleKey& record);
    std::vector<Event> Take(const ConsoleMouse& record);
    std::vector<Event> TakeFocus(bool hasFocus);

private:
    /// The character that this unit completes; 0 if it is the first half of one, or a half by itself.
    char32_t Complete(char16_t unit);

    HeldKeys keys{defaultKeyHold};
    char16_t firstHalf = 0;
    std::uint32_t buttons = 0;
    Point pointer{-1, -1};
    /// What a fine wheel or a touchpad has turned towards the next notch.
    int wheelRest = 0;
};

}  // namespace tactus::detail
