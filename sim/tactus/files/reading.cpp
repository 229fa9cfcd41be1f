#include <array>
#include <cerrno>
#include <filesystem>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/reading.hpp>

namespace tactus::detail {

void RefuseFile(const char* verb, const std::string& path, int error) {
    throw InputError(fmt::format("cannot {} {}: {}", verb, Quote(path), std::generic_category().message(error)));
}

std::ifstream OpenToRead(const std::string& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(NativePath(path), ignored)) RefuseFile("read", path, EISDIR);
    std::ifstream stream{NativePath(path), std::ios::binary};
    if (!stream) RefuseFile("read", path, errno);
    return stream;
}

std::string ReadWhole(const std::string& path) {
    std::ifstream stream = OpenToRead(path);
    std::string content;
    for (std::array<char, 65'536> chunk; stream.read(chunk.data(), chunk.size()).gcount() > 0;) {
        content.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
        if (content.size() > limits::fileBytes) {
            throw InputError(fmt::format("{} is larger than the limit of {} MiB", Quote(path),
                                         limits::fileBytes / limits::mebibyte));
        }
    }
    if (stream.bad()) RefuseFile("read", path, errno);
    return content;
}

bool IsSameFile(const std::string& left, const std::string& right) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path first = NativePath(left), second = NativePath(right);
    if (fs::exists(first, ignored))
        return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
    const auto resolved = [&](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    };
    return !resolved(first).empty() && resolved(first) == resolved(second);
}

}  // namespace tactus::detail
