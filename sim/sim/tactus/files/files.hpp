#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/process/system.hpp>

namespace tactus::detail {

/// A file's name, which on Windows is taken for UTF-8. There a path made straight from a string may be in a code page.
inline std::filesystem::path NativePath(std::string_view name) {
#ifdef _WIN32
    return std::u8string{name.begin(), name.end()};
#else
    return name;
#endif
}

// The file functions below throw InputError, with the path and the system's reason.

std::ifstream OpenToRead(const std::string& path);
/// Refuses a file past the limit on size.
std::string ReadWhole(const std::string& path);
/// True if writing to one path would change what is read from the other.
bool IsSameFile(const std::string& left, const std::string& right);

/// `verb` is "read" or "write", and `error` a value of errno.
[[noreturn]] void RefuseFile(const char* verb, const std::string& path, int error);

/// Who may read a file that is made.
enum class Readers : std::uint8_t { Usual, OwnerOnly };

/// A file that is open for adding to its end, and that no other OutputFile, in any process, can open meanwhile.
/// Opening it loses nothing. Every function throws InputError, with the path and the system's reason.
class OutputFile {
public:
    /// Messages call the file `shownAs`, if that is given.
    explicit OutputFile(const std::string& path, Readers readers = Readers::Usual, const std::string& shownAs = {});
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    /// Flushes, but cannot report a full disk.
    ~OutputFile();

    /// False for a device, a pipe or an empty file: writing there destroys nothing.
    [[nodiscard]] bool HasContent() const;
    /// Drops what is past that many bytes.
    void CutTo(std::uint64_t size);
    void Write(std::string_view bytes);
    /// Hands what was written to the operating system. Call it last, or a full disk goes unreported.
    void Flush();
    /// Flushes, and waits until the bytes are on the disk.
    void Sync();
    /// Some bytes that were given to Write are not in the file.
    [[nodiscard]] bool HasFailed() const { return failed; }
    /// True in a forked child, where nothing is written because the file is the parent's.
    [[nodiscard]] bool IsParents() const { return fork.IsInChild(); }

private:
    [[noreturn]] void Fail();

    std::string name;
    int descriptor = -1;
    std::string unwritten;
    bool failed = false;
    ForkWatch fork;
};

/// Waits until the folder's list of names is on the disk, so that a file made or renamed there survives a power cut.
void SyncFolder(const std::filesystem::path& folder);

/// Leaves the file as it was, or absent. Throws InputError.
void ExpectWritable(const std::string& path);

/// Removes a plain file, unless an OutputFile in any process has it open.
void RemoveUnlessInUse(const std::filesystem::path& path);

/// "match.cut-1.tactus" for "match.tactus" and "cut", with the first number that is free.
std::filesystem::path FreeNameBeside(const std::filesystem::path& path, std::string_view mark);

/// Makes an empty file. Gives false and sets errno if it cannot, as when there is one already.
bool MakeNewFile(const std::filesystem::path& path);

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

void WriteWhole(const std::string& path, std::string_view bytes, Readers readers = Readers::Usual);

}  // namespace tactus::detail
