#include <ostream>
#include <sstream>

#include <fmt/format.h>

#include <tactus/analysis/frame_rate.hpp>
#include <tactus/cli/commands.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/run_again.hpp>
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
    ReportScreen(invocation, player.Manager());
    ReportState(invocation, player.Manager(), invocation.arguments.List("--fields"));
    if (verdict.kind == Verdict::Kind::Same || verdict.now > at) return Status::Good;
    invocation.result.Add("verdict", ToValue(verdict));
    invocation.Print(verdict.ToText());
    return StatusOf(verdict);
}

Status Inspect(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    if (arguments.Has("--at") && arguments.Has("--inputs")) throw InputError("give --at or --inputs, not both");
    for (const std::string option : {"--screen", "--fields", "--all"}) {
        if (arguments.Has(option) && !arguments.Has("--at")) throw InputError(option + " needs --at TIME");
    }
    std::ifstream file = invocation.OpenFile(*arguments.Text("FILE"));
    if (const auto at = arguments.Time("--at")) return InspectInstant(invocation, file, *at);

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
             AllOption(),
             ScreenOption()},
            Inspect};
}

}  // namespace tactus::detail
