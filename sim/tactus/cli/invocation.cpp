#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/invocation.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/recording_file.hpp>

namespace tactus::detail {

void Invocation::Print(std::string_view lines) {
    if (!json) console.out << lines << (lines.ends_with('\n') ? "" : "\n");
}

void Invocation::Warn(const std::string& warning) {
    constexpr std::size_t mostKept = 100;
    if (warnings.size() < mostKept) warnings.push_back(warning);
    console.err << "warning: " << Printable(warning) << '\n';
}

std::string Invocation::ReadFile(const std::string& path) {
    files.emplace_back(path, "an input of this command");
    return ReadWhole(path);
}

std::ifstream Invocation::OpenFile(const std::string& path) {
    files.emplace_back(path, "an input of this command");
    return OpenToRead(path);
}

std::optional<std::string> Invocation::ClaimOutput(const std::string& option, Output kind) {
    std::optional<std::string> path = arguments.Text(option);
    if (path) ClaimOutput(*path, option, kind);
    return path;
}

void Invocation::ClaimOutput(const std::string& path, const std::string& purpose, Output kind) {
    for (const auto& [other, role] : files) {
        if (!IsSameFile(other, path)) continue;
        throw InputError(fmt::format("{} would overwrite {}, which is {}", purpose, Quote(path), role));
    }
    if (kind == Output::Text && HoldsRecordingOrSnapshot(path)) {
        throw InputError(fmt::format("{} would overwrite {}, which is a recording or a snapshot; name another file",
                                     purpose, Quote(path)));
    }
    files.emplace_back(path, "also the file for " + purpose);
}

}  // namespace tactus::detail
