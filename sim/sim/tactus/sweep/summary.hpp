#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <tactus/state/value.hpp>
#include <tactus/sweep/file.hpp>

namespace tactus::detail {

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
    /// It stops once it has more than mostBars values.
    std::map<std::string, std::uint64_t> tally;

    /// Of the cells that are finite numbers.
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
    /// Those that no good run had.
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
