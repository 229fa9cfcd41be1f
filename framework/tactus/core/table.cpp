#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include <boost/spirit/home/x3/auxiliary/attr.hpp>
#include <boost/spirit/home/x3/auxiliary/eoi.hpp>
#include <boost/spirit/home/x3/auxiliary/eps.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string.hpp>
#include <fmt/format.h>

#include <tactus/core/edition.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>

namespace tactus {

void detail::ForEachLine(std::string_view text, const std::string& source,
                         const std::function<bool(const TextLine&)>& visit) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    const auto endsLine = [](char letter) { return letter == '\r' || letter == '\n'; };
    for (std::size_t number = 1; !text.empty(); ++number) {
        if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
        const std::string_view line{text.begin(), std::ranges::find_if(text, endsLine)};
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
        if (line.size() > detail::limits::lineBytes) {
            throw InputError(
                source, number,
                fmt::format("the line is longer than {} MiB", detail::limits::lineBytes / detail::limits::mebibyte));
        }
        if (!detail::IsUtf8(line) || line.find('\0') != std::string_view::npos) {
            throw InputError(source, number, "this is not UTF-8 text; save the file as UTF-8");
        }
        if (!line.empty() && !visit({number, line})) return;
    }
}

std::vector<TextLine> SplitLines(std::string_view text, const std::string& source) {
    std::vector<TextLine> lines;
    detail::ForEachLine(text, source, [&](const TextLine& line) {
        if (!detail::Trim(line.text).empty()) lines.push_back(line);
        return true;
    });
    return lines;
}

std::vector<TextLine> SplitRows(std::string_view text, const std::string& source) {
    std::vector<TextLine> rows;
    detail::ForEachLine(text, source, [&](const TextLine& line) {
        if (detail::rules::RowsKeepTheirSpaces()) {
            rows.push_back(line);
        } else if (!detail::Trim(line.text).empty()) {
            rows.push_back({line.number, line.text.substr(0, line.text.find_last_not_of(" \t") + 1)});
        }
        return true;
    });
    return rows;
}

namespace detail {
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

}  // namespace detail

namespace {

using detail::Field;
using detail::FieldSyntax;

constexpr std::array<FieldSyntax, 5> tableSyntaxes{{{.separators = ";"},
                                                    {.separators = "\t"},
                                                    {.separators = ","},
                                                    {.separators = "|"},
                                                    {.separators = " \t", .skipEmpty = true}}};
constexpr std::size_t linesSearchedForHeader = 50;

struct TableLayout {
    FieldSyntax syntax;
    std::size_t width = 0;
    /// Where each wanted column stands in a row.
    std::vector<std::size_t> positions{};
    std::size_t firstRow = 0;
};

bool IsComment(const TextLine& line) { return detail::Trim(line.text).starts_with('#'); }
bool HasOnlySeparators(const TextLine& line) {
    return line.text.find_first_not_of(",;|\t \"") == std::string_view::npos;
}

/// The line's fields in lower case; none if it cannot be split with this syntax.
std::vector<std::string> LowerFields(std::string_view line, const FieldSyntax& syntax) {
    std::vector<std::string> names;
    try {
        for (const Field& field : SplitFields(line, syntax)) names.push_back(detail::Lower(detail::Trim(field.text)));
    } catch (const InputError&) {
        return {};
    }
    return names;
}

/// The table's layout, if this line is its header. The first line that names most of the columns, but not each exactly
/// once, leaves in `nearMiss` the error to give if no better header follows.
std::optional<TableLayout> ReadHeader(const TextLine& line, const std::string& source,
                                      const std::vector<std::string>& columns, std::optional<InputError>& nearMiss) {
    const std::string_view text = IsComment(line) ? line.text.substr(line.text.find('#') + 1) : line.text;
    for (const FieldSyntax& syntax : tableSyntaxes) {
        const std::vector<std::string> names = LowerFields(text, syntax);
        TableLayout layout{.syntax = syntax, .width = names.size()};
        std::string fault;
        for (const std::string& column : columns) {
            const std::string name = detail::Lower(column);
            const auto count = std::ranges::count(names, name);
            if (count != 1)
                fault = fmt::format("the header has {} column \"{}\"", count ? "more than one" : "no", column);
            if (count > 0)
                layout.positions.push_back(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
        }
        if (fault.empty()) return layout;
        if (2 * layout.positions.size() > columns.size() && !IsComment(line) && !nearMiss) {
            nearMiss.emplace(source, line.number, fmt::format("{}; it needs: {}", fault, detail::Join(columns)));
        }
    }
    return std::nullopt;
}

/// True if this syntax splits the line into `width` fields, not counting empty ones at the end.
bool IsRow(const TextLine& line, const FieldSyntax& syntax, std::size_t width) {
    std::vector<std::string> fields = LowerFields(line.text, syntax);
    while (fields.size() > width && fields.back().empty()) fields.pop_back();
    if (fields.size() != width) return false;
    // In "1,<tab>2" the comma is the separator, and the tab only lines the columns up.
    const auto endsWithComma = [](const std::string& field) { return field.ends_with(','); };
    return syntax.separators != "\t" || width == 1 || !std::all_of(fields.begin(), fields.end() - 1, endsWithComma);
}

/// Takes the layout from a header, or else from a header in a comment at the top, or else from the first row.
TableLayout FindLayout(std::span<const TextLine> lines, const std::string& source,
                       const std::vector<std::string>& columns) {
    std::optional<TableLayout> commented;
    // A near miss is thrown only after the search, because it may be a title that names some of the columns.
    std::optional<InputError> nearMiss;
    for (std::size_t index = 0; index < std::min(lines.size(), linesSearchedForHeader); ++index) {
        auto layout = ReadHeader(lines[index], source, columns, nearMiss);
        if (!layout) continue;
        layout->firstRow = index + 1;
        if (!IsComment(lines[index])) return *layout;
        if (std::ranges::all_of(lines.first(index), IsComment)) commented = layout;
    }
    if (nearMiss) throw InputError{*nearMiss};
    const auto first = std::ranges::find_if_not(lines, IsComment);
    if (first == lines.end()) return {.syntax = {}, .firstRow = lines.size()};
    if (commented && IsRow(*first, commented->syntax, commented->width)) return *commented;

    for (const FieldSyntax& syntax : tableSyntaxes) {
        if (!IsRow(*first, syntax, columns.size())) continue;
        TableLayout layout{syntax, columns.size(), std::vector<std::size_t>(columns.size())};
        std::iota(layout.positions.begin(), layout.positions.end(), std::size_t{0});
        return layout;
    }
    throw InputError(
        source, first->number,
        fmt::format("expected a header or a row with {} fields: {}", columns.size(), detail::Join(columns)));
}

std::vector<std::string> ReadCells(const TextLine& line, const TableLayout& layout) {
    std::vector<Field> fields = SplitFields(line.text, layout.syntax);
    while (fields.size() > layout.width && fields.back().text.empty()) fields.pop_back();
    if (fields.size() > layout.width || fields.size() <= std::ranges::max(layout.positions)) {
        const bool splitNumbers = fields.size() > layout.width && layout.syntax.separators == ",";
        throw InputError(fmt::format("expected {} fields and found {}{}", layout.width, fields.size(),
                                     splitNumbers ? "; with decimal commas, put semicolons between fields" : ""));
    }
    std::vector<std::string> cells;
    cells.reserve(layout.positions.size());
    for (const std::size_t position : layout.positions) cells.push_back(std::move(fields[position].text));
    return cells;
}

/// Any separator fits a table of one column, so there only a semicolon that is written counts.
bool UsesSemicolons(const TableLayout& layout, std::span<const TextLine> lines) {
    if (layout.syntax.separators != ";") return false;
    const auto hasOne = [](const TextLine& line) {
        return !IsComment(line) && line.text.find(';') != std::string_view::npos;
    };
    return layout.width > 1 || !detail::rules::OneColumnImpliesNoSeparator() ||
           std::ranges::any_of(lines.subspan(layout.firstRow), hasOne);
}

bool LooksLikeNumber(std::string_view text) {
    return text.find_first_not_of("0123456789+-.,eE") == std::string_view::npos;
}

}  // namespace

Table::Table(std::string_view text, std::string source, std::vector<std::string> columns)
    : source(std::move(source)), columns(std::move(columns)) {
    if (this->columns.empty()) throw Error("a table needs at least one column");
    std::vector<TextLine> lines = SplitLines(text, this->source);
    std::erase_if(lines, HasOnlySeparators);
    const TableLayout layout = FindLayout(lines, this->source, this->columns);
    if (UsesSemicolons(layout, lines)) marks.NoteSemicolons();

    for (std::size_t index = 0; index + 1 < layout.firstRow; ++index) {
        if (IsComment(lines[index])) continue;
        warnings.push_back(fmt::format("{}:{}: skipped {}, which is above the header", this->source,
                                       lines[index].number, detail::Excerpt(lines[index].text)));
    }
    const auto sameName = [](const std::string& cell, const std::string& column) {
        return detail::Lower(cell) == detail::Lower(column);
    };
    for (const TextLine& line : std::span{lines}.subspan(layout.firstRow)) {
        // A row may begin with a name such as "#1"; a comment has a space after its mark, or too few fields.
        if (IsComment(line) && (detail::Trim(line.text).starts_with("# ") ||
                                LowerFields(line.text, layout.syntax).size() != layout.width)) {
            continue;
        }
        try {
            Row row{line.number, ReadCells(line, layout)};
            if (std::ranges::equal(row.cells, this->columns, sameName)) continue;
            for (const std::string& cell : row.cells) {
                if (LooksLikeNumber(cell)) marks.Note(cell);
            }
            rows.push_back(std::move(row));
        } catch (const InputError& error) {
            throw InputError(this->source, line.number, error.what());
        }
    }
}

const std::string& Table::Text(std::size_t row, std::string_view column) const {
    const auto found = std::ranges::find(columns, column);
    if (found == columns.end()) throw Error(detail::UnknownName("column", column, columns));
    return rows.at(row).cells[static_cast<std::size_t>(found - columns.begin())];
}

double Table::Number(std::size_t row, std::string_view column) const {
    constexpr std::string_view minusSign = "\u2212";
    std::string cell{detail::Trim(Text(row, column))};
    if (cell.starts_with(minusSign)) cell.replace(0, minusSign.size(), "-");
    try {
        if (const auto number = detail::ParseReal(LooksLikeNumber(cell) ? marks.WithPoint(cell) : cell)) return *number;
    } catch (const InputError& error) {
        throw Fault(row, fmt::format("{}: {}", column, error.what()));
    }
    throw Fault(row, cell.empty() ? fmt::format("{} is empty, and needs a number", column)
                                  : fmt::format("{}: {} is not a finite number", column, detail::Excerpt(cell)));
}

InputError Table::Fault(std::size_t row, const std::string& cause) const { return {source, rows.at(row).line, cause}; }

}  // namespace tactus
