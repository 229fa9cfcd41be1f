#include <algorithm>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include <tactus/canvas/code_point_table.hpp>
#include <tactus/canvas/unicode.hpp>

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
