#include <sstream>

#include <fmt/format.h>

#include <tactus/analysis/shrink.hpp>
#include <tactus/cli/commands.hpp>
#include <tactus/cli/patience.hpp>
#include <tactus/cli/progress.hpp>
#include <tactus/cli/run_again.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/files/replacement_file.hpp>
#include <tactus/replay/replayer.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::detail {
namespace {

std::string ScriptOf(const Invocation& invocation, const Shrunk& shrunk, const std::string& path) {
    std::ostringstream text;
    ScriptWriter script{text};
    const Scenario& scenario = shrunk.scenario;
    for (const Event& event : scenario.events) script.Write(event);
    script.Finish();
    if (!scenario.header.startsFromKeyframe) {
        const Rate fps = shrunk.fps.value_or(scenario.FindFrameRate());
        text << "# " << CommandToRunAgain(invocation, scenario.header, scenario.End(), fps, path)
             << (shrunk.needsRender ? " --screen\n" : "\n");
    }
    return text.str();
}

std::string DescribeSize(const Scenario& scenario) {
    const std::size_t events = scenario.events.size();
    return fmt::format("{} event{} in {}", events, events == 1 ? "" : "s",
                       FormatDuration(scenario.End() - scenario.Start()));
}

Status ShrinkFile(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    std::ifstream file = invocation.OpenFile(*arguments.Text("FILE"));
    const std::string out = *invocation.ClaimOutput("--out", Output::Recording);
    const std::string scriptPath = arguments.Text("--script").value_or(out + ".txt");
    invocation.ClaimOutput(scriptPath, "--script");
    if (!arguments.Has("--script") && std::filesystem::exists(NativePath(scriptPath)) && !HoldsRecordingOrSnapshot(out))
        throw InputError(fmt::format("the script would overwrite {}; name its file with --script", Quote(scriptPath)));
    // Said now, and not after the work.
    for (const std::string& path : {out, scriptPath}) ExpectWritable(path);

    const Scenario scenario = Scenario::Read(file);
    ExpectReplayable(invocation.game, scenario.header);
    Progress progress{invocation.console};
    const Shrunk shrunk = Shrink(invocation.game, scenario, ReadPatience(arguments), [&](const Scenario& best) {
        progress.Show([&] { return "down to " + DescribeSize(best); });
    });
    progress.Wipe();
    const std::string& failure = shrunk.trial.mishap->message;
    if (shrunk.trial.recording.empty()) throw Error("no input is needed: " + failure);

    const std::string script = ScriptOf(invocation, shrunk, scriptPath);
    RecordingOutput{out, invocation.Warner()}.Write(shrunk.trial.recording);
    ReplaceFile(scriptPath, script);
    if (shrunk.needsRender)
        invocation.Warn("it fails only when it is drawn, so replay it on a terminal or with --screen");
    if (scenario.header.startsFromKeyframe) {
        invocation.Warn("the recording starts in mid-run, so the script alone does not fail");
    } else if (!shrunk.fps) {
        invocation.Warn("it fails only with the uneven frames that were recorded, so the script alone does not");
    }
    invocation.Print(fmt::format("{}\nfrom {} to {}, in {} trials\n{}wrote {} and {}", Printable(failure),
                                 DescribeSize(scenario), DescribeSize(shrunk.scenario), shrunk.trials, script,
                                 Printable(out), Printable(scriptPath)));
    invocation.result.Add("failure", failure).Add("events_before", scenario.events.size());
    invocation.result.Add("events", shrunk.scenario.events.size()).Add("length_ns", shrunk.scenario.End().count());
    invocation.result.Add("trials", shrunk.trials)
        .Add("inputs", script)
        .Add("recording", out)
        .Add("script", scriptPath);
    return Status::Good;
}

}  // namespace

Command ShrinkCommand() {
    return {"shrink",
            "Find the fewest inputs that throw or crash as a recording does",
            "shrink crash.tactus -o small.tactus",
            {{.names = "FILE", .value = "", .help = "The recording", .required = true},
             {.names = "-o,--out", .value = "FILE", .help = "Where to write the small recording", .required = true},
             {"--script", "FILE", "Where to write its inputs (default: the same name, and .txt)"},
             PatienceOption()},
            ShrinkFile};
}

}  // namespace tactus::detail
