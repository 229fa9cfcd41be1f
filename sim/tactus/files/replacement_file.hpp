#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/files/output_file.hpp>

namespace tactus::detail {

/// New content for a path, which holds the old bytes or all of the new ones whenever the program or the power stops.
/// A link is followed, and a device or a pipe is written directly. Every function throws InputError.
class ReplacementFile {
public:
    explicit ReplacementFile(const std::string& path, Readers readers = Readers::Usual);
    ReplacementFile(const ReplacementFile&) = delete;
    ReplacementFile& operator=(const ReplacementFile&) = delete;
    /// Without Commit, the path stays as it was.
    ~ReplacementFile();

    void Write(std::string_view bytes) { file->Write(bytes); }
    void Commit();

private:
    std::string path;
    std::filesystem::path target;
    /// Empty when the bytes go straight to the path.
    std::filesystem::path draft;
    /// Open only to keep other writers out.
    std::optional<OutputFile> old;
    std::optional<OutputFile> file;
};

void ReplaceFile(const std::string& path, std::string_view bytes, Readers readers = Readers::Usual);

}  // namespace tactus::detail
