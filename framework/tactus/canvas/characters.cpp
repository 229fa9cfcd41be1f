#include <algorithm>
#include <array>
#include <limits>

#include <utf8proc.h>

#include <tactus/canvas/characters.hpp>
#include <tactus/canvas/unicode.hpp>
#include <tactus/core/edition.hpp>

namespace tactus {
namespace {

constexpr utf8proc_int32_t zeroWidthJoiner = 0x200D;
constexpr utf8proc_int32_t emojiSelector = 0xFE0F;

struct CodePoint {
    /// Negative for what must not reach a terminal.
    utf8proc_int32_t value;
    std::size_t length;
    detail::CodePointTraits traits{};
};

CodePoint FirstCodePoint(std::string_view text) {
    utf8proc_int32_t value = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                     static_cast<utf8proc_ssize_t>(text.size()), &value);
    if (length < 0) return {-1, 1};
    const bool isControl = value < ' ' || (value >= 0x7F && value <= 0x9F) || value == 0x2028 || value == 0x2029;
    return {isControl ? -1 : value, static_cast<std::size_t>(length), detail::TraitsOf(static_cast<char32_t>(value))};
}

/// Wide by Unicode 17, and unassigned in Unicode 15: new emoji, ideographic marks and strokes, and the planes that are
/// set aside for ideographs.
bool IsNewAndWide(utf8proc_int32_t value) {
    constexpr std::array<std::pair<utf8proc_int32_t, utf8proc_int32_t>, 7> ranges{{{0x2FFC, 0x2FFF},
                                                                                   {0x31E4, 0x31E5},
                                                                                   {0x31EF, 0x31EF},
                                                                                   {0x18CFF, 0x18CFF},
                                                                                   {0x1F6D8, 0x1F6D8},
                                                                                   {0x1FA70, 0x1FAFF},
                                                                                   {0x20000, 0x3FFFD}}};
    return std::ranges::any_of(ranges,
                               [&](const auto& range) { return value >= range.first && value <= range.second; });
}

int ColumnsOf(const CodePoint& point) {
    const bool isNew = point.traits.kind == detail::BreakClass::Unassigned;
    return isNew && detail::rules::CellsHoldEveryEmoji() && IsNewAndWide(point.value) ? 2 : point.traits.columns;
}

bool IsKeycap(utf8proc_int32_t value) { return value == '#' || value == '*' || (value >= '0' && value <= '9'); }

bool IsSkinTone(utf8proc_int32_t value) { return value >= 0x1F3FB && value <= 0x1F3FF; }

/// The bytes and the columns of the grapheme cluster that starts with `first`. One that a terminal would spread over
/// more than two columns is ended early.
std::pair<std::size_t, int> MeasureCluster(std::string_view text, CodePoint first) {
    std::size_t length = first.length;
    int width = ColumnsOf(first);
    const bool pictograph = first.traits.kind == detail::BreakClass::Pictograph;
    detail::Cluster cluster{first.traits.kind};
    for (utf8proc_int32_t previous = first.value; length < text.size();) {
        const CodePoint next = FirstCodePoint(text.substr(length));
        if (next.value < 0 || !cluster.Add(next.traits.kind)) break;
        const bool emoji = next.value == emojiSelector
                               ? pictograph || IsKeycap(first.value)
                               : pictograph && (previous == zeroWidthJoiner || IsSkinTone(next.value));
        const int wider = emoji ? 2 : width + ColumnsOf(next);
        if (wider > 2 || (width == 0 && wider > 0)) break;
        width = wider;
        length += next.length;
        previous = next.value;
    }
    return {length, width};
}

}  // namespace

std::size_t detail::CellBytes() { return rules::CellsHoldEveryEmoji() ? Cell{}.bytes.size() : 29; }

Cell detail::TakeCharacter(std::string_view& text) {
    Cell cell;
    if (text[0] >= ' ' && text[0] <= '~' && (text.size() == 1 || static_cast<unsigned char>(text[1]) < 0x80)) {
        cell.bytes[0] = text[0];
        text.remove_prefix(1);
        return cell;
    }

    const CodePoint first = FirstCodePoint(text);
    const auto [length, width] = first.value < 0 ? std::pair{first.length, 1} : MeasureCluster(text, first);
    std::string_view shown = first.value < 0 ? "\uFFFD" : text.substr(0, length);
    text.remove_prefix(length);

    if (std::size_t end = CellBytes(); shown.size() > end) {
        while ((static_cast<unsigned char>(shown[end]) & 0xC0) == 0x80) --end;
        shown = shown.substr(0, end);
    }
    // A joiner at the end would take in the next cell.
    for (constexpr std::string_view joiner = "\u200D"; shown.size() > joiner.size() && shown.ends_with(joiner);)
        shown.remove_suffix(joiner.size());

    std::ranges::copy(shown, cell.bytes.begin());
    cell.length = static_cast<std::uint8_t>(shown.size());
    cell.width = static_cast<std::uint8_t>(width);
    return cell;
}

int TextWidth(std::string_view text) {
    int width = 0;
    while (!text.empty() && width < std::numeric_limits<int>::max() - 1) width += detail::TakeCharacter(text).width;
    return width;
}

std::string_view detail::TakeLine(std::string_view& text, int width) {
    const std::string_view whole = text;
    const auto taken = [&] { return whole.size() - text.size(); };
    const auto takeBreak = [&] {
        const std::size_t length = text.starts_with("\r\n") ? 2 : text.starts_with('\n') ? 1 : 0;
        text.remove_prefix(length);
        return length > 0;
    };

    std::size_t wordEnd = 0;
    for (std::int64_t used = 0; !text.empty();) {
        const std::size_t end = taken();
        if (takeBreak()) return whole.substr(0, end);
        if (text[0] == ' ' && end > 0 && whole[end - 1] != ' ') wordEnd = end;
        used += TakeCharacter(text).width;
        if (used <= width || end == 0) continue;

        const std::string_view line = whole.substr(0, wordEnd > 0 ? wordEnd : end);
        text = whole.substr(std::min(whole.find_first_not_of(' ', line.size()), whole.size()));
        takeBreak();
        return line;
    }
    return whole;
}

}  // namespace tactus
