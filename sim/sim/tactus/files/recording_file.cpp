#include <fstream>
#include <iostream>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/replay/player.hpp>

namespace tactus {
namespace detail {
namespace {

/// Up to `count` bytes from that far after the start of the file, or before its end if `offset` is negative.
std::string BytesAt(const std::filesystem::path& path, std::streamoff offset, std::size_t count) {
    std::ifstream stream{path, std::ios::binary};
    std::string bytes(count, '\0');
    stream.seekg(offset, offset < 0 ? std::ios::end : std::ios::beg).read(bytes.data(), std::ssize(bytes));
    return bytes.erase(static_cast<std::size_t>(stream.gcount()));
}

bool IsWholeRecording(const std::filesystem::path& path) {
    return BytesAt(path, 0, recordingMagic.size()) == recordingMagic &&
           EndsWithEndBlock(BytesAt(path, -std::streamoff{endBlockBytes}, endBlockBytes));
}

}  // namespace

bool HoldsRecordingOrSnapshot(const std::string& path) {
    // Recordings and snapshots share the first four bytes of their magic.
    constexpr std::string_view start = recordingMagic.substr(0, 4);
    std::error_code ignored;
    return std::filesystem::is_regular_file(NativePath(path), ignored) &&
           BytesAt(NativePath(path), 0, start.size()) == start;
}

bool IsTrace(const std::filesystem::path& path) {
    const std::string start = BytesAt(path, 0, std::string_view{"time_s,"}.size());
    return start.empty() || start == "time_s," || start == "time_s\n";
}

bool HoldsRepeatableRecording(const std::filesystem::path& path) {
    if (!IsWholeRecording(path)) return false;
    try {
        std::ifstream stream{path, std::ios::binary};
        const RecordingReader reader{stream};
        // Earlier formats do not say whether a person played.
        return reader.Decoder().Version() >= 3 && !reader.Header().build.contains(liveFact.first);
    } catch (const Error&) {
        return false;
    }
}

RecordingOutput::RecordingOutput(const std::string& path, Warn warn, bool isLive) : warn(std::move(warn)), file(path) {
    if (file->HasContent()) SetAsideWhatIsThere(path, isLive);
}

void RecordingOutput::SetAsideWhatIsThere(const std::string& path, bool isLive) {
    namespace fs = std::filesystem;
    std::error_code error;
    target = NativePath(path);
    if (fs::is_symlink(target, error)) target = fs::canonical(target, error);
    const bool isRecording = BytesAt(target, 0, recordingMagic.size()) == recordingMagic;
    const bool isWhole = IsWholeRecording(target);
    const bool mayGo = !isLive && HoldsRepeatableRecording(target);
    const fs::path aside = FreeNameBeside(target, isRecording && !isWhole ? "cut" : "old");
#ifdef _WIN32
    // Windows renames no file that is open. Elsewhere it stays locked, so that a second recorder cannot rename it too.
    file.reset();
#endif
    fs::rename(target, aside, error);
    // A file that is mounted by itself, or lies in a folder that is read-only, can only be written over.
    if (error && mayGo && file) return file->CutTo(0);
    if (error) RefuseFile("rename", path, error.value());
    if (mayGo) {
        replaced = aside;
    } else if (isWhole) {
        warn(fmt::format("{} was a recording that may not be made again, so it is kept as {}", Quote(path),
                         Quote(aside.string())));
    } else {
        warn(fmt::format("{} {}, so it is kept as {}", Quote(path),
                         isRecording ? "was a recording that is cut short" : "was not a recording",
                         Quote(aside.string())));
    }
    file.emplace(target.string(), Readers::Usual, path);
    fs::permissions(target, fs::status(aside, error).permissions(), error);
}

// NOLINTNEXTLINE(bugprone-exception-escape): making a name can only run out of memory.
RecordingOutput::~RecordingOutput() {
    if (replaced.empty() || file->IsParents()) return;
    const bool hasBytes = file->HasContent();
    file.reset();
    std::error_code error;
    if (const std::filesystem::path cut = FreeNameBeside(target, "cut"); hasBytes) {
        std::filesystem::rename(target, cut, error);
        if (!error) warn(fmt::format("the new recording is cut short, and is kept as {}", Quote(cut.string())));
    }
    if (!error) std::filesystem::rename(replaced, target, error);
}

void RecordingOutput::Write(std::string_view blocks) {
    file->Write(blocks);
    file->Flush();
    if (replaced.empty() || file->IsParents() || !EndsWithEndBlock(blocks)) return;
    file->Sync();
    std::error_code ignored;
    std::filesystem::remove(std::exchange(replaced, {}), ignored);
}

}  // namespace detail

RecordingFile::RecordingFile(SceneManager& manager, const std::string& path, const RecorderOptions& options,
                             std::function<void(const std::string&)> warn)
    : output(
          path, warn ? std::move(warn) : [](const std::string& text) { std::cerr << "warning: " << text << '\n'; },
          options.isLive),
      recorder(manager, [this](std::string_view bytes) { output.Write(bytes); }, options) {}

Verdict VerifyFile(const Game& game, const std::string& path) {
    std::ifstream file = detail::OpenToRead(path);
    return Player{game, file}.Run();
}

namespace detail {

TraceFile::TraceFile(SceneManager& manager, const std::string& path, const std::vector<std::string>& fields,
                     std::chrono::nanoseconds interval) {
    if (file.emplace(path).HasContent()) {
        file.reset();
        replacement.emplace(path);
    }
    tracer.emplace(
        manager,
        [this](std::string_view text) {
            // `failed` stays set if the write throws.
            failed = true;
            file ? file->Write(text) : replacement->Write(text);
            failed = false;
        },
        fields, interval);
}

TraceFile::~TraceFile() {
    try {
        if (tracer) Finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the old file stays, and the run's own error is the one to report.
    }
}

std::string TraceFile::Finish() {
    const std::string leftOut = tracer->LeftOut();
    tracer.reset();
    file ? file->Flush() : replacement->Commit();
    return leftOut.empty() ? "" : "the trace has the columns of its first row, so it lacks " + Excerpt(leftOut);
}

}  // namespace detail
}  // namespace tactus
