#include <utility>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/lines.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/reading.hpp>
#include <tactus/files/replacement_file.hpp>
#include <tactus/files/seat_file.hpp>
#include <tactus/files/user_folders.hpp>
#include <tactus/net/protocol.hpp>

namespace tactus::detail {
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
    if (!file) return isNew ? ReplaceFile(path.string(), secret + '\n', Readers::OwnerOnly) : void();
    file->CutTo(0);
    file->Write(secret);
    file->Flush();
}

}  // namespace tactus::detail
