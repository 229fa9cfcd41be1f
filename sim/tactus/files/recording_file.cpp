#include <fstream>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/replay/blocks.hpp>

namespace tactus::detail {
namespace {

/// Up to `count` bytes from that far after the start of the file, or before its end if `offset` is negative.
std::string BytesAt(const std::filesystem::path& path, std::streamoff offset, std::size_t count) {
    std::ifstream stream{path, std::ios::binary};
    std::string bytes(count, '\0');
    stream.seekg(offset, offset < 0 ? std::ios::end : std::ios::beg).read(bytes.data(), std::ssize(bytes));
    return bytes.erase(static_cast<std::size_t>(stream.gcount()));
}

/// "match.cut-1.tactus" for "match.tactus", with the first number that is free.
std::filesystem::path FreeNameBeside(const std::filesystem::path& path, std::string_view mark) {
    std::error_code ignored;
    for (int number = 1;; ++number) {
        auto name = path.parent_path() / NativePath(fmt::format("{}.{}-{}{}", path.stem().string(), mark, number,
                                                                path.extension().string()));
        if (!exists(symlink_status(name, ignored))) return name;
    }
}

}  // namespace

bool HoldsRecordingOrSnapshot(const std::string& path) {
    // Both kinds of magic begin so.
    constexpr std::string_view start = recordingMagic.substr(0, 4);
    std::error_code ignored;
    return std::filesystem::is_regular_file(NativePath(path), ignored) &&
           BytesAt(NativePath(path), 0, start.size()) == start;
}

RecordingOutput::RecordingOutput(const std::string& path, Warn warn) : warn(std::move(warn)), file(path) {
    if (file->HasContent()) SetAsideWhatIsThere(path);
}

void RecordingOutput::SetAsideWhatIsThere(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    target = NativePath(path);
    if (fs::is_symlink(target, error)) target = fs::canonical(target, error);
    const bool isRecording = BytesAt(target, 0, recordingMagic.size()) == recordingMagic;
    const bool isWhole =
        isRecording && EndsWithEndBlock(BytesAt(target, -std::streamoff{endBlockBytes}, endBlockBytes));
    const fs::path aside = FreeNameBeside(target, isRecording && !isWhole ? "cut" : "old");
#ifdef _WIN32
    // Windows renames no file that is open. Elsewhere it stays locked, so that a second recorder cannot rename it too.
    file.reset();
#endif
    fs::rename(target, aside, error);
    // A file that is mounted by itself, or lies in a folder that is read-only, can only be written over.
    if (error && isWhole && file) return file->CutTo(0);
    if (error) RefuseFile("rename", path, error.value());
    if (isWhole) {
        replaced = aside;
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
    if (replaced.empty()) return;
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
    if (replaced.empty() || !EndsWithEndBlock(blocks)) return;
    file->Sync();
    std::error_code ignored;
    std::filesystem::remove(std::exchange(replaced, {}), ignored);
}

}  // namespace tactus::detail
