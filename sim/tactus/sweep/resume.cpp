#include <filesystem>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/sweep/resume.hpp>

namespace tactus::detail {
namespace {

/// How many bytes of the file are to be kept.
std::uint64_t ReadEarlierRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepSummary& summary) {
    std::ifstream stream = OpenToRead(path);
    SweepReader reader{stream, path};
    if (reader.Layout().Names() != runs.Layout().Names())
        throw reader.Fault("this is another sweep, with other columns");
    std::optional<SweepRow> last;
    std::uint64_t kept = reader.WholeBytes();
    while (std::optional<SweepRow> row = reader.Next()) {
        // A row that lacks only its line ending is run again.
        if (!reader.IsAsWritten() && reader.WholeBytes() == kept + row->line.size() - 1 && stream.peek() == EOF) break;
        if (row->sweep != runs.Identity()) {
            throw reader.Fault(
                "this is another sweep: the game's version, the seeds, a parameter or an option differs");
        }
        if (const std::uint64_t expected = shard.RunAt(summary.Rows()); row->run != expected) {
            throw reader.Fault(fmt::format("this is run {}, where shard {}/{} has run {}", row->run, shard.index,
                                           shard.count, expected));
        }
        if (!reader.IsAsWritten())
            throw reader.Fault("another program has saved this file, so rows cannot be added to it");
        // A run that fails as it starts leaves no trace.
        if (const auto trace = runs.TraceOf(row->run); trace && !row->HasFailed() && !std::filesystem::exists(*trace))
            throw reader.Fault(fmt::format("run {} is done, and has no trace in {}", row->run, Quote(trace->string())));
        summary.Add(*row);
        kept = reader.WholeBytes();
        last = std::move(row);
    }
    if (!last) return 0;
    // The game may have been rebuilt with no change of version.
    if (runs.Run(last->run).value().line != last->line) {
        throw InputError(
            fmt::format("run {} no longer gives the row that is in {}: the game has changed, or is not "
                        "deterministic",
                        last->run, Quote(path)));
    }
    return kept;
}

}  // namespace

std::uint64_t ResumeSweep(const std::string& path, const SweepRuns& runs, Shard shard, SweepSummary& summary) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (!fs::is_regular_file(NativePath(path), error)) return 0;
    const std::string& header = runs.Layout().HeaderLine();
    if (fs::file_size(NativePath(path), error) <= header.size() && header.starts_with(ReadWhole(path))) return 0;

    try {
        return ReadEarlierRows(path, runs, shard, summary);
    } catch (const InputError& fault) {
        throw InputError(std::string{fault.what()} + "; name another file, or replace this one with --restart");
    }
}

}  // namespace tactus::detail
