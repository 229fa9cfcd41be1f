#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <tactus/files/output_file.hpp>

namespace tactus::detail {

/// Keeps the secret of a seat from one `join` to the next, in a file for its owner only.
class SeatFile {
public:
    /// Throws InputError if the file is there, and holds anything but a secret.
    explicit SeatFile(const std::string& chosen);
    /// The folder's file for that server and name. One that a running program holds is passed over, so that two players
    /// on one machine do not take each other's seat. It also removes those that have not been used for 30 days. Throws
    /// InputError.
    SeatFile(const std::filesystem::path& folder, const std::string& server, const std::string& name);
    SeatFile(const SeatFile&) = delete;
    SeatFile& operator=(const SeatFile&) = delete;
    ~SeatFile();

    /// Empty if there is none yet.
    [[nodiscard]] const std::string& Secret() const { return secret; }
    /// Throws InputError.
    void Keep(const std::string& given);

private:
    std::filesystem::path path;
    /// Open only for one of the folder's.
    std::optional<OutputFile> file;
    std::string secret;
};

}  // namespace tactus::detail
