#include <algorithm>
#include <cmath>
#include <locale>
#include <numeric>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {
namespace {

/// The length of the first character, or a negative number if it is not UTF-8.
utf8proc_ssize_t DecodeFirst(std::string_view text, utf8proc_int32_t& codePoint) {
    return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                            static_cast<utf8proc_ssize_t>(text.size()), &codePoint);
}

/// Controls, and the marks that reorder the text around them.
bool ActsOnTerminal(utf8proc_int32_t codePoint) {
    return utf8proc_category(codePoint) == UTF8PROC_CATEGORY_CC || (codePoint >= 0x2028 && codePoint <= 0x202E) ||
           (codePoint >= 0x2066 && codePoint <= 0x2069);
}

constexpr std::string_view escapedBytes = "\n\r\t\"\\";
constexpr std::string_view escapeLetters = "nrt\"\\";

std::string Escape(std::string_view text, std::string_view alsoEscaped) {
    std::string result;
    while (!text.empty()) {
        utf8proc_int32_t codePoint = 0;
        const utf8proc_ssize_t length = DecodeFirst(text, codePoint);
        const std::string_view character = text.substr(0, length < 0 ? 1 : static_cast<std::size_t>(length));
        text.remove_prefix(character.size());
        if (length > 0 && !ActsOnTerminal(codePoint) && alsoEscaped.find(character) == std::string_view::npos) {
            result += character;
        } else if (const std::size_t known = escapedBytes.find(character); known != std::string_view::npos) {
            result += {'\\', escapeLetters[known]};
        } else {
            for (const char byte : character) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    }
    return result;
}

std::size_t EditDistance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : left) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == right[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string Lower(std::string_view text) {
    std::string result{text};
    std::use_facet<std::ctype<char>>(std::locale::classic()).tolower(result.data(), result.data() + result.size());
    return result;
}

std::string_view Trim(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view blank : {" ", "\t", "\u00a0"}) {
            if (text.starts_with(blank)) text.remove_prefix(blank.size());
            if (text.ends_with(blank)) text.remove_suffix(blank.size());
        }
    }
    return text;
}

std::string Join(const std::vector<std::string>& words, std::string_view separator) {
    return fmt::format("{}", fmt::join(words, separator));
}

bool IsUtf8(std::string_view text) {
    while (!text.empty()) {
        utf8proc_int32_t codePoint = 0;
        const utf8proc_ssize_t length = DecodeFirst(text, codePoint);
        if (length < 0) return false;
        text.remove_prefix(static_cast<std::size_t>(length));
    }
    return true;
}

std::string Printable(std::string_view text) { return Escape(text, ""); }

std::string Quote(std::string_view text) { return '"' + Escape(text, "\"\\") + '"'; }

std::string Excerpt(std::string_view text) {
    std::size_t length = 60;
    if (text.size() <= length) return Quote(text);
    while (length > 0 && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) --length;
    return Quote(text.substr(0, length)) + "...";
}

std::string Unescape(std::string_view text) {
    std::string result;
    for (std::size_t slash = text.find('\\'); slash != std::string_view::npos; slash = text.find('\\')) {
        result += text.substr(0, slash);
        text.remove_prefix(slash + 1);
        const std::size_t known = text.empty() ? std::string_view::npos : escapeLetters.find(text[0]);
        const bool isHex = text.size() >= 3 && text[0] == 'x' && text[1] != '+';
        if (known != std::string_view::npos) {
            result += escapedBytes[known];
            text.remove_prefix(1);
        } else if (const auto byte = isHex ? ParseInteger<std::uint8_t>(text.substr(1, 2), 16) : std::nullopt) {
            result += static_cast<char>(*byte);
            text.remove_prefix(3);
        } else {
            throw InputError(R"(a backslash in quotes must begin \\, \", \n, \r, \t or \xNN)");
        }
    }
    return result += text;
}

std::string UnknownName(std::string_view kind, std::string_view name, const std::vector<std::string>& valid) {
    std::string message = fmt::format("unknown {} {}", kind, Excerpt(name));
    if (valid.empty()) return message + "; there are none";
    const std::string typed = Lower(name.substr(0, 64));
    const auto distance = [&](const std::string& candidate) { return EditDistance(typed, Lower(candidate)); };
    const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
    if (distance(nearest) <= std::min<std::size_t>(2, typed.size() / 2)) {
        message += fmt::format(" (did you mean {}?)", Quote(nearest));
    }
    return fmt::format("{}; the {}s are: {}", message, kind, Printable(Join(valid)));
}

std::optional<double> ParseReal(std::string_view text) {
    // A stream, because libc++ 19 has no from_chars for double and strtod follows the locale.
    if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return std::nullopt;
    std::istringstream stream{std::string{text}};
    stream.imbue(std::locale::classic());
    double value = 0;
    if (!(stream >> value) || !stream.eof() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::optional<Fraction> ParseDecimal(std::string_view text) {
    const std::size_t point = std::min(text.find('.'), text.size());
    const std::string_view decimals = text.substr(std::min(point + 1, text.size()));
    const auto digits = ParseInteger<std::uint64_t>(std::string{text.substr(0, point)}.append(decimals));
    if (!digits || decimals.size() > 19 || decimals.starts_with('+')) return std::nullopt;
    Fraction fraction{*digits, 1};
    for (std::size_t place = 0; place < decimals.size(); ++place) fraction.denominator *= 10;
    return fraction;
}

}  // namespace tactus::detail
