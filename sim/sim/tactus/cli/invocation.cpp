#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/invocation.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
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

void Invocation::NoteInput(const std::string& path) {
    files.push_back({path, {}});
    for (const UsedFile& other : files) {
        if (!other.purpose.empty() && IsSameFile(other.path, path)) {
            throw InputError(
                fmt::format("{} would overwrite {}, which is an input of this command", other.purpose, Quote(path)));
        }
    }
}

void Invocation::ExpectUnused(const std::string& path, const std::string& purpose) const {
    for (const UsedFile& other : files) {
        if (!IsSameFile(other.path, path)) continue;
        throw InputError(
            fmt::format("{} would overwrite {}, which is {}", purpose, Quote(path),
                        other.purpose.empty() ? "an input of this command" : "also the file for " + other.purpose));
    }
}

void Invocation::ClaimOutputsIn(const std::filesystem::path& folder, const std::string& purpose,
                                const std::function<bool(const std::string&)>& isOutput) const {
    const auto claim = [&](const std::filesystem::path& name) {
        if (isOutput(name.string())) ExpectUnused((folder / name).string(), purpose);
    };
    std::error_code ignored;
    for (const UsedFile& file : files)
        claim(std::filesystem::weakly_canonical(NativePath(file.path), ignored).filename());
    for (const auto& entry : std::filesystem::directory_iterator{folder, ignored}) claim(entry.path().filename());
}

std::string Invocation::ReadFile(const std::string& path) {
    NoteInput(path);
    return ReadWhole(path);
}

std::ifstream Invocation::OpenFile(const std::string& path) {
    NoteInput(path);
    return OpenToRead(path);
}

std::optional<std::string> Invocation::ClaimOutput(const std::string& option, Output kind) {
    std::optional<std::string> path = arguments.Text(option);
    if (path) ClaimOutput(*path, option, kind);
    return path;
}

void Invocation::ClaimOutput(const std::string& path, const std::string& purpose, Output kind) {
    ExpectUnused(path, purpose);
    if (kind == Output::Text && HoldsRecordingOrSnapshot(path)) {
        throw InputError(fmt::format("{} would overwrite {}, which is a recording or a snapshot; name another file",
                                     purpose, Quote(path)));
    }
    files.push_back({path, purpose});
}

void Progress::Show(const std::function<std::string()>& describe) {
    if (!console.errIsTerminal || std::chrono::steady_clock::now() < next) return;
    next = std::chrono::steady_clock::now() + interval / 2;
    // The cursor goes back, so that a warning overwrites the line and does not follow it.
    console.err << "\x1b[K" << describe() << '\r' << std::flush;
    shown = true;
}

void Progress::Wipe() {
    if (std::exchange(shown, false)) console.err << "\x1b[K" << std::flush;
}

std::string DescribeProgress(std::chrono::nanoseconds now, std::optional<std::chrono::nanoseconds> total) {
    std::string reached = FormatDuration(std::chrono::floor<std::chrono::seconds>(now));
    if (!total || *total == 0ns) return reached;
    return fmt::format("{} of {} ({:.0f}%)", reached, FormatDuration(*total), 100 * ToSeconds(now) / ToSeconds(*total));
}

}  // namespace tactus::detail
