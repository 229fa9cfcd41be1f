#include <algorithm>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/analysis/scenario.hpp>
#include <tactus/canvas/canvas.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/core/duration.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/scene/field_path.hpp>

namespace tactus::detail {
namespace {

Value TicksByName(const std::vector<ClockInfo>& clocks) {
    Value ticks = Value::Object();
    for (const ClockInfo& clock : clocks) {
        if (!clock.name.empty()) ticks.Add(clock.name, clock.ticks);
    }
    return ticks;
}

/// A long list or object has a line for each item, up to a point.
void AppendField(std::string& lines, const std::string& path, const Value& value) {
    constexpr std::size_t longestLine = 100;
    constexpr std::size_t mostItems = 20;
    const std::string text = ToText(value);
    if (text.size() <= longestLine || value.shape == Value::Shape::Scalar) {
        lines += fmt::format("  {} = {}\n", Printable(path), text);
        return;
    }
    const std::size_t shown = value.names.empty() ? std::min(value.items.size(), mostItems) : value.items.size();
    for (std::size_t item = 0; item < shown; ++item) AppendField(lines, value.PathTo(item, path), value.items[item]);
    if (const std::size_t more = value.items.size() - shown + value.omitted; more > 0)
        lines += fmt::format("  {} has {} more; --json gives them all\n", Printable(path), more);
}

}  // namespace

void ReportState(Invocation& invocation, const SceneManager& manager, const std::vector<std::string>& paths) {
    // More items than this fit on no line.
    const std::size_t mostItems = invocation.json ? allItems : 64;
    Value state = paths.empty() ? FieldPath{"", mostItems}.Read(manager).value_or(Value::Object()) : Value::Object();
    for (const std::string& path : paths) {
        FieldPath field{path};
        field.Expect(manager);
        if (state.Find(path) == nullptr) state.Add(path, field.Read(manager).value_or(Value{}));
    }
    Value others = Value::Object();
    if (invocation.arguments.Has("--all"))
        others.Add("objects", ReadObjects(manager)).Add("services", ReadServices(manager));
    const Value ticks = TicksByName(manager.Clocks());
    const std::string scene{manager.GetCurrentSceneKey()};
    const std::string hash = FormatHash(manager.Hash());
    if (invocation.json) {
        invocation.result.Add("scene", scene).Add("now_ns", manager.Now().count()).Add("ticks", ticks);
        invocation.result.Add("hash", hash).Add("quit", manager.HasQuit()).Add("state", std::move(state));
        for (std::size_t item = 0; item < others.items.size(); ++item)
            invocation.result.Add(others.names[item], others.items[item]);
        return;
    }
    std::string lines =
        fmt::format("scene {} {}at {}, hash {}\nticks {}\n", Quote(scene), manager.HasQuit() ? "quit " : "",
                    FormatDuration(manager.Now()), hash, ToText(ticks));
    // With --screen, the picture replaces the list of fields.
    for (std::size_t item = 0; item < state.items.size() && !invocation.arguments.Has("--screen"); ++item) {
        AppendField(lines, state.names[item], state.items[item]);
    }
    for (std::size_t item = 0; item < others.items.size(); ++item)
        AppendField(lines, others.names[item], others.items[item]);
    invocation.Print(lines);
}

Option AllOption() { return {"--all", "", "Print the objects and the services too"}; }

Option ViewerOption() { return {"--as", "N", "Show this player's picture, or with 0 a watcher's (default: 1)"}; }

int ReadViewer(const Arguments& arguments) {
    return static_cast<int>(arguments.Count("--as", 0, limits::players).value_or(1));
}

Option ScreenOption() { return {"--screen", "", "Print the last screen as text"}; }

void ReportScreen(Invocation& invocation, const SceneManager& manager, int viewer) {
    if (!invocation.arguments.Has("--screen")) return;
    const Canvas canvas = RenderOffScreen(manager, viewer);
    invocation.result.Add("screen", canvas.ToText());
    invocation.Print(canvas.ToText());
}

Status StatusOf(const Verdict& verdict) {
    if (verdict.kind == Verdict::Kind::Same) return Status::Good;
    return verdict.kind == Verdict::Kind::Damaged ? Status::Damaged : Status::Failed;
}

Value ToValue(const std::vector<FieldDifference>& fields, const std::string& left, const std::string& right) {
    Value list = Value::List();
    for (const FieldDifference& field : fields) {
        Value item = Value::Object();
        item.Add("owner", field.owner).Add("path", field.path).Add(left, field.left).Add(right, field.right);
        if (field.ulps) item.Add("ulps", *field.ulps);
        list.Append(std::move(item));
    }
    return list;
}

Value ToValue(const Verdict& verdict) {
    constexpr std::array kinds{"same", "differs", "failed", "damaged"};
    Value value = Value::Object();
    value.Add("kind", kinds.at(static_cast<std::size_t>(verdict.kind)));
    value.Add("frame", verdict.frame).Add("now_ns", verdict.now.count());
    if (verdict.kind == Verdict::Kind::Differs) {
        value.Add("scene", verdict.scene).Add("ticks", TicksByName(verdict.clocks));
        value.Add("fields_at_ns", verdict.fieldsAt.count())
            .Add("fields", ToValue(verdict.fields, "recorded", "replayed"));
    }
    value.Add("notes", Value::ListOf(verdict.notes));
    return value;
}

bool IsClockReading(const Arguments& arguments, const std::string& option) {
    return arguments.Text(option).value_or("").find(':') != std::string::npos;
}

void SeekTo(Invocation& invocation, Player& player, const std::string& option) {
    const std::chrono::nanoseconds instant = *invocation.arguments.Time(option);
    if (const auto span = player.GetSpan(); span && instant < span->start) {
        throw InputError(fmt::format("{} {} is before the start of the recording, at {}", option,
                                     FormatDuration(instant), FormatDuration(span->start)));
    }
    const std::string why = player.Seek(instant);
    if (!why.empty()) invocation.Warn(why);
    const Verdict& verdict = player.GetVerdict();
    const std::chrono::nanoseconds rounding = IsClockReading(invocation.arguments, option) ? 10ms : 0ms;
    if (verdict.kind == Verdict::Kind::Same && verdict.now + rounding < instant && !player.NextEnd()) {
        throw InputError(fmt::format("{} {} is past the end of the recording, at {}", option, FormatDuration(instant),
                                     FormatDuration(verdict.now)));
    }
}

void WarnOfUndeclaredState(Invocation& invocation, const SceneManager& manager) {
    for (const std::string& sentence : SimulationOf(manager).snapshots.Undeclared()) invocation.Warn(sentence);
}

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
