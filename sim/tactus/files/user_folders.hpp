#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

namespace tactus::detail {

/// A game's folder under an XDG base directory, given that variable and HOME, which may be null, and the base's usual
/// place under HOME. Nothing if neither says.
std::optional<std::filesystem::path> UserFolder(std::string game, const char* base, const char* home,
                                                const char* underHome);

/// Makes those of the folders that are missing, for their owner only, as the XDG specification asks.
std::error_code MakePrivateFolders(const std::filesystem::path& folder);

}  // namespace tactus::detail
