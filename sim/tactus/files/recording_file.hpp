#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/files/output_file.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus::detail {

/// True if the path is a plain file that begins as a recording or a snapshot does.
bool HoldsRecordingOrSnapshot(const std::string& path);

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

/// Records a simulation to a file.
class RecordingFile {
public:
    RecordingFile(SceneManager& manager, const std::string& path, const RecorderOptions& options,
                  RecordingOutput::Warn warn)
        : output(path, std::move(warn), options.isLive),
          recorder(manager, [this](std::string_view bytes) { output.Write(bytes); }, options) {}

    void Finish() { recorder.Finish(); }
    [[nodiscard]] const std::string& Blocker() const { return recorder.Blocker(); }

private:
    RecordingOutput output;
    Recorder recorder;
};

}  // namespace tactus::detail
