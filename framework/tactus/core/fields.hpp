#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/core/lines.hpp>

// Fields of text files, as editors and spreadsheets save them.
namespace tactus::detail {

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

}  // namespace tactus::detail
