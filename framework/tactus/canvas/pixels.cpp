#include <array>
#include <cmath>

#include <tactus/canvas/cell.hpp>
#include <tactus/canvas/pixels.hpp>

namespace tactus {
namespace {

Cell ThreeByteCell(std::string_view text, Style style) {
    return {.style = style, .length = 3, .bytes = {text[0], text[1], text[2]}};
}

/// U+2800 plus the dots, which UTF-8 writes as E2, A0 plus two bits, and 80 plus six.
Cell WithBrailleDot(const Cell& old, int column, int row, Color color) {
    constexpr std::array<unsigned, 8> dotBits{0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80};
    const auto byte = [&](std::size_t index) -> unsigned { return static_cast<unsigned char>(old.bytes[index]); };
    const int dot = row * 2 + column;
    unsigned dots = dotBits[static_cast<std::size_t>(dot)];
    if (old.length == 3 && byte(0) == 0xE2 && (byte(1) & 0xFC) == 0xA0) dots |= (byte(1) & 3) << 6 | (byte(2) & 0x3F);
    return {.style = {color, old.style.background},
            .length = 3,
            .bytes = {'\xE2', static_cast<char>(0xA0 | dots >> 6), static_cast<char>(0x80 | (dots & 0x3F))}};
}

/// The half that is drawn takes the foreground, so that it shows in the default colour too. A full cell takes the
/// background as well, so that text drawn over it lies on that colour.
Cell WithHalfBlock(const Cell& old, bool upper, Color color) {
    const std::string_view other = upper ? "▄" : "▀";
    const bool otherIsLit = old.Text() == other || old.Text() == "█";
    const Color otherColor = otherIsLit ? old.style.foreground : old.style.background;
    if (otherIsLit && otherColor == color) return ThreeByteCell("█", {color, color});
    if (otherIsLit && otherColor.isDefault) return ThreeByteCell(other, {otherColor, color});
    return ThreeByteCell(upper ? "▀" : "▄", {color, otherColor});
}

/// The greatest x with x² + y² < (radius + ½)², or -1.
std::int64_t HalfChord(std::int64_t radius, std::int64_t y) {
    if (y > radius) return -1;
    return static_cast<std::int64_t>(std::sqrt(static_cast<double>(radius * radius + radius - y * y)));
}

}  // namespace

Pixels::Pixels(Canvas& canvas, Kind kind) : canvas(canvas), perCell(kind == Kind::Braille ? Size{2, 4} : Size{1, 2}) {
    const Rect cells = canvas.visible;
    const std::int64_t x = std::int64_t{cells.x} * perCell.width;
    const std::int64_t y = std::int64_t{cells.y} * perCell.height;
    visible = detail::Intersection(
        {detail::Saturate(x), detail::Saturate(y), cells.width * perCell.width, cells.height * perCell.height},
        {0, 0, Width(), Height()});
}

int Pixels::Width() const { return detail::Saturate(std::int64_t{canvas.Width()} * perCell.width); }

int Pixels::Height() const { return detail::Saturate(std::int64_t{canvas.Height()} * perCell.height); }

void Pixels::Set(int x, int y, Color color) {
    if (!visible.Contains({x, y})) return;
    const int column = x / perCell.width;
    const int row = y / perCell.height;
    const Cell& old = canvas.At(column, row);
    const Cell cell =
        perCell.width == 2 ? WithBrailleDot(old, x % 2, y % 4, color) : WithHalfBlock(old, y % 2 == 0, color);
    canvas.Put(column, row, cell, cell.style);
}

void Pixels::Line(Point from, Point to, Color color) {
    detail::WalkLine(from, to, visible, [&](int x, int y) { Set(x, y, color); });
}

void Pixels::Fill(Rect area, Color color) {
    area = detail::Intersection(area, visible);
    for (int y = area.y; y < area.y + area.height; ++y) {
        for (int x = area.x; x < area.x + area.width; ++x) Set(x, y, color);
    }
}

void Pixels::Circle(Point center, int radius, Color color) { Round(center, radius, color, false); }

void Pixels::Disc(Point center, int radius, Color color) { Round(center, radius, color, true); }

void Pixels::Round(Point center, int radius, Color color, bool filled) {
    for (int y = visible.y; y < visible.y + visible.height; ++y) {
        const std::int64_t distance = std::abs(std::int64_t{y} - center.y);
        const std::int64_t outer = HalfChord(radius, distance);
        if (outer < 0) continue;
        const std::int64_t inner = filled ? 0 : std::min(outer, HalfChord(radius, distance + 1) + 1);
        for (const int side : {-1, 1}) {
            Line({detail::Saturate(center.x + side * inner), y}, {detail::Saturate(center.x + side * outer), y}, color);
        }
    }
}

void Pixels::Sprite(int x, int y, std::string_view lines, std::initializer_list<std::pair<char, Color>> palette,
                    int scale) {
    std::int64_t column = x;
    std::int64_t row = y;
    for (const char character : lines) {
        if (character == '\n') {
            column = x;
            row += scale;
            continue;
        }
        for (const auto& [name, color] : palette) {
            if (name == character) Fill({detail::Saturate(column), detail::Saturate(row), scale, scale}, color);
        }
        column += scale;
    }
}

}  // namespace tactus
