#include <ostream>
#include <set>

#include <fmt/format.h>

#include <tactus/cli/command.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

std::vector<std::string> Arguments::All(const std::string& name) const {
    const auto found = given.find(name);
    return found == given.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::Text(const std::string& name) const {
    const std::vector<std::string> values = All(name);
    return values.empty() ? std::nullopt : std::optional{values.back()};
}

std::optional<std::chrono::nanoseconds> Arguments::Time(const std::string& name) const {
    return Parsed(name, ParseDuration);
}

std::optional<std::uint64_t> Arguments::Count(const std::string& name, std::uint64_t least, std::uint64_t most) const {
    return Parsed(name, [&](const std::string& text) {
        const auto count = ParseInteger<std::uint64_t>(Trim(text));
        if (count && *count >= least && *count <= most) return *count;
        throw InputError(fmt::format("{} is not a whole number from {} to {}", Excerpt(text), least, most));
    });
}

std::optional<double> Arguments::Speed(const std::string& name) const {
    return Parsed(name, [](const std::string& text) {
        std::string word = Lower(Trim(text));
        if (word == "max") return flatOut;
        if (word.ends_with('x')) word.pop_back();
        const std::optional<double> speed = ParseReal(word);
        if (!speed) throw InputError(fmt::format("{} is not a speed; write it like 0.25, 8 or max", Excerpt(text)));
        ValidateSpeed(*speed);
        return *speed;
    });
}

std::vector<std::string> Arguments::List(const std::string& name) const {
    std::vector<std::string> items;
    for (const std::string& value : All(name)) {
        for (const Field& field : SplitFields(value, {.separators = ",", .skipEmpty = true}))
            items.push_back(field.text);
    }
    return items;
}

std::vector<std::pair<std::string, std::string>> Arguments::Pairs(const std::string& name) const {
    std::vector<std::pair<std::string, std::string>> pairs;
    std::set<std::string> keys;
    for (const std::string& value : All(name)) {
        const std::size_t equals = value.find('=');
        const std::string key{Trim(std::string_view{value}.substr(0, equals))};
        if (equals == std::string::npos || key.empty()) {
            throw InputError(fmt::format("{} takes a name, = and a value, not {}", name, Excerpt(value)));
        }
        if (!keys.insert(key).second) throw InputError(fmt::format("{} gives {} twice", name, Excerpt(key)));
        pairs.emplace_back(key, value.substr(equals + 1));
    }
    return pairs;
}

Status StatusOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(CauseOf(exception));
    } catch (const DamagedRecording&) {
        return Status::Damaged;
    } catch (const InputError&) {
        return Status::BadInput;
    } catch (...) {
        return Status::Failed;
    }
}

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
