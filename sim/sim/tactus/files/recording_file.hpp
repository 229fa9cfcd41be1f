#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/files/files.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/replay/tracer.hpp>
#include <tactus/replay/verdict.hpp>

namespace tactus {
namespace detail {

/// True if the path is a plain file that begins as a recording or a snapshot does.
bool HoldsRecordingOrSnapshot(const std::string& path);

/// True if the file begins as a trace does, or is empty, as a run that was interrupted at once may leave it.
bool IsTrace(const std::filesystem::path& path);

/// True if the path holds a whole recording that a command can make again: one of today's format that is not live.
bool HoldsRepeatableRecording(const std::filesystem::path& path);

/// Where a recording's blocks go. They are written to the path itself, so that a crash leaves them there. What the path
/// held is therefore renamed first. It is removed later only if neither recording is live, and both are whole.
class RecordingOutput {
public:
    /// Is told when a file is left under another name.
    using Warn = std::function<void(const std::string& sentence)>;

    /// Throws InputError, as Write does.
    RecordingOutput(const std::string& path, Warn warn, bool isLive = false);
    RecordingOutput(const RecordingOutput&) = delete;
    RecordingOutput& operator=(const RecordingOutput&) = delete;
    /// If the new recording could not be finished, puts a whole one that it replaced back.
    ~RecordingOutput();

    void Write(std::string_view blocks);

private:
    void SetAsideWhatIsThere(const std::string& path, bool isLive);

    Warn warn;
    std::filesystem::path target;
    /// Where the whole recording that is being replaced lies meanwhile.
    std::filesystem::path replaced;
    std::optional<OutputFile> file;
};

}  // namespace detail

/// Records a simulation to a file from now on, as a Recorder does. A crash leaves the file good up to there. What the
/// path held is removed only if a command could make it again; otherwise it is renamed, and `warn` is told its new
/// name. Without `warn`, that goes to standard error. Throws InputError if the file cannot be written.
class RecordingFile {
public:
    RecordingFile(SceneManager& manager, const std::string& path, const RecorderOptions& options = {},
                  std::function<void(const std::string& sentence)> warn = {});

    /// The destructor finishes too, but cannot report a failure.
    void Finish() { recorder.Finish(); }
    [[nodiscard]] const std::string& Blocker() const { return recorder.Blocker(); }

private:
    detail::RecordingOutput output;
    Recorder recorder;
};

/// Replays a recording flat out. Throws if the file cannot be read, or is not a recording of this game.
Verdict VerifyFile(const Game& game, const std::string& path);

namespace detail {

/// Traces fields of a simulation to a CSV file. A new file is written in place, so that it can be read as it grows; an
/// old one stays until the run has ended. Every function throws InputError.
class TraceFile {
public:
    /// The scene must be loaded. The last two arguments are a Tracer's.
    TraceFile(SceneManager& manager, const std::string& path, const std::vector<std::string>& fields,
              std::chrono::nanoseconds interval);
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;
    /// A run that fails leaves its trace as far as it got.
    ~TraceFile();

    /// Returns a warning if a field appeared after the columns were fixed; otherwise nothing.
    std::string Finish();
    /// The simulation was stopped because a row could not be written.
    [[nodiscard]] bool HasFailed() const { return failed; }

private:
    bool failed = false;
    std::optional<OutputFile> file;
    std::optional<ReplacementFile> replacement;
    std::optional<Tracer> tracer;
};

}  // namespace detail
}  // namespace tactus
