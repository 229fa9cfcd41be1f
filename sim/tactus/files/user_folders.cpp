#include <algorithm>
#include <cstdlib>
#include <string_view>

#include <tactus/files/native_path.hpp>
#include <tactus/files/output_file.hpp>
#include <tactus/files/user_folders.hpp>

namespace tactus::detail {

std::optional<std::filesystem::path> UserFolder(std::string game, const char* base, const char* home,
                                                const char* underHome) {
#ifdef _WIN32
    constexpr std::string_view forbidden = R"(/\:*?"<>|)";
    const wchar_t* const systemFolder = _wgetenv(L"LOCALAPPDATA");
#else
    constexpr std::string_view forbidden = "/";
    const char* const systemFolder = nullptr;
#endif
    const auto isForbidden = [&](char letter) {
        return static_cast<unsigned char>(letter) < ' ' || forbidden.find(letter) != std::string_view::npos;
    };
    std::ranges::replace_if(game, isForbidden, '_');
    if (game.empty() || game.starts_with('.')) game.insert(0, "_");
    if (systemFolder != nullptr) return std::filesystem::path{systemFolder} / NativePath(game);
    // The XDG specification says to ignore a path that is not absolute.
    if (base != nullptr && *base == '/') return std::filesystem::path{base} / game;
    if (home != nullptr && *home != '\0') return std::filesystem::path{home} / underHome / game;
    return std::nullopt;
}

std::error_code MakePrivateFolders(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (folder.empty() || fs::is_directory(folder, error)) return {};
    if (folder.has_relative_path()) error = MakePrivateFolders(folder.parent_path());
    if (error || !fs::create_directory(folder, error)) return error;
    fs::permissions(folder, fs::perms::owner_all, error);
    SyncFolder(folder.parent_path());
    return {};
}

}  // namespace tactus::detail
