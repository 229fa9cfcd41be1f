#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/process/loaded_code.hpp>
#include <tactus/sweep/pool.hpp>
#include <tactus/sweep/resume.hpp>
#include <tactus/sweep/sweep.hpp>

namespace tactus::detail {

namespace {

/// A run that was interrupted at once may have left its trace empty.
bool IsTrace(const std::filesystem::path& path) {
    constexpr std::string_view firstColumn = "time_s";
    std::ifstream stream{path, std::ios::binary};
    std::string start(firstColumn.size() + 1, '\0');
    start.resize(static_cast<std::size_t>(stream.read(start.data(), std::ssize(start)).gcount()));
    return start.empty() || start == "time_s," || start == "time_s\n";
}

/// Calls `visit` with the run and the path of each plain file in the folder that has a run's name.
void ForEachRunFile(const std::filesystem::path& folder, std::string_view extension,
                    const std::function<void(std::uint64_t, const std::filesystem::path&)>& visit) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator{folder, ignored}) {
        const std::optional<std::uint64_t> run = RunOfFile(entry.path().filename().string(), extension);
        if (run && entry.is_regular_file(ignored)) visit(*run, entry.path());
    }
}

}  // namespace

std::filesystem::path SweepOutput::RecordingFolder() const { return NativePath(path).replace_extension() += "-failed"; }

std::filesystem::path SweepOutput::StampPath() const {
    return NativePath(path).replace_filename(NativePath('.' + NativePath(path).filename().string() + ".checked"));
}

std::optional<std::uint64_t> RunOfFile(std::string_view name, std::string_view extension) {
    if (!name.starts_with("run-") || !name.ends_with(extension) || name[4] < '1' || name[4] > '9') return std::nullopt;
    return ParseInteger<std::uint64_t>(name.substr(4, name.size() - 4 - extension.size()));
}

void ExpectOnlyTraces(const SweepRuns& runs) {
    std::error_code ignored;
    if (exists(runs.TraceFolder(), ignored) && !is_directory(runs.TraceFolder(), ignored))
        throw InputError(fmt::format("cannot make the folder {}: it is a file", Quote(runs.TraceFolder().string())));
    ForEachRunFile(runs.TraceFolder(), ".csv", [&](std::uint64_t run, const std::filesystem::path& path) {
        if (run <= runs.Identity().runs && !IsTrace(path))
            throw InputError(fmt::format("--trace-dir would overwrite {}, which is not a trace", Quote(path.string())));
    });
}

Sweep::Sweep(const SweepRuns& runs, SweepOutput given, std::atomic<bool>& stop)
    : runs(runs),
      output(std::move(given)),
      stop(stop),
      file(output.path),
      summary(runs.Layout()),
      program(DigestOfProgram()) {
    if (!output.restarts) rows = ReadEarlierRows(output.path, runs, output.shard, summary);
    written = resumed = summary.Rows();
}

std::string Sweep::Stamp() const {
    if (!program) return {};
    return fmt::format("program {:016x}, rows {:016x}, traces {}\n", *program, rows.digest,
                       runs.TraceFolder().empty() ? "none" : FormatDuration(runs.TraceInterval()));
}

void Sweep::WriteStamp() {
    try {
        std::error_code ignored;
        if (!stampFile &&
            std::filesystem::is_regular_file(std::filesystem::symlink_status(NativePath(output.path), ignored)))
            stampFile.emplace(output.StampPath().string());
        if (!stampFile) return;
        stampFile->CutTo(0);
        stampFile->Write(Stamp());
        stampFile->Flush();
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): without a stamp, the next start checks every row.
    }
}

// Rows that this very program has made need only a sample, which finds a game that is not deterministic.
bool Sweep::CheckEarlierRows(std::size_t threads) {
    if (resumed == 0) return true;
    std::string stamp;
    std::getline(std::ifstream{output.StampPath(), std::ios::binary}, stamp);
    const std::uint64_t first = stamp + '\n' == Stamp() ? resumed - 1 : 0;
    detail::CheckEarlierRows(output.path, runs, output.shard, {first, resumed, threads, {}, {}}, stop);
    if (!stop) return true;
    summary = SweepSummary{runs.Layout()};
    written = 0;
    return false;
}

void Sweep::Begin() {
    std::error_code error;
    if (!runs.TraceFolder().empty()) std::filesystem::create_directories(runs.TraceFolder(), error);
    if (error) {
        throw InputError(
            fmt::format("cannot make the folder {}: {}", Printable(runs.TraceFolder().string()), error.message()));
    }
    file.CutTo(rows.bytes);
    if (rows.bytes == 0) file.Write(runs.Layout().HeaderLine());
    file.Flush();
    WriteStamp();
    RemoveStaleFiles();
}

void Sweep::RemoveStaleFiles() const {
    const Shard& shard = output.shard;
    const auto isStale = [&](std::uint64_t run) {
        return run > runs.Identity().runs ||
               (run >= shard.RunAt(written) && run % shard.count == shard.index % shard.count);
    };
    ForEachRunFile(runs.TraceFolder(), ".csv", [&](std::uint64_t run, const std::filesystem::path& path) {
        if (isStale(run) && IsTrace(path)) RemoveUnlessInUse(path);
    });
    // The folder of recordings is this file's alone.
    ForEachRunFile(output.RecordingFolder(), ".tactus", [&](std::uint64_t run, const std::filesystem::path& path) {
        if ((written == 0 || isStale(run)) && HoldsRepeatableRecording(path)) RemoveUnlessInUse(path);
    });
}

void Sweep::Run(std::size_t threads, const Warn& warn) {
    if (!CheckEarlierRows(threads)) return;
    Begin();
    // Only the first run's warnings are given, since the others would repeat them.
    const auto make = [&](std::uint64_t row) {
        std::vector<std::string> warnings;
        std::optional<SweepRow> made = runs.Run(output.shard.RunAt(row), row == resumed ? &warnings : nullptr);
        std::ranges::for_each(warnings, warn);
        return made;
    };
    RunInOrder({resumed, Rows(), threads, make, [&](const auto& ready) { Write(ready, warn); }}, stop);
    if (written < Rows()) RemoveStaleFiles();
}

void Sweep::Write(const std::vector<SweepRow>& ready, const Warn& warn) {
    for (const SweepRow& row : ready) {
        if (row.HasFailed() && summary.Failures() < output.mostRecordings) {
            // The recording comes before its row, so that an interruption cannot leave the row without it.
            file.Flush();
            const bool recorded =
                runs.Record(row.run, (output.RecordingFolder() / fmt::format("run-{}.tactus", row.run)).string(), warn);
            abandoned = abandoned || stop;
            if (recorded && !abandoned) ++recordings;
        }
        if (abandoned) break;
        file.Write(row.line);
        summary.Add(row);
        rows.digest = Digest(row.line, rows.digest);
    }
    file.Flush();
    WriteStamp();
    written = summary.Rows();
    failures = summary.Failures();
}

}  // namespace tactus::detail
