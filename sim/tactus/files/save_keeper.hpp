#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

namespace tactus::detail {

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

}  // namespace tactus::detail
