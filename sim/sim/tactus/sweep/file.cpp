#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/math/sort.hpp>
#include <tactus/replay/tracer.hpp>
#include <tactus/sweep/file.hpp>

namespace tactus::detail {
namespace {

/// Each cell, and a comma after it.
std::string JoinSweepCells(const std::vector<std::string>& cells) {
    std::string line;
    for (const std::string& cell : cells) {
        if (cell.find_first_of(",;\"") == std::string::npos && Trim(cell).size() == cell.size()) {
            line += cell;
        } else {
            line += '"' + boost::algorithm::replace_all_copy(cell, "\"", "\"\"") + '"';
        }
        line += ',';
    }
    return line;
}

/// Without the empty cells that a spreadsheet may add at the end.
std::vector<std::string> SplitSweepCells(std::string_view line, std::string_view separator) {
    std::vector<std::string> cells;
    for (Field& field : SplitFields(line, {.separators = separator})) cells.push_back(std::move(field.text));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

std::vector<std::string> NameSweepColumns(const std::vector<std::string>& parameters,
                                          const std::vector<std::string>& fields) {
    const std::vector<std::string> own{"run", "seed", "scene", "time_s", "hash", "error", "check"};
    std::vector<std::string> names{"run", "seed"};
    const auto add = [&](const std::vector<std::string>& wanted, const char* prefix) {
        for (const std::string& given : wanted) {
            std::string name = SweepText(given);
            while (std::ranges::count(own, name) + std::ranges::count(names, name) > 0) name.insert(0, prefix);
            names.push_back(std::move(name));
        }
    };
    add(parameters, "param.");
    names.insert(names.end(), {"scene", "time_s", "hash"});
    add(fields, "state.");
    names.emplace_back("error");
    return names;
}

}  // namespace

std::string SweepText(std::string_view text) {
    std::string cell = Printable(text);
    if (Trim(cell).find_first_of("=+-@") == 0) cell.insert(0, 1, '\'');
    return cell;
}

SweepLayout::SweepLayout(const std::vector<std::string>& parameters, const std::vector<std::string>& fields)
    : SweepLayout(NameSweepColumns(parameters, fields)) {}

SweepLayout::SweepLayout(std::vector<std::string> header)
    : names(std::move(header)), headerLine(JoinSweepCells(names) + "check\n"), headerDigest(Digest(headerLine)) {}

std::size_t SweepLayout::FirstField() const {
    return static_cast<std::size_t>(std::ranges::find(names, "hash") - names.begin()) + 1;
}

SweepRow SweepLayout::MakeRow(std::uint64_t run, SweepIdentity sweep, std::vector<std::string> cells) const {
    std::string line = JoinSweepCells(cells) + fmt::format("n{}-{:08x}-", sweep.runs, sweep.digest);
    line += fmt::format("{:08x}\n", static_cast<std::uint32_t>(Digest(line, headerDigest)));
    return {run, sweep, std::move(cells), std::move(line)};
}

SweepReader::SweepReader(std::istream& stream, std::string name) : stream(stream), source(std::move(name)) {
    constexpr std::size_t linesSearched = 50;
    while (lineNumber < linesSearched && ReadLine()) {
        if (ReadHeader()) return;
    }
    throw InputError(fmt::format("{} is not the file of a sweep: it has no UTF-8 header that goes from run to check",
                                 Quote(source)));
}

bool SweepReader::ReadLine() {
    using Traits = std::istream::traits_type;
    line.clear();
    ++lineNumber;
    lineEnded = false;
    std::streambuf& bytes = *stream.rdbuf();
    while (!lineEnded) {
        const Traits::int_type next = bytes.sbumpc();
        if (next == Traits::eof()) return !line.empty();
        ++offset;
        // The LF of a CRLF ends the line.
        if (next == '\r' && bytes.sgetc() == '\n') continue;
        lineEnded = next == '\n' || next == '\r';
        if (!lineEnded) line += Traits::to_char_type(next);
        if (line.size() > limits::lineBytes) {
            throw Fault(fmt::format("the line is longer than {} MiB", limits::lineBytes / limits::mebibyte));
        }
    }
    return true;
}

bool SweepReader::ReadHeader() {
    const std::size_t seed = line.find("seed");
    const std::size_t mark = line.find_last_of(",;\t|", seed);
    if (seed == std::string::npos || mark == std::string::npos) return false;
    separator = line.substr(mark, 1);
    std::vector<std::string> names;
    try {
        names = SplitSweepCells(SplitLines(line, source).front().text, separator);
    } catch (const InputError&) {
        return false;
    }
    if (names.size() < 3 || names.front() != "run" || names.back() != "check") return false;
    names.pop_back();
    layout.emplace(std::move(names));
    Accept(layout->HeaderLine());
    return true;
}

SweepRow SweepReader::ReadRow() const {
    std::vector<std::string> cells = SplitSweepCells(line, separator);
    if (cells.size() != layout->Names().size() + 1) {
        throw InputError(fmt::format("expected {} cells and found {}", layout->Names().size() + 1, cells.size()));
    }
    const std::string check = std::move(cells.back());
    cells.pop_back();
    const std::size_t dash = check.find('-');
    const std::uint64_t run = ParseInteger<std::uint64_t>(cells.front()).value_or(0);
    const SweepIdentity sweep{ParseInteger<std::uint64_t>(check.substr(1, dash - 1)).value_or(0),
                              ParseInteger<std::uint32_t>(check.substr(dash + 1, 8), 16).value_or(0)};
    SweepRow row = layout->MakeRow(run, sweep, std::move(cells));
    if (run == 0 || run > sweep.runs || !row.line.ends_with(',' + check + '\n')) {
        throw InputError(
            "this row or the header has changed since the sweep wrote it; a spreadsheet may have "
            "rounded or reformatted its values");
    }
    return row;
}

std::optional<SweepRow> SweepReader::Next() {
    while (ReadLine()) {
        if (line.find_first_not_of(",;|\t \"") == std::string::npos) continue;
        try {
            SweepRow row = ReadRow();
            Accept(row.line);
            return row;
        } catch (const InputError& error) {
            if (lineEnded) throw Fault(error.what());
        }
    }
    return std::nullopt;
}

void SweepReader::Accept(const std::string& written) {
    asWritten = asWritten && lineEnded && offset - wholeBytes == written.size() && written.starts_with(line);
    wholeBytes = offset;
}

namespace {

class ShardMerger {
public:
    explicit ShardMerger(std::vector<SweepReader>& shards) : shards(shards), lastRuns(shards.size()) {}

    void Run(const std::function<void(const SweepRow&)>& take) {
        for (std::size_t shard = 0; shard < shards.size(); ++shard) {
            if (shards[shard].Layout().Names() != shards.front().Layout().Names()) {
                throw InputError(fmt::format("{} has other columns than {}, so it is not of the same sweep",
                                             NameOf(shard), NameOf(0)));
            }
            ReadFrom(shard);
        }
        if (!sweep) throw InputError("these files have no rows");
        for (std::uint64_t run = 1; run <= sweep->runs; ++run) {
            const auto next = heads.extract(run);
            if (next.empty()) RefuseMissing(run);
            take(next.mapped().row);
            ReadFrom(next.mapped().shard);
        }
    }

private:
    struct Head {
        std::size_t shard;
        SweepRow row;
    };

    [[nodiscard]] std::string NameOf(std::size_t shard) const { return Quote(shards[shard].Source()); }

    void ReadFrom(std::size_t shard) {
        std::optional<SweepRow> row = shards[shard].Next();
        if (!row) return;
        if (!sweep) {
            sweep = row->sweep;
            firstShard = shard;
        }
        if (row->sweep != *sweep) {
            throw shards[shard].Fault(
                fmt::format("this row is of another sweep than {}: the game, its version, the "
                            "seeds, a parameter or another option differs",
                            NameOf(firstShard)));
        }
        const std::uint64_t run = row->run;
        const std::uint64_t before = std::exchange(lastRuns[shard], run);
        if (run <= before) throw shards[shard].Fault(fmt::format("run {} comes after run {}", run, before));
        if (before != 0 && stride == 0) stride = run - before;
        if (const auto [other, isNew] = heads.try_emplace(run, Head{shard, std::move(*row)}); !isNew) {
            throw InputError(fmt::format("run {} is in both {} and {}; give each shard of one split once", run,
                                         NameOf(other->second.shard), NameOf(shard)));
        }
    }

    [[noreturn]] void RefuseMissing(std::uint64_t run) const {
        const std::string missing = fmt::format("run {} of {} is missing", run, sweep->runs);
        if (stride == 0) throw InputError(missing + ": its shard is not among these files, or is not finished");
        const std::string shard = fmt::format("shard {}/{}", (run - 1) % stride + 1, stride);
        for (std::size_t index = 0; index < shards.size(); ++index) {
            if (lastRuns[index] == 0 || lastRuns[index] % stride != run % stride) continue;
            throw InputError(fmt::format("{}: {} in {} {}", missing, shard, NameOf(index),
                                         lastRuns[index] < run ? "is not finished; run it again to carry on"
                                                               : "has lost rows or been reordered"));
        }
        throw InputError(fmt::format("{}: none of these files has rows of {}", missing, shard));
    }

    std::vector<SweepReader>& shards;
    /// The next row of each shard, by its run.
    std::map<std::uint64_t, Head> heads;
    std::vector<std::uint64_t> lastRuns;
    std::optional<SweepIdentity> sweep;
    std::size_t firstShard = 0;
    /// The number of shards, as the gap between two rows of one shows it.
    std::uint64_t stride = 0;
};

}  // namespace

void MergeShards(std::vector<SweepReader>& shards, const std::function<void(const SweepRow&)>& take) {
    ShardMerger{shards}.Run(take);
}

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
