#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <vector>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/user_files.hpp>
#include <tactus/net/protocol.hpp>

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

namespace {

constexpr std::string_view keptPattern = "play-00000000-000000-00.tactus";

/// A file that the user has renamed, or put there, is not ours to remove.
bool IsKeptName(std::string_view name) {
    return std::ranges::equal(name, keptPattern, [](char letter, char wanted) {
        return wanted == '0' ? letter >= '0' && letter <= '9' : letter == wanted;
    });
}

void RemoveOldRecordings(const std::filesystem::path& newest, std::size_t kept, const std::string& spared) {
    std::error_code ignored;
    // By when each ended, so that a long game does not count as old.
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> older;
    for (const auto& entry : std::filesystem::directory_iterator{newest.parent_path(), ignored}) {
        if (entry.path() != newest && IsKeptName(entry.path().filename().string()))
            older.emplace_back(entry.last_write_time(ignored), entry.path());
    }
    std::ranges::sort(older, std::greater{});
    for (std::size_t place = kept - 1; place < older.size(); ++place) {
        std::vector parts{older[place].second};
        const auto nextPart = [&] {
            return std::filesystem::path{parts.front()}.replace_extension(fmt::format("part-{}.tactus", parts.size()));
        };
        while (exists(nextPart(), ignored)) parts.push_back(nextPart());
        if (std::ranges::none_of(parts, [&](const auto& part) { return IsSameFile(part.string(), spared); }))
            std::ranges::for_each(parts, RemoveUnlessInUse);
    }
}

}  // namespace

std::filesystem::path RecordingFolder(const std::string& game, const char* stateHome, const char* home) {
    if (const auto folder = UserFolder(game, stateHome, home, ".local/state")) return *folder / "recordings";
    throw InputError("neither XDG_STATE_HOME nor HOME says where to keep the recording; name a file with --record");
}

std::string StartKeptRecording(const std::filesystem::path& folder, std::time_t now, std::size_t kept,
                               const std::string& spared) {
    std::error_code error = MakePrivateFolders(folder);
    // Games that start in the same second each get a file of their own.
    for (int number = 0; !error; ++number) {
        const auto path = folder / fmt::format("play-{:%Y%m%d-%H%M%S}-{:02}.tactus", fmt::gmtime(now), number);
        if (MakeNewFile(path)) {
            RemoveOldRecordings(path, kept, spared);
            return path.string();
        }
        if (errno != EEXIST) error.assign(errno, std::generic_category());
    }
    throw InputError(fmt::format("cannot keep a recording in {}: {}; name a file with --record", Quote(folder.string()),
                                 error.message()));
}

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
        WriteWhole(copy, found, Readers::OwnerOnly);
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

namespace {

void RemoveOldSeats(const std::filesystem::path& folder) {
    const auto oldest = std::filesystem::file_time_type::clock::now() - std::chrono::days{30};
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
        if (entry.path().extension() == ".seat" && entry.last_write_time(error) < oldest && !error)
            RemoveUnlessInUse(entry.path());
    }
}

}  // namespace

SeatFile::SeatFile(const std::string& chosen) : path(chosen) {
    std::error_code ignored;
    const std::string text = std::filesystem::exists(path, ignored) ? ReadWhole(chosen) : "";
    const std::vector<TextLine> lines = SplitLines(text, chosen);
    if (!lines.empty()) secret = Lower(Trim(lines.front().text));
    const bool isSecret =
        secret.size() == limits::secretBytes && secret.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (lines.size() != (isSecret ? 1U : 0U))
        throw InputError(Quote(chosen) + " is not a seat's secret; name a file that `join` has written, or a new one");
    if (!isSecret) ExpectWritable(chosen);
}

SeatFile::SeatFile(const std::filesystem::path& folder, const std::string& server, const std::string& name) {
    if (const std::error_code error = MakePrivateFolders(folder)) RefuseFile("write", folder.string(), error.value());
    RemoveOldSeats(folder);
    for (int copy = 1; !file; ++copy) {
        path = folder / fmt::format("{:016x}-{}.seat", Digest(server + ' ' + name), copy);
        try {
            file.emplace(path.string(), Readers::OwnerOnly);
        } catch (const InputError&) {
            if (copy == limits::players) throw;
        }
    }
    secret = ReadWhole(path.string()).substr(0, limits::secretBytes);
}

SeatFile::~SeatFile() {
    if (!file) return;
    file.reset();
    std::error_code ignored;
    if (secret.empty()) std::filesystem::remove(path, ignored);
}

void SeatFile::Keep(const std::string& given) {
    const bool isNew = std::exchange(secret, given) != given;
    if (!file) return isNew ? WriteWhole(path.string(), secret + '\n', Readers::OwnerOnly) : void();
    file->CutTo(0);
    file->Write(secret);
    file->Flush();
}

}  // namespace tactus::detail
