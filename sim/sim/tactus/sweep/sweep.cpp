#include <algorithm>
#include <condition_variable>
#include <deque>
#include <fstream>
#include <future>
#include <mutex>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/process/system.hpp>
#include <tactus/sweep/sweep.hpp>

namespace tactus::detail {
namespace {

class SweepPool {
public:
    SweepPool(const SweepJobs& jobs, std::atomic<bool>& stop) : jobs(jobs), stop(stop), head(jobs.first) {}

    void Run() {
        std::vector<std::future<void>> threads;
        Guarded([&] {
            while (threads.size() < std::min<std::uint64_t>(jobs.threads, jobs.end - jobs.first)) {
                threads.push_back(std::async(std::launch::async, [this] { Guarded([&] { Work(); }); }));
            }
            while (head < jobs.end && !stop) TakeReady();
        });
        // Under the lock, so that no thread is between seeing `stop` unset and waiting.
        std::unique_lock lock{mutex};
        hasRoom.notify_all();
        lock.unlock();
        for (const std::future<void>& thread : threads) thread.wait();
        if (failure) std::rethrow_exception(failure);
        TakeReady();
    }

private:
    static constexpr std::size_t mostRows = 8192;
    static constexpr std::size_t mostBytes = 32 * limits::mebibyte;

    template <class Call>
    void Guarded(Call call) {
        try {
            call();
        } catch (...) {
            const std::scoped_lock lock{mutex};
            if (!failure) failure = std::current_exception();
            stop = true;
        }
    }

    [[nodiscard]] bool AreAllBegun() const { return head + window.size() == jobs.end; }
    [[nodiscard]] bool IsWorthTaking() const {
        const bool crowded = window.size() >= mostRows / 2 || bytes >= mostBytes / 2;
        return !window.empty() && window.front() && (crowded || AreAllBegun());
    }

    void Work() {
        std::unique_lock lock{mutex};
        for (;;) {
            hasRoom.wait(lock,
                         [&] { return stop || AreAllBegun() || (window.size() < mostRows && bytes < mostBytes); });
            if (stop || AreAllBegun()) return;
            const std::uint64_t index = head + window.size();
            window.emplace_back();
            lock.unlock();
            std::optional<SweepRow> row = jobs.make(index);
            lock.lock();
            if (!row) return;
            bytes += row->line.size();
            window[index - head] = std::move(row);
            if (IsWorthTaking()) hasRows.notify_one();
        }
    }

    // Rows are taken in batches, so that a quick run costs no wake-up and no write of its own.
    void TakeReady() {
        std::vector<SweepRow> rows;
        std::unique_lock lock{mutex};
        hasRows.wait_for(lock, std::chrono::milliseconds{100},
                         [&] { return stop || head == jobs.end || IsWorthTaking(); });
        for (; !window.empty() && window.front(); window.pop_front(), ++head) {
            bytes -= window.front()->line.size();
            rows.push_back(std::move(*window.front()));
        }
        hasRoom.notify_all();
        lock.unlock();
        if (!rows.empty()) jobs.take(rows);
    }

    const SweepJobs& jobs;
    std::atomic<bool>& stop;
    std::mutex mutex;
    std::condition_variable hasRoom, hasRows;
    /// The rows from `head` on that have been begun.
    std::deque<std::optional<SweepRow>> window;
    std::uint64_t head;
    std::size_t bytes = 0;
    std::exception_ptr failure;
};

}  // namespace

void RunInOrder(const SweepJobs& jobs, std::atomic<bool>& stop) { SweepPool{jobs, stop}.Run(); }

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

namespace {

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

void ExpectOnlyTraces(const SweepRuns& runs, const SweepOutput& output) {
    std::error_code ignored;
    const bool isNew = !output.restarts && !exists(NativePath(output.path), ignored);
    if (exists(runs.TraceFolder(), ignored) && !is_directory(runs.TraceFolder(), ignored))
        throw InputError(fmt::format("cannot make the folder {}: it is a file", Quote(runs.TraceFolder().string())));
    ForEachRunFile(runs.TraceFolder(), ".csv", [&](std::uint64_t run, const std::filesystem::path& path) {
        if (run <= runs.Identity().runs && !IsTrace(path))
            throw InputError(fmt::format("--trace-dir would overwrite {}, which is not a trace", Quote(path.string())));
        if (isNew && IsTrace(path) &&
            (run > runs.Identity().runs || (run - 1) % output.shard.count == output.shard.index - 1)) {
            throw InputError(
                fmt::format("{} is a trace of another sweep; name another folder, or give --restart to replace it",
                            Quote(path.string())));
        }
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
