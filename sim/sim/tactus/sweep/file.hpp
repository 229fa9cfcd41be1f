#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tactus/core/error.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

// The CSV file of a sweep. The last cell of each row names the sweep and has a checksum, so a file needs nothing
// beside it to be resumed or merged.

struct SweepIdentity {
    std::uint64_t runs = 0;
    /// A digest of everything that decides what the rows hold.
    std::uint32_t digest = 0;

    bool operator==(const SweepIdentity&) const = default;
};

struct SweepRow {
    std::uint64_t run = 0;
    SweepIdentity sweep;
    /// As a CSV reader gives them, without the check. The last is the error.
    std::vector<std::string> cells;
    /// As it is written, with its line ending.
    std::string line;

    [[nodiscard]] bool HasFailed() const { return !cells.back().empty(); }
};

/// The columns are run, seed, the parameters, scene, time_s, hash, the fields, error and check.
class SweepLayout {
public:
    /// A name that is taken gets "param." or "state." in front.
    SweepLayout(const std::vector<std::string>& parameters, const std::vector<std::string>& fields);
    /// From the cells of a header, without the check.
    explicit SweepLayout(std::vector<std::string> header);

    [[nodiscard]] const std::vector<std::string>& Names() const { return names; }
    [[nodiscard]] std::size_t FirstField() const;
    [[nodiscard]] const std::string& HeaderLine() const { return headerLine; }
    [[nodiscard]] SweepRow MakeRow(std::uint64_t run, SweepIdentity sweep, std::vector<std::string> cells) const;

private:
    std::vector<std::string> names;
    std::string headerLine;
    std::uint64_t headerDigest;
};

/// Text as a cell: on one line, and not such that a spreadsheet would run it as a formula.
std::string SweepText(std::string_view text);

/// Reads a row at a time. It takes other separators, quoting and line endings, but no row whose values have changed.
class SweepReader {
public:
    /// Throws InputError if there is no header. The stream must outlive the reader.
    SweepReader(std::istream& stream, std::string name);

    [[nodiscard]] const SweepLayout& Layout() const { return *layout; }
    /// Throws InputError, with the line. A last line that was only partly written counts as the end.
    std::optional<SweepRow> Next();

    [[nodiscard]] const std::string& Source() const { return source; }
    /// An error about the last row returned.
    [[nodiscard]] InputError Fault(const std::string& cause) const { return {source, lineNumber, cause}; }
    /// Where the header or the last row given out ends, with its line ending.
    [[nodiscard]] std::uint64_t WholeBytes() const { return wholeBytes; }
    /// Up to there the file is byte for byte as a sweep writes it.
    [[nodiscard]] bool IsAsWritten() const { return asWritten; }

private:
    bool ReadLine();
    bool ReadHeader();
    [[nodiscard]] SweepRow ReadRow() const;
    void Accept(const std::string& written);

    std::istream& stream;
    std::string source;
    std::optional<SweepLayout> layout;
    std::string separator;
    std::string line;
    std::size_t lineNumber = 0;
    bool lineEnded = false;
    std::uint64_t offset = 0;
    std::uint64_t wholeBytes = 0;
    bool asWritten = true;
};

/// Gives `take` the rows of the shards in order of run, holding one row of each. Throws InputError, naming the files,
/// unless they have every run of one sweep exactly once.
void MergeShards(std::vector<SweepReader>& shards, const std::function<void(const SweepRow&)>& take);

/// What one column holds, in fixed memory: a count of each value while there are few, and else of each bin.
class ColumnSummary {
public:
    static constexpr std::size_t mostBars = 16;

    explicit ColumnSummary(std::string name) : name(std::move(name)) {}

    void Add(const std::string& cell);
    [[nodiscard]] bool IsEmpty() const { return count == 0; }
    [[nodiscard]] std::string ToText(bool withBars) const;
    [[nodiscard]] Value ToValue() const;

    std::string name;

private:
    void AddNumber(double number);
    [[nodiscard]] double BinOf(double number) const;
    [[nodiscard]] double Deviation() const;
    [[nodiscard]] std::vector<std::pair<std::string, std::uint64_t>> Bars() const;

    std::uint64_t count = 0;
    /// Counting stops once there are more than mostBars distinct values.
    std::map<std::string, std::uint64_t> tally;

    /// How many cells are finite numbers.
    std::uint64_t numbers = 0;
    double least = 0, most = 0, mean = 0, squares = 0;
    /// Bins are 2^exponent wide, so that two merge exactly when the range grows.
    int exponent = 0;
    std::map<double, std::uint64_t> bins;
};

/// The fields of the runs that did not fail, and the first errors.
class SweepSummary {
public:
    explicit SweepSummary(const SweepLayout& layout);

    void Add(const SweepRow& row);

    [[nodiscard]] std::uint64_t Rows() const { return rows; }
    [[nodiscard]] std::uint64_t Failures() const { return failures; }
    /// The fields for which no successful run had a value.
    [[nodiscard]] std::vector<std::string> EmptyFields() const;
    [[nodiscard]] std::string ToText() const;
    void AddTo(Value& result) const;

private:
    std::size_t firstField;
    std::vector<ColumnSummary> columns;
    std::uint64_t rows = 0;
    std::uint64_t failures = 0;
    /// Runs that did not fail, and ended with NaN or an infinity in a field.
    std::uint64_t notFinite = 0;
    std::vector<SweepRow> firstFailures;
};

}  // namespace tactus::detail
