#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include <tactus/process/fork_watch.hpp>

namespace tactus::detail {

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
    /// A fork has copied it into this process. It then writes nothing, since the file is the parent's.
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

}  // namespace tactus::detail
