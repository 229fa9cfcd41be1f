#include <cmath>
#include <memory>

#include <utf8proc.h>

#include <tactus/canvas/cell.hpp>
#include <tactus/canvas/code_point_table.hpp>
#include <tactus/core/edition.hpp>

namespace tactus {

bool Rect::Contains(Point point) const {
    return point.x >= x && point.y >= y && std::int64_t{point.x} - x < width && std::int64_t{point.y} - y < height;
}

Rect Rect::Inset(int columns, int rows) const {
    using detail::Saturate;
    return {Saturate(std::int64_t{x} + columns), Saturate(std::int64_t{y} + rows),
            std::max(Saturate(width - std::int64_t{2} * columns), 0),
            std::max(Saturate(height - std::int64_t{2} * rows), 0)};
}

Rect Rect::Centered(int otherWidth, int otherHeight) const {
    return {detail::Saturate(x + (std::int64_t{width} - otherWidth) / 2),
            detail::Saturate(y + (std::int64_t{height} - otherHeight) / 2), otherWidth, otherHeight};
}

Rect detail::Intersection(Rect first, Rect second) {
    const int x = std::max(first.x, second.x);
    const int y = std::max(first.y, second.y);
    const std::int64_t right = std::min(std::int64_t{first.x} + first.width, std::int64_t{second.x} + second.width);
    const std::int64_t bottom = std::min(std::int64_t{first.y} + first.height, std::int64_t{second.y} + second.height);
    if (right <= x || bottom <= y) return {};
    return {x, y, Saturate(right - x), Saturate(bottom - y)};
}

Color Mix(Color from, Color to, double amount) {
    amount = amount > 0 ? std::min(amount, 1.0) : 0;
    if (from.isDefault || to.isDefault) return amount < 0.5 ? from : to;
    const auto mix = [&](int low, int high) {
        return static_cast<std::uint8_t>(std::round(low + (high - low) * amount));
    };
    return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

}  // namespace tactus

static_assert(UTF8PROC_VERSION_MAJOR > 2 || UTF8PROC_VERSION_MINOR >= 8, "tactus needs utf8proc 2.8 or later");

namespace tactus::detail {
namespace {

/// Unicode promises that no later version composes an assigned character in another way. The one vowel here was taken
/// for a final consonant by older versions of utf8proc.
bool ComposesAlikeInEveryVersion(char32_t code) {
    return TraitsOf(code).kind != BreakClass::Unassigned && code != 0x11A7;
}

void AppendComposed(std::string& text, std::string_view part) {
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed{
        utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(std::string{part}.c_str())), &std::free};
    text += composed ? reinterpret_cast<const char*>(composed.get()) : part;
}

}  // namespace

CodePointTraits TraitsOf(char32_t code) {
    constexpr char32_t firstSyllable = 0xAC00, finals = 28;
    const std::uint32_t run = *std::prev(std::ranges::upper_bound(codePointRuns, code << 8U | 0xFFU));
    const auto kind = static_cast<BreakClass>(run >> 4U & 0xFU);
    const bool hasFinal = kind == BreakClass::LV && (code - firstSyllable) % finals != 0;
    return {hasFinal ? BreakClass::LVT : kind, static_cast<int>(run & 0xFU)};
}

bool Cluster::Takes(BreakClass next) const {
    using enum BreakClass;
    if (last == Control || next == Control) return false;
    if (next == Extend || next == Joiner || next == SpacingMark) return true;
    switch (last) {
        case Prepend: return true;
        case L: return next == L || next == V || next == LV || next == LVT;
        case V:
        case LV: return next == V || next == T;
        case T:
        case LVT: return next == T;
        case Joiner: return next == Pictograph && followsPictograph;
        case Regional: return next == Regional && !endsWithFlag;
        default: return false;
    }
}

bool Cluster::Add(BreakClass next) {
    using enum BreakClass;
    if (!Takes(next)) return false;
    followsPictograph =
        next == Pictograph || (followsPictograph && last != Joiner && (next == Extend || next == Joiner));
    endsWithFlag = last == Regional && next == Regional;
    last = next;
    return true;
}

std::string Composed(std::string_view text) {
    std::string composed;
    std::size_t start = 0;
    for (std::size_t place = 0; place < text.size();) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[place]),
                                                         static_cast<utf8proc_ssize_t>(text.size() - place), &code);
        if (length < 0) return std::string{text};
        const std::size_t end = place + static_cast<std::size_t>(length);
        if (!ComposesAlikeInEveryVersion(static_cast<char32_t>(code))) {
            AppendComposed(composed, text.substr(start, place - start));
            composed += text.substr(place, end - place);
            start = end;
        }
        place = end;
    }
    AppendComposed(composed, text.substr(start));
    return composed;
}

}  // namespace tactus::detail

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
