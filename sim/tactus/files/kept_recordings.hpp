#pragma once

#include <filesystem>
#include <string>

namespace tactus::detail {

/// Where a game's recordings are kept, given XDG_STATE_HOME and HOME, which may be null. Throws InputError if neither
/// says.
std::filesystem::path RecordingFolder(const std::string& game, const char* stateHome, const char* home);

/// Makes an empty file in the folder, named for the time in UTC, and removes all but the newest `kept` of its kind that
/// are not in use. Throws InputError.
std::string StartKeptRecording(const std::filesystem::path& folder, std::time_t now, std::size_t kept);

}  // namespace tactus::detail
