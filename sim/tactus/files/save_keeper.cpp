#include <cerrno>
#include <filesystem>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/files/replacement_file.hpp>
#include <tactus/files/save_keeper.hpp>
#include <tactus/files/user_folders.hpp>

namespace tactus::detail {
namespace {

void WriteSavedGame(const std::string& path, std::string_view bytes) {
    namespace fs = std::filesystem;
    // A larger one could not be read back.
    if (bytes.size() > limits::fileBytes) RefuseFile("write", path, EFBIG);
    std::error_code error;
    const fs::path target = fs::weakly_canonical(fs::absolute(NativePath(path), error), error);
    if (!error) error = MakePrivateFolders(target.parent_path());
    if (error) RefuseFile("write", path, error.value());
    ReplaceFile(path, bytes, Readers::OwnerOnly);
}

}  // namespace

std::optional<std::string> SaveKeeper::Keep(const std::string& name, const std::string& content) {
    if (!paths.contains(name)) return std::nullopt;
    const auto [save, isFirst] = saves.try_emplace(name);
    if (save->second.isWritten && save->second.content == content) return std::nullopt;
    const bool hasFailedBefore = !isFirst && !save->second.isWritten;
    save->second = {content, false};
    try {
        WriteSavedGame(paths.at(name), content);
        save->second.isWritten = true;
    } catch (const InputError& error) {
        if (!hasFailedBefore) return error.what();
    }
    return std::nullopt;
}

const std::string* SaveKeeper::PathOf(const std::string& name) const {
    const auto save = saves.find(name);
    return save != saves.end() && save->second.isWritten ? &paths.at(name) : nullptr;
}

void SaveKeeper::Finish() {
    for (const auto& [name, save] : saves) {
        if (!save.isWritten) WriteSavedGame(paths.at(name), save.content);
    }
}

}  // namespace tactus::detail
