#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/cli/run_again.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/core/text.hpp>
#include <tactus/frames/pacing.hpp>

namespace tactus::detail {

std::string ShellWord(const std::string& text) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view{"_-+=./:,"}.find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) return text;
    using boost::algorithm::replace_all_copy;
    if (Printable(text) == text) return '\'' + replace_all_copy(text, "'", "'\\''") + '\'';
    return "$'" + replace_all_copy(Printable(replace_all_copy(text, "\\", "\\\\")), "'", "\\'") + '\'';
}

std::string CommandToRunAgain(const Invocation& invocation, const RecordingHeader& header,
                              std::chrono::nanoseconds length, Rate fps, const std::string& script) {
    const Settings& settings = header.settings;
    const Settings& defaults = invocation.game.Defaults();
    std::string line = fmt::format("{} run {} --for {} --seed {}", ShellWord(invocation.program),
                                   ShellWord(header.scene), FormatDuration(length), settings.seed);
    if (fps != Pacing{}.fps) line += " --fps " + FormatRate(fps);
    Params params = header.sceneParams;
    params.insert(settings.params.begin(), settings.params.end());
    for (const auto& [key, value] : params) line += " --set " + ShellWord(key + '=' + value.Text());
    for (const auto& [clock, rate] : settings.rates) {
        const auto usual = defaults.rates.find(clock);
        if (usual == defaults.rates.end() || usual->second != rate)
            line += " --rate " + ShellWord(clock + '=' + FormatRate(rate));
    }
    for (const auto& [name, file] : settings.assets) {
        const auto usual = defaults.assets.find(name);
        if (usual == defaults.assets.end() || usual->second.Content() != file.Content())
            line += " --asset " + ShellWord(name + "=FILE");
    }
    const bool isOld = header.edition != newestEdition;
    return line + " --inputs " + ShellWord(script) +
           (isOld ? "  # under today's rules, which are newer than the recording's" : "");
}

}  // namespace tactus::detail
