#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include <tactus/files/files.hpp>

namespace tactus::detail {

/// A game's folder under an XDG base directory, given that variable and HOME, which may be null, and the base's usual
/// place under HOME. Nothing if neither variable gives a path.
std::optional<std::filesystem::path> UserFolder(std::string game, const char* base, const char* home,
                                                const char* underHome);

/// Makes those of the folders that are missing, for their owner only, as the XDG specification asks.
std::error_code MakePrivateFolders(const std::filesystem::path& folder);

/// Where a game's recordings are kept, given XDG_STATE_HOME and HOME, which may be null. Throws InputError if neither
/// says.
std::filesystem::path RecordingFolder(const std::string& game, const char* stateHome, const char* home);

/// Makes an empty file in the folder, named for the time in UTC, and removes all but the newest `kept` of its kind that
/// are neither in use nor `spared`, each with its later parts. Throws InputError.
std::string StartKeptRecording(const std::filesystem::path& folder, std::time_t now, std::size_t kept,
                               const std::string& spared = {});

struct SavePath {
    std::string path;
    /// What this run last read from the file, or wrote to it.
    std::string known{};
};

/// By the save's name.
using SavePaths = std::map<std::string, SavePath>;

/// Writes each saved game as it changes. A write that fails does not stop the game: it is tried again later. If
/// another program has saved to the file meanwhile, what that wrote is first copied to a name beside it.
class SaveKeeper {
public:
    explicit SaveKeeper(SavePaths paths) : paths(std::move(paths)) {}

    /// Does nothing for a name that is not a save's. Returns a warning if it made a copy, and the first time that
    /// it cannot write.
    std::optional<std::string> Keep(const std::string& name, const std::string& content);
    /// The file that has the save's latest content; null if none has.
    [[nodiscard]] const std::string* PathOf(const std::string& name) const;
    /// Throws InputError if a save still cannot be written.
    void Finish();

private:
    struct Save {
        std::string content;
        bool isWritten = false;
    };

    SavePaths paths;
    std::map<std::string, Save> saves;
};

/// Keeps the secret of a seat from one `join` to the next, in a file for its owner only.
class SeatFile {
public:
    /// Throws InputError if the file is there, and holds anything but a secret.
    explicit SeatFile(const std::string& chosen);
    /// The folder's file for that server and name. One that a running program holds is passed over, so that two players
    /// on one machine do not take each other's seat. It also removes those that have not been used for 30 days. Throws
    /// InputError.
    SeatFile(const std::filesystem::path& folder, const std::string& server, const std::string& name);
    SeatFile(const SeatFile&) = delete;
    SeatFile& operator=(const SeatFile&) = delete;
    ~SeatFile();

    /// Empty if there is none yet.
    [[nodiscard]] const std::string& Secret() const { return secret; }
    /// Throws InputError.
    void Keep(const std::string& given);

private:
    std::filesystem::path path;
    /// Open only when the file was chosen from a folder, not named by the user.
    std::optional<OutputFile> file;
    std::string secret;
};

}  // namespace tactus::detail
