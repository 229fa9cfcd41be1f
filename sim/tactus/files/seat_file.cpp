#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/error.hpp>
#include <tactus/files/reading.hpp>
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
            std::filesystem::remove(entry.path(), error);
    }
}

}  // namespace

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
    file.reset();
    std::error_code ignored;
    if (secret.empty()) std::filesystem::remove(path, ignored);
}

void SeatFile::Keep(const std::string& given) {
    secret = given;
    file->CutTo(0);
    file->Write(secret);
    file->Flush();
}

}  // namespace tactus::detail
