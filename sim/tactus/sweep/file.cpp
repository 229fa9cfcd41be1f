#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/fields.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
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

}  // namespace tactus::detail
