#include <algorithm>
#include <array>

#include <boost/spirit/home/x3/auxiliary/attr.hpp>
#include <boost/spirit/home/x3/auxiliary/eoi.hpp>
#include <boost/spirit/home/x3/auxiliary/eps.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string.hpp>
#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/fields.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {
namespace {

namespace x3 = boost::spirit::x3;

/// Reads one field, and leaves `at` on the separator after it or at the end.
Field ReadField(const char*& at, const char* end, const FieldSyntax& syntax) {
    using x3::char_;
    Field field;
    const auto keep = [&](auto& context) { field.text += x3::_attr(context); };
    const auto separator = char_(std::string{syntax.separators});
    const auto padding = *(char_(" \t") - separator);

    field.quoted = x3::parse(at, end, padding >> '"');
    if (!field.quoted) {
        x3::parse(at, end, *(~separator)[keep]);
        field.text = Trim(field.text);
        return field;
    }
    const auto escaped = x3::eps(syntax.backslashes) >> char_('\\')[keep] >> char_[keep];
    const auto doubled = &x3::lit("\"\"") >> '"' >> char_('"')[keep];
    if (!x3::parse(at, end, *(escaped | doubled | (~char_('"'))[keep]) >> '"')) {
        throw InputError("a quote is opened and not closed");
    }
    if (!x3::parse(at, end, padding >> (&separator | x3::eoi))) {
        throw InputError("text follows a closing quote; write \"\" for a quote inside quotes");
    }
    return field;
}

/// As in 1,250, which is 1250 to some people and 1.25 to others.
bool MayGroupThousands(std::string_view number, std::size_t mark) {
    const std::size_t first = number.find_first_not_of("+-");
    const std::size_t last = std::min(number.find_first_not_of("0123456789", mark + 1), number.size());
    const bool exponent = last < number.size() && (number[last] == 'e' || number[last] == 'E');
    return mark > first && mark - first <= 3 && number[first] != '0' && last - mark == 4 && !exponent;
}

}  // namespace

std::vector<Field> SplitFields(std::string_view line, const FieldSyntax& syntax) {
    std::vector<Field> fields;
    const char* const end = line.data() + line.size();
    for (const char* at = line.data();; ++at) {
        Field field = ReadField(at, end, syntax);
        if (syntax.comments && !field.quoted && field.text.starts_with('#')) {
            RefuseSpreadsheetError(field.text);
            break;
        }
        if (!syntax.skipEmpty || field.quoted || !field.text.empty()) fields.push_back(std::move(field));
        if (fields.size() > limits::lineFields) {
            throw InputError(fmt::format("the line has more than {} fields", limits::lineFields));
        }
        if (at == end) break;
    }
    return fields;
}

void RefuseSpreadsheetError(std::string_view text) {
    constexpr std::array english{"#DIV/0!", "#N/A",    "#NAME?",  "#NULL!", "#NUM!",
                                 "#REF!",   "#VALUE!", "#SPILL!", "#CALC!", "#ERROR!"};
    const std::string_view cell = text.substr(0, text.find_first_of(",;\t\" "));
    // Other languages have their own words, such as #WERT! and #NV, so a cell of capitals counts too.
    const bool isCell = cell.size() < text.size() && text[cell.size()] != ' ';
    const bool isInCapitals =
        cell.size() > 2 && std::ranges::none_of(cell, [](char letter) { return letter >= 'a' && letter <= 'z'; });
    const bool endsAsError = cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N/") || cell == "#NV";
    if (cell.starts_with('#') && (std::ranges::count(english, cell) > 0 || (isCell && isInCapitals && endsAsError)))
        throw InputError(fmt::format("{} is a spreadsheet's error; mend the formula of that cell", Excerpt(cell)));
}

void DecimalMarks::Note(std::string_view number) {
    const std::size_t mark = number.find_last_of(",.");
    if (mark == std::string_view::npos) return;
    if (number[mark] == '.') {
        pointSeen = true;
        plainPointSeen = plainPointSeen || !MayGroupThousands(number, mark);
    } else if (!MayGroupThousands(number, mark)) {
        commaSeen = true;
    }
}

std::string DecimalMarks::WithPoint(std::string_view number) const {
    std::string result{number};
    const std::size_t mark = result.find_first_of(",.");
    if (mark == std::string::npos) return result;
    if (result.find_last_of(",.") != mark) {
        throw InputError(fmt::format("{} has thousands separators; write it without them", Excerpt(number)));
    }
    const bool isComma = result[mark] == ',';
    if (MayGroupThousands(number, mark) && (isComma ? pointSeen || !commaSeen : commaSeen && !plainPointSeen)) {
        result[mark] = isComma ? '.' : ',';
        throw InputError(fmt::format("{} is ambiguous; write {} or {}", Excerpt(number), Excerpt(result),
                                     Excerpt(std::string{number}.erase(mark, 1))));
    }
    result[mark] = '.';
    return result;
}

}  // namespace tactus::detail
