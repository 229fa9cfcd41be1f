#include <chrono>
#include <filesystem>
#include <sstream>

#include <fmt/format.h>

#include <tactus/analysis/check.hpp>
#include <tactus/analysis/shrink.hpp>
#include <tactus/cli/command.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/replay/replayer.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::detail {

inline Option PatienceOption() {
    return {"--patience", "TIME", "How long one call of the game may take before it counts as hung (default: 30s)"};
}

inline std::chrono::nanoseconds ReadPatience(const Arguments& arguments) {
    const std::chrono::nanoseconds patience = arguments.Time("--patience").value_or(limits::checkPatience);
    if (patience.count() == 0) throw InputError("--patience must be more than 0");
    return patience;
}

namespace {

CheckOptions ReadCheckOptions(Invocation& invocation, const Launch& launch) {
    const Arguments& arguments = invocation.arguments;
    CheckOptions options{.settings = launch.settings, .fps = launch.fps};
    if (arguments.Has("--inputs")) {
        if (arguments.Has("--runs")) throw InputError("--runs is for random input; a script is run once");
        const std::shared_ptr<const EventList> script = ReadInputs(invocation);
        if (script->Count() > 0) options.length = script->InstantOf(script->Count() - 1) + 5s;
        options.inputs = script->First(script->CountUpTo(arguments.Time("--for").value_or(options.length)));
    }
    options.patience = ReadPatience(arguments);
    options.length = arguments.Time("--for").value_or(options.length);
    options.runs = static_cast<int>(arguments.Count("--runs", 1, 1'000'000).value_or(options.runs));
    options.folder = arguments.Text("--out").value_or("");
    if (!options.folder.empty() && !std::filesystem::is_directory(NativePath(options.folder))) {
        throw InputError("--out: there is no folder " + options.folder);
    }
    return options;
}

Value FindingsAsValue(const CheckReport& report) {
    Value list = Value::List();
    for (const Finding& finding : report.findings) {
        Value item = Value::Object();
        item.Add("kind", NameOf(finding.kind)).Add("fails", finding.Fails()).Add("scene", finding.scene);
        item.Add("tick", finding.tick).Add("what", finding.what).Add("advice", finding.advice);
        list.Append(std::move(item.Add("recording", finding.recording)));
    }
    return list;
}

Status CheckScene(Invocation& invocation) {
    const Launch launch = ReadLaunch(invocation);
    const CheckOptions options = ReadCheckOptions(invocation, launch);
    const auto keep = [&](const std::string& name, std::string_view bytes) {
        std::string path = (NativePath(options.folder) / NativePath(name)).string();
        invocation.ClaimOutput(path, "a finding", Output::Recording);
        RecordingOutput{path, invocation.Warner()}.Write(bytes);
        return path;
    };
    Progress progress{invocation.console};
    const auto onRun = [&](const CheckReport& soFar) {
        progress.Show([&] { return fmt::format("{} runs, {}", soFar.runs, DescribeProgress(soFar.simulated)); });
    };
    const CheckReport report = Check(invocation.game, launch.scene, options, {keep, onRun});
    progress.Wipe();

    invocation.Print(report.ToText());
    invocation.result.Add("passed", report.Passed()).Add("runs", report.runs);
    invocation.result.Add("simulated_ns", report.simulated.count()).Add("findings", FindingsAsValue(report));
    invocation.result.Add("not_run", Value::ListOf(report.notRun));
    return report.Passed() ? Status::Good : Status::Failed;
}

}  // namespace

Command CheckCommand() {
    return {
        "check", "Hunt for undeclared state, results that depend on pacing, and crashes", "check SCENE --for 1m",
        LaunchOptions(true) +
            Options{{"--for", "TIME", "The length of a run (default: 20s, or 5s past the script)"},
                    {"--runs", "N", "How many runs of random input; a game that quits early starts again (default: 3)"},
                    {"--inputs", "SCRIPT", "Feed this in place of random input"},
                    PatienceOption(),
                    {"-o,--out", "FOLDER", "Where to leave the recording of each finding (default: here)"}},
        CheckScene};
}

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
    // Fail now on a path that cannot be written, not after the work.
    for (const std::string& path : {out, scriptPath}) ExpectWritable(path);

    const Scenario scenario = Scenario::Read(file);
    ExpectReplayable(invocation.game, scenario.header);
    Progress progress{invocation.console};
    const Shrunk shrunk = Shrink(invocation.game, scenario, ReadPatience(arguments), [&](const Scenario& best) {
        progress.Show([&] { return "down to " + DescribeSize(best); });
    });
    progress.Wipe();
    const std::string& failure = shrunk.trial.failure->message;
    if (shrunk.trial.recording.empty()) throw Error("no input is needed: " + failure);

    const std::string script = ScriptOf(invocation, shrunk, scriptPath);
    RecordingOutput{out, invocation.Warner()}.Write(shrunk.trial.recording);
    WriteWhole(scriptPath, script);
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
