// The commands that study recordings without playing them: inspect and diff.

#include <ostream>
#include <sstream>

#include <fmt/format.h>

#include <tactus/analysis/diff.hpp>
#include <tactus/analysis/scenario.hpp>
#include <tactus/cli/command.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::detail {
namespace {

struct Contents {
    std::uint64_t events = 0;
    std::uint64_t keyframes = 0;
    std::uint64_t restorable = 0;
    std::optional<std::chrono::nanoseconds> start;
    FrameRateFinder frameRate;
    std::string failure;
    std::string damage;
};

Contents ReadContents(RecordingReader& reader, ScriptWriter* script) {
    Contents contents;
    try {
        while (const std::optional<Record> record = reader.Next()) {
            if (const auto* event = std::get_if<Event>(&*record)) {
                ++contents.events;
                if (script != nullptr) script->Write(*event);
            } else if (const auto* keyframe = std::get_if<Keyframe>(&*record)) {
                ++contents.keyframes;
                if (!contents.start) contents.start = keyframe->now;
                if (keyframe->blocker.empty()) ++contents.restorable;
            } else if (const auto* frame = std::get_if<RecordedFrame>(&*record)) {
                contents.frameRate.Add(frame->length);
                contents.failure = frame->failure.value_or("");
            }
        }
    } catch (const DamagedRecording& damage) {
        contents.damage = damage.what();
    }
    return contents;
}

Value Summarise(const RecordingReader& reader, const Contents& contents) {
    const RecordingHeader& header = reader.Header();
    const auto object = [](const auto& map, auto convert) {
        Value value = Value::Object();
        for (const auto& [key, item] : map) value.Add(key, convert(item));
        return value;
    };
    const auto text = [](const TextValue& value) { return value.Text(); };
    Value summary = Value::Object();
    summary.Add("format", reader.Decoder().Version()).Add("game", header.game).Add("game_version", header.gameVersion);
    summary.Add("edition", static_cast<std::uint32_t>(header.edition));
    summary.Add("scene", header.scene).Add("scene_params", object(header.sceneParams, text));
    summary.Add("seed", header.settings.seed).Add("params", object(header.settings.params, text));
    summary.Add("asset_bytes",
                object(header.settings.assets, [](const AssetFile& file) { return file.Content().size(); }));
    summary.Add("rates", object(header.settings.rates, FormatRate)).Add("build", object(header.build, text));
    if (header.startsFromKeyframe) summary.Add("start", FormatDuration(contents.start.value_or(0ns)));
    summary.Add("length", FormatDuration(reader.Decoder().Now())).Add("length_ns", reader.Decoder().Now().count());
    summary.Add("frames", reader.Decoder().Frames()).Add("events", contents.events);
    summary.Add("keyframes", contents.keyframes).Add("restorable_keyframes", contents.restorable);
    summary.Add("bytes", reader.Decoder().Offset());
    if (!contents.failure.empty()) summary.Add("failure", contents.failure);
    return summary;
}

Status InspectInstant(Invocation& invocation, std::istream& file, std::chrono::nanoseconds at) {
    Player player{invocation.game, file, {.until = at}};
    SeekTo(invocation, player, "--at");
    const Verdict& verdict = IsClockReading(invocation.arguments, "--at") ? player.GetVerdict() : player.Run();
    ReportScreen(invocation, player.Manager(), ReadViewer(invocation.arguments));
    ReportState(invocation, player.Manager(), invocation.arguments.List("--fields"));
    if (verdict.kind == Verdict::Kind::Same || verdict.now > at) return Status::Good;
    invocation.result.Add("verdict", ToValue(verdict));
    invocation.Print(verdict.ToText());
    return StatusOf(verdict);
}

Status ListChanges(Invocation& invocation, std::istream& file, const std::string& path) {
    Player player{invocation.game, file};
    const Verdict& verdict = player.GetVerdict();
    FieldPath field{path};
    Value changes = Value::List();
    std::optional<Value> last;
    std::string lastExactly;
    bool wasFound = false;
    Progress progress{invocation.console};
    do {
        progress.Show([&] { return DescribeProgress(verdict.now); });
        std::optional<Value> value = field.Read(player.Manager());
        std::string exactly = value ? ToJson(*value) : "";
        if (verdict.kind == Verdict::Kind::Differs || exactly == lastExactly) continue;
        progress.Wipe();
        const auto show = [](const std::optional<Value>& one) { return one ? ToText(*one) : "(none)"; };
        invocation.Print(
            fmt::format("{:>14}  {}{}", FormatDuration(verdict.now), wasFound ? show(last) + " -> " : "", show(value)));
        if (invocation.json) {
            changes.Append(Value::Object()
                               .Add("frame", verdict.frame)
                               .Add("now_ns", verdict.now.count())
                               .Add("value", value.value_or(Value{})));
        }
        last = std::move(value);
        lastExactly = std::move(exactly);
        wasFound = true;
    } while (player.Step());
    progress.Wipe();
    invocation.result.Add("changes", std::move(changes));
    if (verdict.kind == Verdict::Kind::Same) {
        if (!wasFound) field.Expect(player.Manager());
        return Status::Good;
    }
    invocation.result.Add("verdict", ToValue(verdict));
    invocation.Print(verdict.ToText());
    return StatusOf(verdict);
}

Status Inspect(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const std::array<std::string, 3> modes{"--at", "--inputs", "--changes"};
    if (std::ranges::count_if(modes, [&](const std::string& mode) { return arguments.Has(mode); }) > 1)
        throw InputError("give only one of --at, --inputs and --changes");
    for (const std::string option : {"--screen", "--fields", "--all", "--as"}) {
        if (arguments.Has(option) && !arguments.Has("--at")) throw InputError(option + " needs --at TIME");
    }
    std::ifstream file = invocation.OpenFile(*arguments.Text("FILE"));
    if (const auto at = arguments.Time("--at")) return InspectInstant(invocation, file, *at);
    if (const auto path = arguments.Text("--changes")) return ListChanges(invocation, file, *path);

    RecordingReader reader{file};
    std::ostringstream kept;
    std::optional<ScriptWriter> script;
    if (arguments.Has("--inputs")) script.emplace(invocation.json ? kept : invocation.console.out);
    const Contents contents = ReadContents(reader, script ? &*script : nullptr);
    invocation.result = Summarise(reader, contents);
    if (script) {
        script->Finish();
        if (reader.Header().startsFromKeyframe) {
            invocation.Warn("the recording starts in mid-run, so its inputs alone do not run it again");
        } else {
            invocation.Print("# " + CommandToRunAgain(invocation, reader.Header(), reader.Decoder().Now(),
                                                      contents.frameRate.Find(), "SCRIPT"));
        }
        invocation.result.Add("inputs", kept.str());
    } else {
        const Value& summary = invocation.result;
        for (std::size_t item = 0; item < summary.items.size(); ++item) {
            invocation.Print(fmt::format("{:21} {}", summary.names[item], ToText(summary.items[item])));
        }
    }
    if (!contents.damage.empty()) throw DamagedRecording(contents.damage);
    return Status::Good;
}

}  // namespace

Command InspectCommand() {
    return {"inspect",
            "Describe a recording, or print its inputs or its state",
            "inspect game.tactus --at 2.5s",
            {{.names = "FILE", .value = "", .help = "The recording", .required = true},
             {"--inputs", "", "Print its events as an input script"},
             {"--at", "TIME", "Print the state at this instant"},
             {"--fields", "A,B", "Print only these fields, such as energy,objects.bullet[*].health", true},
             {"--changes", "PATH", "List each moment at which this field changed, with its values"},
             AllOption(),
             ScreenOption(),
             ViewerOption()},
            Inspect};
}

namespace {

std::string DiffHeadline(const RecordingDiff& diff) {
    using enum RecordingDiff::Kind;
    const std::string now = FormatDuration(diff.now);
    const std::string sides = fmt::format("\n  A: {}\n  B: {}", Printable(diff.left), Printable(diff.right));
    switch (diff.kind) {
        case Input: return fmt::format("the inputs first differ at {}{}", now, sides);
        case State: return fmt::format("the states first differ in frame {}, at {}", diff.frame, now);
        case Length: return fmt::format("the same to {}, where only one goes on{}", now, sides);
        case Settings: return fmt::format("otherwise the same in {} frames, to {}", diff.frame, now);
        default: return fmt::format("the same in {} frames, to {}", diff.frame, now);
    }
}

void PrintDiff(Invocation& invocation, const RecordingDiff& diff) {
    const auto printAll = [&](const std::string& heading, const std::vector<FieldDifference>& fields, int indent) {
        if (!fields.empty()) invocation.Print(heading);
        for (const FieldDifference& field : fields) {
            invocation.Print(fmt::format("{:{}}{}", "", indent, DescribeDifference(field, "in A", "in B")));
        }
    };
    printAll("they were started differently", diff.settings, 2);
    invocation.Print(DiffHeadline(diff));
    printAll(fmt::format("  at {}:", FormatDuration(diff.fieldsAt)), diff.fields, 4);
    for (const std::string& note : diff.notes) invocation.Print("  " + Printable(note));
}

Status DiffFiles(Invocation& invocation) {
    using Kind = RecordingDiff::Kind;
    std::ifstream left = invocation.OpenFile(*invocation.arguments.Text("A"));
    std::ifstream right = invocation.OpenFile(*invocation.arguments.Text("B"));
    const RecordingDiff diff = Diff(invocation.game, left, right);
    PrintDiff(invocation, diff);

    constexpr std::array kinds{"same", "settings", "input", "state", "length", "damaged"};
    Value& result = invocation.result;
    result.Add("kind", kinds.at(static_cast<std::size_t>(diff.kind))).Add("frame", diff.frame);
    result.Add("now_ns", diff.now.count()).Add("settings", ToValue(diff.settings, "a", "b"));
    if (!diff.left.empty()) result.Add("a", diff.left).Add("b", diff.right);
    if (diff.kind == Kind::State) {
        result.Add("fields_at_ns", diff.fieldsAt.count()).Add("fields", ToValue(diff.fields, "a", "b"));
    }
    result.Add("notes", Value::ListOf(diff.notes));
    if (diff.kind == Kind::Same) return Status::Good;
    return diff.kind == Kind::Damaged ? Status::Damaged : Status::Failed;
}

}  // namespace

Command DiffCommand() {
    return {"diff",
            "Find the first place where two recordings differ",
            "diff mine.tactus theirs.tactus",
            {{.names = "A", .value = "", .help = "One recording", .required = true},
             {.names = "B", .value = "", .help = "The other", .required = true}},
            DiffFiles};
}

}  // namespace tactus::detail
