#include <filesystem>

#include <fmt/format.h>

#include <tactus/analysis/check.hpp>
#include <tactus/cli/commands.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/patience.hpp>
#include <tactus/cli/progress.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/recording_file.hpp>

namespace tactus::detail {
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

}  // namespace tactus::detail
