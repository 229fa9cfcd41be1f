#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tactus {

struct TextLine {
    /// From 1.
    std::size_t number = 0;
    std::string_view text;
};

/// The lines that are not blank, with any line ending and without a byte-order mark. They are views of `text`. Throws
/// InputError, naming `source`, unless the text is UTF-8.
std::vector<TextLine> SplitLines(std::string_view text, const std::string& source);

/// As SplitLines, for a map or a picture, in which a space is a tile: a line of spaces is kept, and an empty one is
/// not.
std::vector<TextLine> SplitRows(std::string_view text, const std::string& source);

namespace detail {

/// Visits the lines that are not empty, without making a list of them, until `visit` gives false. Throws as SplitLines.
void ForEachLine(std::string_view text, const std::string& source, const std::function<bool(const TextLine&)>& visit);

}  // namespace detail

}  // namespace tactus
