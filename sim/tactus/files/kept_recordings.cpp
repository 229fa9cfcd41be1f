#include <algorithm>
#include <cerrno>
#include <vector>

#include <fmt/chrono.h>

#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/kept_recordings.hpp>
#include <tactus/files/output_file.hpp>
#include <tactus/files/user_folders.hpp>

namespace tactus::detail {
namespace {

constexpr std::string_view keptPattern = "play-00000000-000000-00.tactus";

/// A file that the user has renamed, or put there, is not ours to remove.
bool IsKeptName(std::string_view name) {
    return std::ranges::equal(name, keptPattern, [](char letter, char wanted) {
        return wanted == '0' ? letter >= '0' && letter <= '9' : letter == wanted;
    });
}

void RemoveOldRecordings(const std::filesystem::path& newest, std::size_t kept) {
    std::error_code ignored;
    // By when each ended, so that a long game does not count as old.
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> older;
    for (const auto& entry : std::filesystem::directory_iterator{newest.parent_path(), ignored}) {
        if (entry.path() != newest && IsKeptName(entry.path().filename().string()))
            older.emplace_back(entry.last_write_time(ignored), entry.path());
    }
    std::ranges::sort(older, std::greater{});
    for (std::size_t place = kept - 1; place < older.size(); ++place) RemoveUnlessInUse(older[place].second);
}

}  // namespace

std::filesystem::path RecordingFolder(const std::string& game, const char* stateHome, const char* home) {
    if (const auto folder = UserFolder(game, stateHome, home, ".local/state")) return *folder / "recordings";
    throw InputError("neither XDG_STATE_HOME nor HOME says where to keep the recording; name a file with --record");
}

std::string StartKeptRecording(const std::filesystem::path& folder, std::time_t now, std::size_t kept) {
    std::error_code error = MakePrivateFolders(folder);
    // Games that start in the same second each get a file of their own.
    for (int number = 0; !error; ++number) {
        const auto path = folder / fmt::format("play-{:%Y%m%d-%H%M%S}-{:02}.tactus", fmt::gmtime(now), number);
        if (MakeNewFile(path)) {
            RemoveOldRecordings(path, kept);
            return path.string();
        }
        if (errno != EEXIST) error.assign(errno, std::generic_category());
    }
    throw InputError(fmt::format("cannot keep a recording in {}: {}; name a file with --record", Quote(folder.string()),
                                 error.message()));
}

}  // namespace tactus::detail
