#include <filesystem>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/sweep/resume.hpp>

namespace tactus::detail {
namespace {

constexpr std::string_view resumeAdvice = "; name another file, or replace this one with --restart";

EarlierRows ReadRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepSummary& summary) {
    std::ifstream stream = OpenToRead(path);
    SweepReader reader{stream, path};
    if (reader.Layout().Names() != runs.Layout().Names())
        throw reader.Fault("this is another sweep, with other columns");
    std::uint64_t digest = 0;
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
        digest = Digest(row->line, digest);
    }
    return {summary.Rows() == 0 ? 0 : kept, digest};
}

}  // namespace

void CheckEarlierRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepJobs jobs,
                      std::atomic<bool>& stop) {
    std::ifstream stream = OpenToRead(path);
    SweepReader reader{stream, path};
    for (std::uint64_t row = 0; row < jobs.first; ++row) reader.Next();
    jobs.make = [&](std::uint64_t row) { return runs.RunAgain(shard.RunAt(row)); };
    jobs.take = [&](const std::vector<SweepRow>& rows) {
        for (const SweepRow& row : rows) {
            if (const std::optional<SweepRow> written = reader.Next(); written && written->line == row.line) continue;
            throw InputError(fmt::format(
                "run {} no longer gives the row that is in {}: the game has changed, or is not deterministic", row.run,
                Quote(path)));
        }
    };
    try {
        RunInOrder(jobs, stop);
    } catch (const InputError& fault) {
        throw InputError(std::string{fault.what()}.append(resumeAdvice));
    }
}

EarlierRows ReadEarlierRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepSummary& summary) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (!fs::is_regular_file(NativePath(path), error)) return {};
    const std::string& header = runs.Layout().HeaderLine();
    if (fs::file_size(NativePath(path), error) <= header.size() && header.starts_with(ReadWhole(path))) return {};

    try {
        return ReadRows(path, runs, shard, summary);
    } catch (const InputError& fault) {
        throw InputError(std::string{fault.what()}.append(resumeAdvice));
    }
}

}  // namespace tactus::detail
