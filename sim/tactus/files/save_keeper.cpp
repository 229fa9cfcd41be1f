#include <cerrno>
#include <filesystem>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/files/replacement_file.hpp>
#include <tactus/files/save_keeper.hpp>
#include <tactus/files/user_folders.hpp>

namespace tactus::detail {
namespace {

/// Returns a warning if it made a copy.
std::optional<std::string> WriteSavedGame(SavePath& save, std::string_view bytes) {
    const std::string& path = save.path;
    namespace fs = std::filesystem;
    // A larger one could not be read back.
    if (bytes.size() > limits::fileBytes) RefuseFile("write", path, EFBIG);
    std::error_code error;
    const fs::path target = fs::weakly_canonical(fs::absolute(NativePath(path), error), error);
    if (!error) error = MakePrivateFolders(target.parent_path());
    if (error) RefuseFile("write", path, error.value());
    ReplacementFile file{path, Readers::OwnerOnly};
    std::optional<std::string> warning;
    if (const std::string found = fs::is_regular_file(target, error) ? ReadWhole(path) : "";
        !found.empty() && found != save.known && found != bytes) {
        const std::string copy = FreeNameBeside(target, "old").string();
        ReplaceFile(copy, found, Readers::OwnerOnly);
        save.known = found;
        warning =
            fmt::format("another game has saved to {} meanwhile, and its save is kept as {}", Quote(path), Quote(copy));
    }
    file.Write(bytes);
    file.Commit();
    save.known = bytes;
    return warning;
}

}  // namespace

std::optional<std::string> SaveKeeper::Keep(const std::string& name, const std::string& content) {
    if (!paths.contains(name)) return std::nullopt;
    const auto [save, isFirst] = saves.try_emplace(name);
    if (save->second.isWritten && save->second.content == content) return std::nullopt;
    const bool hasFailedBefore = !isFirst && !save->second.isWritten;
    save->second = {content, false};
    try {
        std::optional<std::string> warning = WriteSavedGame(paths.at(name), content);
        save->second.isWritten = true;
        return warning;
    } catch (const InputError& error) {
        if (!hasFailedBefore) return error.what();
    }
    return std::nullopt;
}

const std::string* SaveKeeper::PathOf(const std::string& name) const {
    const auto save = saves.find(name);
    return save != saves.end() && save->second.isWritten ? &paths.at(name).path : nullptr;
}

void SaveKeeper::Finish() {
    for (const auto& [name, save] : saves) {
        if (!save.isWritten) WriteSavedGame(paths.at(name), save.content);
    }
}

}  // namespace tactus::detail
