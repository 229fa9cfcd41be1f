#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tactus/canvas/cell.hpp>

namespace tactus::detail {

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

}  // namespace tactus::detail

namespace tactus {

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
