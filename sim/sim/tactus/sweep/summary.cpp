#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/math/sort.hpp>
#include <tactus/replay/tracer.hpp>
#include <tactus/sweep/summary.hpp>

namespace tactus::detail {

void ColumnSummary::Add(const std::string& cell) {
    if (cell.empty()) return;
    ++count;
    if (tally.size() <= mostBars) ++tally[cell];
    if (const std::optional<double> number = ParseReal(cell)) AddNumber(*number);
}

// A tiny negative number divided by a wide bin must not round to 0.
double ColumnSummary::BinOf(double number) const {
    const double bin = std::floor(std::ldexp(number, -exponent));
    return number < 0 ? std::min(bin, -1.0) : bin + 0.0;
}

void ColumnSummary::AddNumber(double number) {
    if (numbers == 0) least = most = number;
    // Welford's method.
    const double change = number - mean;
    mean += change / static_cast<double>(numbers + 1);
    squares += change * (number - mean);

    if (bins.empty() && number != least) {
        // Narrower than the range needs; the loop below widens it.
        exponent = std::min(std::ilogb(number - least), std::numeric_limits<double>::max_exponent) - 8;
        bins[BinOf(least)] = numbers;
    }
    ++numbers;
    least = std::min(least, number);
    most = std::max(most, number);
    if (bins.empty()) return;
    for (; !(BinOf(most) - BinOf(least) < static_cast<double>(mostBars)); ++exponent) {
        for (const auto& [bin, size] : std::exchange(bins, {})) bins[std::floor(bin / 2)] += size;
    }
    ++bins[BinOf(number)];
}

double ColumnSummary::Deviation() const {
    return numbers > 1 ? std::sqrt(squares / static_cast<double>(numbers - 1)) : 0;
}

std::vector<std::pair<std::string, std::uint64_t>> ColumnSummary::Bars() const {
    std::vector<std::pair<std::string, std::uint64_t>> bars;
    if (tally.size() <= mostBars) {
        bars.assign(tally.begin(), tally.end());
        StableSort(bars,
                   [](const auto& left, const auto& right) { return ParseReal(left.first) < ParseReal(right.first); });
        return bars;
    }
    if (bins.empty()) return bars;
    const double first = BinOf(least);
    const auto last = static_cast<int>(BinOf(most) - first);
    // Enough digits to tell one edge from the next.
    const int digits = std::min(17, 3 + static_cast<int>(fmt::format("{:.0f}", std::abs(first) + mostBars).size()));
    for (int step = 0; step <= last; ++step) {
        const double bin = first + step;
        const auto found = bins.find(bin);
        bars.emplace_back(
            fmt::format("{:.{}g} to {:.{}g}", std::ldexp(bin, exponent), digits, std::ldexp(bin + 1, exponent), digits),
            found == bins.end() ? 0 : found->second);
    }
    if (count > numbers) bars.emplace_back("other", count - numbers);
    return bars;
}

std::string ColumnSummary::ToText(bool withBars) const {
    constexpr std::uint64_t longestBar = 40;
    constexpr std::size_t longestLabel = 60;
    const auto label = [](const std::string& text) {
        return text.size() > longestLabel ? Excerpt(text) : Printable(text);
    };
    std::string text = Printable(name) + ": ";
    if (tally.size() == 1) return text + fmt::format("{} in {} of the runs\n", label(tally.begin()->first), count);
    text += fmt::format("{} values", numbers > 0 ? numbers : count);
    if (numbers > 0) {
        text += fmt::format(", min {:.6g}, mean {:.6g}, max {:.6g}, sd {:.6g}", least, mean, most, Deviation());
        if (count > numbers) text += fmt::format("; {} more are not finite numbers", count - numbers);
    }
    text += '\n';
    if (!withBars) return text;

    const auto bars = Bars();
    std::uint64_t tallest = 1;
    std::size_t width = 0;
    for (const auto& [what, size] : bars) {
        tallest = std::max(tallest, size);
        width = std::max(width, label(what).size());
    }
    for (const auto& [what, size] : bars) {
        text += fmt::format("  {:>{}} {:>{}} |{}\n", label(what), width, size, std::to_string(tallest).size(),
                            std::string((size * longestBar + tallest - 1) / tallest, '#'));
    }
    return text;
}

Value ColumnSummary::ToValue() const {
    Value value = Value::Object();
    value.Add("count", numbers > 0 ? numbers : count);
    if (numbers > 0 && count > numbers) value.Add("left_out", count - numbers);
    if (numbers > 0) value.Add("min", least).Add("mean", mean).Add("max", most).Add("sd", Deviation());
    Value histogram = Value::List();
    for (const auto& [what, size] : Bars()) histogram.Append(Value::Object().Add("label", what).Add("count", size));
    return value.Add("histogram", std::move(histogram));
}

SweepSummary::SweepSummary(const SweepLayout& layout) : firstField(layout.FirstField()) {
    const std::vector<std::string>& names = layout.Names();
    for (std::size_t column = firstField; column + 1 < names.size(); ++column) columns.emplace_back(names[column]);
}

void SweepSummary::Add(const SweepRow& row) {
    constexpr std::size_t mostShown = 5;
    ++rows;
    if (row.HasFailed()) {
        if (failures++ < mostShown) firstFailures.push_back(row);
        return;
    }
    if (std::ranges::any_of(std::span{row.cells}.subspan(firstField, columns.size()), HasNonFinite)) ++notFinite;
    for (std::size_t column = 0; column < columns.size(); ++column) columns[column].Add(row.cells[firstField + column]);
}

std::vector<std::string> SweepSummary::EmptyFields() const {
    std::vector<std::string> names;
    for (const ColumnSummary& column : columns) {
        if (column.IsEmpty() && rows > failures) names.push_back(column.name);
    }
    return names;
}

std::string SweepSummary::ToText() const {
    constexpr std::size_t mostHistograms = 4;
    std::string text = fmt::format("{} run{}, {} failed", rows, rows == 1 ? "" : "s", failures);
    text += notFinite > 0 ? fmt::format(", {} ended with a field that is not finite\n", notFinite) : "\n";
    for (const SweepRow& row : firstFailures) {
        text += fmt::format("  run {}, seed {}: {}\n", row.run, Printable(row.cells[1]), Printable(row.cells.back()));
    }
    std::size_t shown = 0;
    for (const ColumnSummary& column : columns) {
        if (column.IsEmpty()) continue;
        const std::string lines = column.ToText(shown < mostHistograms);
        if (std::ranges::count(lines, '\n') > 1) ++shown;
        text += lines;
    }
    return text;
}

void SweepSummary::AddTo(Value& result) const {
    Value fields = Value::Object();
    for (const ColumnSummary& column : columns) fields.Add(column.name, column.ToValue());
    result.Add("runs", rows).Add("failed", failures).Add("not_finite", notFinite).Add("fields", std::move(fields));
}

}  // namespace tactus::detail
