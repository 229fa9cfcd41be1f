#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>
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

/// A 24-bit colour. A default-constructed Color is the terminal's own colour.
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

namespace detail {

constexpr int Saturate(std::int64_t value) {
    using Limits = std::numeric_limits<int>;
    return static_cast<int>(std::clamp<std::int64_t>(value, Limits::min(), Limits::max()));
}

Rect Intersection(Rect first, Rect second);

/// Calls `plot(x, y)` for the points of a line that lie in `clip`, in a time that depends on the size of `clip` alone.
/// The points are the same from either end.
template <class Plot>
void WalkLine(Point from, Point to, Rect clip, const Plot& plot) {
    const bool steep = std::abs(std::int64_t{to.y} - from.y) > std::abs(std::int64_t{to.x} - from.x);
    if (steep) {
        from = {from.y, from.x};
        to = {to.y, to.x};
        clip = {clip.y, clip.x, clip.height, clip.width};
    }
    if (from.x > to.x) std::swap(from, to);
    const auto run = static_cast<std::uint64_t>(std::max<std::int64_t>(std::int64_t{to.x} - from.x, 1));
    const auto rise = static_cast<std::uint64_t>(std::abs(std::int64_t{to.y} - from.y));
    const std::int64_t last = std::min<std::int64_t>(to.x, std::int64_t{clip.x} + clip.width - 1);
    for (std::int64_t x = std::max(from.x, clip.x); x <= last; ++x) {
        const auto risen = static_cast<std::int64_t>((static_cast<std::uint64_t>(x - from.x) * rise + run / 2) / run);
        const Point point{static_cast<int>(x), static_cast<int>(to.y < from.y ? from.y - risen : from.y + risen)};
        if (clip.Contains(point)) steep ? plot(point.y, point.x) : plot(point.x, point.y);
    }
}

// What a character is decides a TextField's state, so it must not change with a library's version. These are the facts
// and rules of Unicode 15.0.

/// The classes of Unicode's Annex 29. L to LVT are the parts and the kinds of a Hangul syllable.
enum class BreakClass : std::uint8_t {
    // clang-format off
    Other, Control, Extend, Joiner, Regional, Prepend, SpacingMark, L, V, T, LV, LVT, Pictograph,
    // clang-format on
    Unassigned = 15,
};

struct CodePointTraits {
    BreakClass kind = BreakClass::Other;
    int columns = 1;
};

CodePointTraits TraitsOf(char32_t code);

/// Finds where a grapheme cluster ends.
class Cluster {
public:
    explicit Cluster(BreakClass first) : last(first), followsPictograph(first == BreakClass::Pictograph) {}

    /// False if the next code point begins another cluster.
    bool Add(BreakClass next);

private:
    [[nodiscard]] bool Takes(BreakClass next) const;

    BreakClass last;
    /// Since a pictograph there have been only marks, and perhaps a joiner at the end.
    bool followsPictograph;
    bool endsWithFlag = false;
};

/// Normalization form C. Text that is not UTF-8 is left as it is.
std::string Composed(std::string_view text);

}  // namespace detail

/// The columns that Canvas::Text gives to this text.
int TextWidth(std::string_view text);

namespace detail {

/// The most bytes of one character that are kept.
std::size_t CellBytes();

/// Takes the first character off text that is not empty. A control code, or a byte that is not UTF-8, gives U+FFFD.
/// What takes no room, such as a mark with no letter, gives width 0.
Cell TakeCharacter(std::string_view& text);

/// Takes a line off the text: up to a line break, or the last space that fits, or else the last character that does.
std::string_view TakeLine(std::string_view& text, int width);

}  // namespace detail
}  // namespace tactus
