#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/core/error.hpp>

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

// Fields of text files, as editors and spreadsheets save them.

struct Field {
    std::string text;
    bool quoted = false;
};

struct FieldSyntax {
    std::string_view separators;
    /// A backslash in quotes keeps the next character, and is itself left in the text.
    bool backslashes = false;
    /// Empty fields are left out, so a run of separators counts as one.
    bool skipEmpty = false;
    /// A field that begins with # ends the line.
    bool comments = false;
};

/// Splits at the separators. A field may be in double quotes, with "" for a quote. Throws InputError, without a place.
std::vector<Field> SplitFields(std::string_view line, const FieldSyntax& syntax);

/// Throws InputError if the text begins with what a spreadsheet writes for a formula that failed, such as #DIV/0!.
void RefuseSpreadsheetError(std::string_view text);

/// Decides what a comma or a point in a number means, from all the numbers of a file.
class DecimalMarks {
public:
    /// Files with semicolons between fields come from places where the comma is the decimal mark.
    void NoteSemicolons() { commaSeen = true; }
    void Note(std::string_view number);
    /// The number with a decimal point. Throws InputError if its mark may as well group thousands.
    [[nodiscard]] std::string WithPoint(std::string_view number) const;

private:
    bool commaSeen = false;
    bool pointSeen = false;
    /// One that cannot group thousands.
    bool plainPointSeen = false;
};

}  // namespace detail

/// Rows and columns read from text as people save it: with commas, semicolons, tabs or spaces between fields, any line
/// ending, blank rows, # comments and decimal commas. A header row may give the columns in any order and letter case,
/// among others; without one they stand in the order asked for. Faults are InputErrors with the source and the line.
class Table {
public:
    /// `source` names the text in messages.
    Table(std::string_view text, std::string source, std::vector<std::string> columns);

    [[nodiscard]] std::size_t Rows() const { return rows.size(); }
    [[nodiscard]] const std::string& Text(std::size_t row, std::string_view column) const;
    /// Always finite.
    [[nodiscard]] double Number(std::size_t row, std::string_view column) const;

    /// For the caller to throw when a row breaks a rule of its own.
    [[nodiscard]] InputError Fault(std::size_t row, const std::string& cause) const;
    /// About text above the header, which is skipped.
    [[nodiscard]] const std::vector<std::string>& Warnings() const { return warnings; }

private:
    struct Row {
        std::size_t line = 0;
        std::vector<std::string> cells;
    };

    std::string source;
    std::vector<std::string> columns;
    std::vector<Row> rows;
    std::vector<std::string> warnings;
    detail::DecimalMarks marks;
};

}  // namespace tactus
