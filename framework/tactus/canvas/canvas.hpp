#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/canvas/cell.hpp>

namespace tactus {

enum class Align : std::uint8_t { Left, Center, Right };
enum class Border : std::uint8_t { Rounded, Square, Heavy, Double, Ascii };

/// A grid of character cells, with column 0 and row 0 at the top left. Drawing is clipped, and never allocates.
/// Text is UTF-8; a control character shows as U+FFFD. To draw over half of a wide character blanks the other half.
class Canvas {
public:
    /// Each side is kept within 0 to 2000.
    Canvas(int width, int height);

    [[nodiscard]] int Width() const { return size.width; }
    [[nodiscard]] int Height() const { return size.height; }
    [[nodiscard]] Rect Bounds() const { return {0, 0, size.width, size.height}; }

    /// The number of the player whose screen this is, or 0 for a watcher. It is 1 unless it has been set.
    [[nodiscard]] int Viewer() const { return viewer; }
    void SetViewer(int player) { viewer = player; }

    /// Leaves the canvas blank, and allocates only to grow. Throws for a sub-canvas.
    void Resize(int width, int height);
    /// A window on this canvas, with its own origin, outside which it draws nothing. It shares the cells, and is good
    /// until the canvas that owns them is resized, moved or destroyed.
    [[nodiscard]] Canvas Sub(Rect area);

    /// Makes every cell a space in exactly this style.
    void Clear(Style style = {});
    /// One line, which starts at x, is centred on it, or ends at it. Gives the column after its end.
    int Text(int x, int y, std::string_view text, Style style = {}, Align align = Align::Left);
    int Text(Point at, std::string_view text, Style style = {}, Align align = Align::Left) {
        return Text(at.x, at.y, text, style, align);
    }
    /// Lines broken at \n, and at spaces to fit the width. Gives the rows that all of the text needs.
    int Paragraph(Rect area, std::string_view text, Style style = {}, Align align = Align::Left);
    /// Lines of text whose spaces let what is beneath show.
    void Sprite(int x, int y, std::string_view lines, Style style = {});
    /// Fill and Line repeat the first character of `character`.
    void Fill(Rect area, std::string_view character, Style style = {});
    void Line(Point from, Point to, std::string_view character, Style style = {});
    /// A border on the outermost cells of the area, with a blank inside.
    void Box(Rect area, Style style = {}, std::string_view title = {}, Border border = Border::Rounded);
    /// Mixes the colours of what is drawn with another, by 0 to 1. Text in the default colour is dimmed.
    void Fade(Rect area, Color color, double amount);

    /// A blank outside the canvas.
    [[nodiscard]] const Cell& At(int x, int y) const;
    /// The cells of a row that are not clipped away: Width() of them, unless this is a sub-canvas.
    [[nodiscard]] std::span<const Cell> Row(int y) const;
    /// A line for each row, without trailing spaces.
    [[nodiscard]] std::string ToText() const;

private:
    friend class Pixels;

    /// For a point within `visible`.
    [[nodiscard]] std::size_t IndexOf(int x, int y) const;
    [[nodiscard]] std::vector<Cell>& Cells() { return owner != nullptr ? owner->cells : cells; }
    [[nodiscard]] const std::vector<Cell>& Cells() const { return owner != nullptr ? owner->cells : cells; }
    /// Put and Write take 64-bit coordinates, for points that would overflow an int.
    void Put(std::int64_t x, std::int64_t y, Cell cell, Style style);
    std::int64_t Write(std::int64_t x, std::int64_t y, std::string_view text, Style style, bool spaces = true);

    Size size{};
    int viewer = 1;
    /// In this canvas's own coordinates.
    Rect visible{};
    /// The index of the first visible cell, and the cells from one row to the next.
    std::size_t first = 0;
    std::size_t stride = 0;
    Canvas* owner = nullptr;
    std::vector<Cell> cells;
};

}  // namespace tactus
