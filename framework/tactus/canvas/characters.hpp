#pragma once

#include <cstddef>
#include <string_view>

#include <tactus/canvas/cell.hpp>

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
