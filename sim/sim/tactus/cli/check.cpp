#include <chrono>
#include <csignal>
#include <filesystem>
#include <sstream>

#include <fmt/format.h>

#include <tactus/analysis/check.hpp>
#include <tactus/analysis/explorer.hpp>
#include <tactus/analysis/shrink.hpp>
#include <tactus/cli/command.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/process/system.hpp>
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

std::string ReadFolder(const Arguments& arguments) {
    std::string folder = arguments.Text("--out").value_or("");
    std::error_code error;
    if (!folder.empty()) std::filesystem::create_directories(NativePath(folder), error);
    if (error) throw InputError("--out: cannot make the folder " + Quote(folder) + ": " + error.message());
    return folder;
}

std::string KeepFinding(Invocation& invocation, const std::string& folder, const std::string& name,
                        std::string_view bytes) {
    std::string path = (NativePath(folder) / NativePath(name)).string();
    // The recording that a search began from may be an earlier finding.
    if (const auto resumed = invocation.arguments.Text("--resume"); resumed && IsSameFile(*resumed, path))
        path.insert(path.rfind('.'), "-again");
    invocation.ClaimOutput(path, "a finding", Output::Recording);
    RecordingOutput{path, invocation.Warner()}.Write(bytes);
    return path;
}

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
    options.folder = ReadFolder(arguments);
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
    const auto keep = std::bind_front(KeepFinding, std::ref(invocation), options.folder);
    Progress progress{invocation.console};
    const auto onRun = [&](const CheckReport& soFar) {
        progress.Show([&] { return fmt::format("{} runs, {}", soFar.runs, DescribeProgress(soFar.simulated)); });
    };
    const CheckReport report = Check(invocation.game, launch.scene, options, {keep, onRun});
    progress.Wipe();

    invocation.Print(report.ToText());
    invocation.result.Add("passed", report.Passed()).Add("runs", report.runs);
    invocation.result.Add("simulated_ns", report.simulated.count()).Add("findings", FindingsAsValue(report));
    invocation.result.Add("searched_steps", report.searchedSteps).Add("not_run", Value::ListOf(report.notRun));
    return report.Passed() ? Status::Good : Status::Failed;
}

}  // namespace

namespace {

volatile std::sig_atomic_t stopSignal = 0;

/// While it exists, a first SIGINT or SIGTERM only asks for the end. A Watchdog cannot serve, since its thread and its
/// pipe would not survive the search's forks.
class StopRequests {
public:
    StopRequests() {
        stopSignal = 0;
        for (auto& [number, before] : handlers) {
            before = std::signal(number, [](int caught) { stopSignal = caught; });
            if (before == SIG_IGN) std::signal(number, SIG_IGN);
        }
    }
    StopRequests(const StopRequests&) = delete;
    StopRequests& operator=(const StopRequests&) = delete;
    ~StopRequests() {
        for (const auto& [number, before] : handlers) std::signal(number, before);
    }

    /// `timeout` sends its signal twice, so a second one ends the program only after a moment.
    bool IsAsked() {
        if (stopSignal == 0) return false;
        const auto now = std::chrono::steady_clock::now();
        if (!asked) asked = now;
        if (now - *asked > 500ms) std::signal(stopSignal, SIG_DFL);
        return true;
    }

private:
    std::optional<std::chrono::steady_clock::time_point> asked;
    std::array<std::pair<int, void (*)(int)>, 2> handlers{{{SIGINT, nullptr}, {SIGTERM, nullptr}}};
};

ExploreOptions ReadExploreOptions(const Arguments& arguments, const Launch& launch) {
    ExploreOptions options{.settings = launch.settings, .fps = launch.fps, .until = arguments.All("--until")};
    options.steps = arguments.Count("--steps", 1, std::uint64_t{1} << 60U).value_or(options.steps);
    options.players = static_cast<int>(arguments.Count("--players", 1, limits::players).value_or(1));
    options.cells = arguments.List("--cells");
    options.prefer = arguments.Text("--prefer").value_or("");
    options.map = arguments.List("--map");
    options.findsDeadEnds = arguments.Has("--dead-ends");
    options.jobs = static_cast<std::size_t>(arguments.Count("--jobs", 1, limits::threads).value_or(UsableCores()));
    if (arguments.Has("--patience")) options.patience = ReadPatience(arguments);
    return options;
}

/// The recording of --resume up to its moment; nothing without that option.
std::optional<Scenario> ReadResumed(Invocation& invocation) {
    const std::unique_ptr<Resumption> resumption =
        ReadResumption(invocation, RecorderOptions{.keyframeEvery = limits::timelineEnd});
    if (!resumption) return std::nullopt;
    const auto prepare = [&](ChildLink& link) {
        resumption->Prepare([&] { return ++link.calls > 0; });
        resumption->RecordTo(link.send).Finish();
        return ToBytes(resumption->Notes());
    };
    const ChildResult result = RunInChild(prepare, {.quiet = true});
    if (!result.death.empty()) throw Error("the game " + result.death + " before that moment; give an earlier --at");
    for (const std::string& note : FromBytes<std::vector<std::string>>(result.answer)) invocation.Warn(note);
    std::istringstream recording{result.sent};
    return Scenario::Read(recording);
}

Value DiscoveriesAsValue(const std::vector<Discovery>& discoveries) {
    Value list = Value::List();
    for (const Discovery& found : discoveries) {
        Value item = Value::Object();
        item.Add("name", found.name).Add("steps", found.steps ? Value{*found.steps} : Value{});
        list.Append(std::move(item.Add("recording", found.recording.empty() ? Value{} : Value{found.recording})));
    }
    return list;
}

Status ExploreScene(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const Launch launch = ReadLaunch(invocation);
    const ExploreOptions options = ReadExploreOptions(arguments, launch);
    const std::string folder = ReadFolder(arguments);
    std::optional<Scenario> resumed = ReadResumed(invocation);
    const Scenario start = resumed ? std::move(*resumed) : StartOf(invocation.game, launch.scene, launch.settings);

    Progress progress{invocation.console};
    StopRequests stopRequests;
    const auto began = std::chrono::steady_clock::now();
    std::string shrinking;
    const auto goesOn = [&](const SearchProgress& done) {
        progress.Show([&] {
            if (!shrinking.empty()) return "shrinking the recording of " + Excerpt(shrinking);
            const auto budget = static_cast<double>(options.steps * (options.findsDeadEnds ? 2 : 1));
            const double left = ToSeconds(std::chrono::steady_clock::now() - began) *
                                (budget / static_cast<double>(done.steps + 1) - 1);
            return fmt::format("{} steps, {} states kept, {} goals reached, at most {:.0f}s left", done.steps,
                               done.states, done.goals, std::max(left, 0.0));
        });
        return !stopRequests.IsAsked();
    };
    const ExploreReport report = Explore(invocation.game, start, options,
                                         {std::bind_front(KeepFinding, std::ref(invocation), folder), goesOn,
                                          [&](const std::string& name) { shrinking = name; }});
    progress.Wipe();
    invocation.signal = stopSignal;

    invocation.Print(report.ToText());
    Value& result = invocation.result;
    result.Add("passed", report.Passed()).Add("steps", report.steps).Add("states", report.states);
    result.Add("failures", DiscoveriesAsValue(report.failures)).Add("goals", DiscoveriesAsValue(report.goals));
    result.Add("dead_ends", DiscoveriesAsValue(report.deadEnds)).Add("notes", Value::ListOf(report.notes));
    if (!options.map.empty()) result.Add("map", report.map);
    return report.Passed() ? Status::Good : Status::Failed;
}

}  // namespace

Command ExploreCommand() {
    return {
        "explore", "Search a game for failures and for ways to its goals", "explore SCENE --until 'score>100'",
        LaunchOptions(SceneIs::Optional) + ResumeOptions() +
            Options{
                {"--steps", "N", "The budget, in frames (default: 1000000)"},
                {"--until", "CONDITION",
                 "A goal, such as outcome=Won or gold>=100; the search ends once it has them all", true},
                {"--players", "N", "How many seats to play (default: 1)"},
                {"--cells", "PATH/SIZE,...", "A hint: these fields together, so rounded, tell states apart", true},
                {"--prefer", "PATH", "A hint: keep the state in which this is greater, or with -PATH less"},
                {"--dead-ends", "", "Also list the places from which a goal can no longer be reached"},
                {"--map", "X,Y", "Draw where the search has been, by two fields"},
                {"--jobs", "N", "How many threads search; no result depends on it (default: one for each core)"},
                {"--patience", "TIME", "How long a burst of frames may take before it counts as hung (default: 10s)"},
                {"-o,--out", "FOLDER", "Where to leave the recordings (default: here)"}},
        ExploreScene};
}

Command CheckCommand() {
    return {
        "check", "Hunt for undeclared state, results that depend on pacing, and crashes", "check SCENE --for 1m",
        LaunchOptions(SceneIs::Required) +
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
