#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

namespace tactus::detail {

/// The path of each saved game, by its name.
using SavePaths = std::map<std::string, std::string>;

/// Writes each saved game as it changes. A write that fails does not stop the game: it is tried again later.
class SaveKeeper {
public:
    explicit SaveKeeper(SavePaths paths) : paths(std::move(paths)) {}

    /// Does nothing for a name that is not a save's. Returns why it could not be written, the first time that happens.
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
