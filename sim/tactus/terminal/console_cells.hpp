#pragma once

#include <cstdint>
#include <vector>

#include <tactus/canvas/canvas.hpp>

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

}  // namespace tactus::detail
