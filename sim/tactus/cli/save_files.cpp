#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>

#include <tactus/cli/save_files.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/user_folders.hpp>

namespace tactus::detail {
namespace {

std::string PathInDataFolder(const Game& game, const std::string& name) {
    const auto folder = UserFolder(game.Name(), std::getenv("XDG_DATA_HOME"), std::getenv("HOME"), ".local/share");
    if (!folder) {
        throw InputError(fmt::format(
            "neither XDG_DATA_HOME nor HOME says where to keep the save; name it with --save {}=FILE", name));
    }
    return (*folder / NativePath(name)).string();
}

}  // namespace

Option SaveOption() {
    return {"--save", "NAME=FILE", "Read and write a game's save in this file (play's default: the user's data folder)",
            true};
}

SavePaths ReadSaves(Invocation& invocation, Launch& launch, SaveHome home) {
    const std::vector<std::string>& names = invocation.game.SaveFiles();
    Assets& assets = launch.settings.assets;
    SavePaths paths;
    for (const auto& [name, path] : invocation.arguments.Pairs("--save")) {
        if (names.empty()) throw InputError("--save: this game has no save files");
        if (std::ranges::find(names, name) == names.end()) throw InputError(UnknownName("save", name, names));
        if (assets.contains(name)) throw InputError(fmt::format("both --save and --asset name {}", Quote(name)));
        if (path.empty()) throw InputError(fmt::format("--save {}= needs a file", name));
        paths[name].path = path;
    }
    for (const std::string& name : names) {
        if (home == SaveHome::DataFolder && !paths.contains(name) && !assets.contains(name))
            paths[name].path = PathInDataFolder(invocation.game, name);
    }

    for (auto& [name, save] : paths) {
        const std::string& path = save.path;
        invocation.ClaimOutput(path, "the save " + Quote(name));
        std::error_code ignored;
        const std::filesystem::file_status status = std::filesystem::status(NativePath(path), ignored);
        if (status.type() == std::filesystem::file_type::not_found) continue;
        if (exists(status) && !is_regular_file(status))
            throw InputError(fmt::format("cannot keep a save in {}: it is not a plain file", Quote(path)));
        save.known = ReadWhole(path);
        assets[name] = AssetFile{save.known, path};
    }
    return paths;
}

}  // namespace tactus::detail
