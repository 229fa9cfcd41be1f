#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <tactus/files/files.hpp>
#include <tactus/sweep/file.hpp>
#include <tactus/sweep/runs.hpp>

namespace tactus::detail {

struct SweepJobs {
    /// Rows `first` to `end - 1` are made.
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::size_t threads = 1;
    /// Called on any of the threads. It gives nothing once it sees that the work is to stop.
    std::function<std::optional<SweepRow>(std::uint64_t row)> make;
    /// Called on the caller's thread with the next rows, in order, within 100 ms of when they are ready.
    std::function<void(const std::vector<SweepRow>& rows)> take;
};

/// Returns when every row is taken, or soon after `stop` is set. Only a bounded number of rows wait for an earlier one.
/// If a function throws, it sets `stop` and throws that.
void RunInOrder(const SweepJobs& jobs, std::atomic<bool>& stop);

/// What an earlier start of a shard has left in its file.
struct EarlierRows {
    /// How much of the file is to be kept, which leaves out a row that was only partly written.
    std::uint64_t bytes = 0;
    /// A digest of the rows' lines, each seeded with the digest before it.
    std::uint64_t digest = 0;
};

/// Reads the rows into the summary. Throws InputError if the file holds anything else.
EarlierRows ReadEarlierRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepSummary& summary);

/// Runs the rows of the shard from `jobs.first` up to `jobs.end` again, and writes nothing. Throws InputError if one of
/// them, or its trace, is not what is there.
void CheckEarlierRows(const std::string& path, const SweepRuns& runs, Shard shard, SweepJobs jobs,
                      std::atomic<bool>& stop);

struct SweepOutput {
    std::string path;
    Shard shard{};
    /// Replace the file, in place of carrying on from it.
    bool restarts = false;
    /// How many of the runs that fail are recorded.
    std::uint64_t mostRecordings = 100;

    [[nodiscard]] std::filesystem::path RecordingFolder() const;
    /// A hidden file that says which program has made or checked the rows, so that this one need not run them again.
    [[nodiscard]] std::filesystem::path StampPath() const;
};

/// 7 for "run-7.csv" and ".csv"; nothing for a name that no sweep gives to a file of that kind.
std::optional<std::uint64_t> RunOfFile(std::string_view name, std::string_view extension);

/// Throws InputError if the sweep would replace a file of its trace folder that is no trace, or is another sweep's.
void ExpectOnlyTraces(const SweepRuns& runs, const SweepOutput& output);

/// Runs one shard of a sweep into its file.
class Sweep {
public:
    using Warn = std::function<void(const std::string&)>;

    /// Reads what an earlier start has written, and changes none of it. `stop` is the one that `runs` has. Throws
    /// InputError.
    Sweep(const SweepRuns& runs, SweepOutput given, std::atomic<bool>& stop);

    /// Returns when every row is written, or soon after `stop` is set. `warn` may be called on any thread.
    void Run(std::size_t threads, const Warn& warn);

    /// Rows and the next three accessors may be called on any thread.
    [[nodiscard]] std::uint64_t Rows() const { return output.shard.RowsOf(runs.Identity().runs); }
    [[nodiscard]] std::uint64_t Resumed() const { return resumed; }
    [[nodiscard]] std::uint64_t Written() const { return written; }
    [[nodiscard]] std::uint64_t Failures() const { return failures; }

    [[nodiscard]] const SweepSummary& Summary() const { return summary; }
    [[nodiscard]] std::uint64_t Recordings() const { return recordings; }

private:
    /// False if it was stopped.
    bool CheckEarlierRows(std::size_t threads);
    void Begin();
    /// Removes the traces and recordings of this shard's runs that have no row, and of runs that the sweep lacks.
    void RemoveStaleFiles() const;
    /// Empty if the program cannot be told from another.
    [[nodiscard]] std::string Stamp() const;
    void WriteStamp();
    void Write(const std::vector<SweepRow>& ready, const Warn& warn);

    const SweepRuns& runs;
    const SweepOutput output;
    std::atomic<bool>& stop;
    OutputFile file;
    SweepSummary summary;
    EarlierRows rows;
    std::optional<std::uint64_t> program;
    std::optional<OutputFile> stampFile;
    std::uint64_t resumed = 0;
    std::uint64_t recordings = 0;
    /// A row was left out, so none after it may be written.
    bool abandoned = false;
    std::atomic<std::uint64_t> written = 0, failures = 0;
};

}  // namespace tactus::detail
