#pragma once

#include <cstdint>
#include <vector>

#include <tactus/canvas/canvas.hpp>
#include <tactus/terminal/keys.hpp>

namespace tactus::detail {

/// The Windows console's CHAR_INFO.
struct ConsoleCell {
    char16_t unit = u' ';
    std::uint16_t attributes = 0;

    bool operator==(const ConsoleCell&) const = default;
};

/// For a Windows console that obeys no escape sequences, as Wine's and the legacy one do not. Knows what it shows, and
/// works out the cells that make it show a canvas: in 16 colours, with one unit of UTF-16 in each.
class ConsoleCells {
public:
    struct Options {
        /// The attributes of the console's own colours.
        std::uint16_t plain = 0x07;
        bool hasColor = true;
        /// Windows wants a wide character in both of its cells. Wine would show it twice.
        bool repeatsWideCharacters = true;
    };
    /// Cells side by side in one row.
    struct Run {
        Point start;
        std::vector<ConsoleCell> cells;
    };

    explicit ConsoleCells(Options options) : options(options) {}

    /// The cells that have changed.
    std::vector<Run> Write(const Canvas& canvas);
    /// The console may show anything, so the next frame is painted whole.
    void Forget() { size = {}; }

private:
    [[nodiscard]] std::uint16_t AttributesOf(const Cell& cell) const;

    Options options;
    Size size;
    std::vector<Cell> front;
};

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
