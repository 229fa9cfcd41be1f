#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include <boost/describe/class.hpp>

#include <tactus/input/event.hpp>

namespace tactus {

/// A block of cells. One whose width or height is 0 or less holds nothing.
struct Rect {
    [[nodiscard]] bool Contains(Point point) const;
    /// Smaller by so many columns on the left and right, and rows at the top and bottom.
    [[nodiscard]] Rect Inset(int columns, int rows) const;
    /// A block of that size with the same centre.
    [[nodiscard]] Rect Centered(int otherWidth, int otherHeight) const;

    bool operator==(const Rect&) const = default;

    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};
BOOST_DESCRIBE_STRUCT(Rect, (), (x, y, width, height))

/// A 24-bit colour, or, when made from nothing, the terminal's own.
struct Color {
    constexpr Color() = default;
    constexpr Color(std::uint8_t red, std::uint8_t green, std::uint8_t blue)
        : red(red), green(green), blue(blue), isDefault(false) {}
    /// From 0xRRGGBB.
    constexpr explicit Color(std::uint32_t rgb)
        : Color(static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                static_cast<std::uint8_t>(rgb)) {}

    bool operator==(const Color&) const = default;

    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    bool isDefault = true;
};
BOOST_DESCRIBE_STRUCT(Color, (), (red, green, blue, isDefault))

/// `from` at 0 and below, `to` at 1 and above. The default colour cannot be mixed: the nearer end is taken.
Color Mix(Color from, Color to, double amount);

/// Combine with |, and test with Has.
enum class Attributes : std::uint8_t {
    None = 0,
    Bold = 1,
    Dim = 2,
    Italic = 4,
    Underline = 8,
    Reverse = 16,
    Strike = 32
};

constexpr Attributes operator|(Attributes left, Attributes right) {
    return static_cast<Attributes>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}
constexpr bool Has(Attributes attributes, Attributes wanted) { return (attributes | wanted) == attributes; }

/// How a cell looks. A Color alone serves as a Style. Drawing with no background keeps the one that is there.
struct Style {
    constexpr Style(Color foreground = {}, Color background = {}, Attributes attributes = Attributes::None)
        : foreground(foreground), background(background), attributes(attributes) {}

    [[nodiscard]] constexpr Style On(Color color) const { return {foreground, color, attributes}; }
    [[nodiscard]] constexpr Style With(Attributes more) const { return {foreground, background, attributes | more}; }

    bool operator==(const Style&) const = default;

    Color foreground;
    Color background;
    Attributes attributes;
};
BOOST_DESCRIBE_STRUCT(Style, (), (foreground, background, attributes))

constexpr Style Bold(Style style = {}) { return style.With(Attributes::Bold); }

/// One column of one row. A wide character fills two: a cell of width 2, and then, in the same style, one of width 0.
struct Cell {
    /// One character as a reader sees it, with its marks, in UTF-8. Never a control code; empty at width 0.
    [[nodiscard]] std::string_view Text() const { return {bytes.data(), length}; }

    bool operator==(const Cell& other) const { return std::memcmp(this, &other, sizeof(Cell)) == 0; }

    Style style{};
    std::uint8_t width = 1;
    std::uint8_t length = 1;
    /// Zero past `length`. The longest emoji has 35 bytes; marks that do not fit are left off.
    std::array<char, 37> bytes{' '};
};
static_assert(std::is_trivially_copyable_v<Cell> && std::has_unique_object_representations_v<Cell>);

}  // namespace tactus
