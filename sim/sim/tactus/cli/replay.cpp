#include <ostream>
#include <sstream>

#include <fmt/format.h>

#include <tactus/analysis/scenario.hpp>
#include <tactus/cli/command.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/reload.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/session/replay_session.hpp>

namespace tactus::detail {
namespace {

/// Shows a replay until the viewer leaves. If they take over, gives the status of their game.
std::optional<Status> View(Invocation& invocation, ReplaySession& session, EventLoop& loop, Display& display,
                           const std::function<std::unique_ptr<std::istream>()>& reopen,
                           const std::function<void()>& afterViewing) {
    session.View().chosenFields = invocation.arguments.List("--fields");
    session.resume = [&](std::chrono::nanoseconds at) {
        return std::make_unique<Resumption>(invocation.game, reopen(),
                                            Resumption::Options{at, {}, ReadRecorderOptions(invocation, true)});
    };
    display.Run(session);
    afterViewing();
    if (!session.HasTakenOver() || invocation.signal != 0) {
        display.Close();
        return std::nullopt;
    }
    return PlayOn(invocation, session.TakeResumption(), std::max(session.Viewer(), 1), loop, display);
}

/// The state at --from, with the recording's frames and events from there to --to.
Scenario ReadStretch(Invocation& invocation, std::vector<std::string>& notes) {
    const Arguments& arguments = invocation.arguments;
    std::ifstream file = invocation.OpenFile(*arguments.Text("FILE"));
    const Scenario whole = Scenario::Read(file);
    Resumption start{invocation.game,
                     std::make_unique<std::ifstream>(OpenToRead(*arguments.Text("FILE"))),
                     {.at = arguments.Time("--from").value_or(whole.Start())}};
    start.Prepare();
    notes = start.Notes();
    SceneManager& manager = start.Manager();
    const auto after = [&](std::chrono::nanoseconds at) {
        return std::ranges::upper_bound(whole.frames, at, {}, &PlannedFrame::end);
    };
    auto first = after(manager.Now());
    const auto last = after(arguments.Time("--to").value_or(whole.End()));
    const Simulation& simulation = SimulationOf(manager);
    while (first < last && !simulation.IsJustOpened() && !simulation.snapshots.Blocker().empty())
        RunPlannedFrame(manager, whole.events, *first++);
    if (first >= last) {
        const std::string blocker = simulation.snapshots.Blocker();
        throw InputError(blocker.empty()
                             ? "there is no frame between --from and --to"
                             : "the stretch has no moment to start from, because no snapshot can be taken while " +
                                   blocker);
    }
    Scenario stretch = Scenario::From(manager);
    stretch.events = whole.events;
    stretch.frames.assign(first, last);
    stretch.CutTo(stretch.frames.size());
    return stretch;
}

/// Runs the stretch under this build, and gives the recording of that, which the viewer can then seek in as in any.
std::string RecordStretch(const Invocation& invocation, const Scenario& stretch, std::vector<std::string>& notes) {
    SceneManager manager = ManagerFor(invocation.game, stretch.header);
    std::ranges::move(stretch.Open(manager), std::back_inserter(notes));
    std::ostringstream bytes;
    Recorder recorder{manager, bytes};
    try {
        for (const PlannedFrame& frame : stretch.frames) {
            if (!manager.HasQuit()) RunPlannedFrame(manager, stretch.events, frame);
        }
    } catch (const SimulationError& failure) {
        notes.emplace_back(failure.what());
    }
    recorder.Finish();
    std::ranges::move(UnreadFiles(invocation.arguments, manager), std::back_inserter(notes));
    return std::move(bytes).str();
}

Status LoopStretch(Invocation& invocation, Handoff reload) {
    const Arguments& arguments = invocation.arguments;
    for (const std::string option : {"--record", "--trace", "--headless", "--screen", "--all", "--json"}) {
        if (arguments.Has(option)) throw InputError("--reload is for the viewer, and does not go with " + option);
    }
    const Handoff* const earlier = invocation.handoff.get();
    const ViewerState state =
        earlier != nullptr ? earlier->view : ViewerState{arguments.Speed("--speed").value_or(1), ReadViewer(arguments)};
    for (const auto& [name, path] : arguments.Pairs("--asset")) {
        if (earlier == nullptr) invocation.ReadFile(path);
    }
    Display::Expect(invocation, "--reload", "leave it out");
    std::vector<std::string> notes;
    reload.scenario = earlier != nullptr ? earlier->scenario : ReadStretch(invocation, notes);
    const std::string recording = RecordStretch(invocation, reload.scenario, notes);

    std::istringstream stream{recording};
    Player player{invocation.game, stream};
    ReplaySession session{player, state.speed};
    ReplayView& view = session.View();
    session.loops = true;
    view.viewer = state.viewer;
    view.panel = static_cast<ReplayView::Panel>(state.panel);
    view.firstField = state.firstField;
    view.paused = state.pausedAt.has_value();
    if (state.pausedAt) session.Seek(*state.pausedAt);
    session.Note(DescribeStart(invocation, notes));
    const auto complete = [&](Handoff& handoff) {
        handoff.view = {view.speed, view.viewer, static_cast<int>(view.panel), view.firstField,
                        view.paused && player.GetVerdict().kind == Verdict::Kind::Same
                            ? std::optional{session.Position()}
                            : std::nullopt};
    };
    EventLoop loop{invocation};
    Display display{invocation, loop};
    std::optional<Reloader> reloader{std::in_place, invocation, loop, display, session, std::move(reload), complete};
    const auto reopen = [&] { return std::make_unique<std::istringstream>(recording); };
    return View(invocation, session, loop, display, reopen, [&] { reloader.reset(); }).value_or(Status::Good);
}

Status Replay(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    PlayerOptions options{.verify = !arguments.Has("--no-verify")};
    options.newestRules = !options.verify && arguments.Has("--record");
    options.until = arguments.Time("--to").value_or(options.until);
    if (arguments.Time("--from") > options.until) throw InputError("--from must not be after --to");
    if (std::optional<Handoff> reload = ReadReload(invocation)) return LoopStretch(invocation, std::move(*reload));
    if (arguments.Has("--asset")) throw InputError("a recording has its own assets, so --asset needs --reload");
    const int viewer = ReadViewer(arguments);
    const double speed = arguments.Speed("--speed").value_or(arguments.Has("--record") ? flatOut : 1);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation);
    std::ifstream file = invocation.OpenFile(*arguments.Text("FILE"));
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);
    Player player{invocation.game, file, options};
    if (arguments.Has("--from")) SeekTo(invocation, player, "--from");
    const bool hasViewer =
        Display::IsPossible(invocation) && !arguments.Has("--headless") && !invocation.json && !recordPath;
    TraceOption trace{invocation, hasViewer};
    SceneManager& manager = player.Manager();

    trace.Begin(manager);
    std::optional<RecordingFile> recording;
    if (recordPath && !manager.HasFailed())
        recording.emplace(manager, *recordPath, recorderOptions, invocation.Warner());
    EventLoop loop{invocation};
    if (hasViewer) {
        ReplaySession session{player, speed};
        session.View().viewer = viewer;
        Display display{invocation, loop};
        const auto reopen = [&]() -> std::unique_ptr<std::istream> {
            if (options.verify) return std::make_unique<std::ifstream>(OpenToRead(*arguments.Text("FILE")));
            // What is on the screen may never have been in the recording.
            auto shown = std::make_unique<std::stringstream>();
            Recorder{manager, *shown}.Finish();
            return shown;
        };
        if (const auto played = View(invocation, session, loop, display, reopen, [&] { trace.Finish(); }))
            return *played;
    } else {
        Runner runner{loop.Executor(), player, {.speed = speed}};
        loop.Run(runner, [&] { return DescribeProgress(manager.Now()); });
        if (recording) recording->Finish();
        trace.Finish();
    }

    const Verdict& verdict = player.GetVerdict();
    if (options.verify) WarnOfUndeclaredState(invocation, manager);
    ReportScreen(invocation, manager, viewer);
    ReportState(invocation, manager);
    if (options.verify || verdict.kind != Verdict::Kind::Same) {
        invocation.result.Add("verdict", ToValue(verdict));
        invocation.Print(verdict.ToText());
        if (arguments.Has("--from")) invocation.Print("the frames that --from skipped were not checked");
    }
    return StatusOf(verdict);
}

}  // namespace

Command ReplayCommand() {
    return {"replay", "Play a recording, checking it as it goes", "replay game.tactus --speed 0.25",
            Options{{.names = "FILE", .value = "", .help = "The recording", .required = true},
                    {"--speed", "X", "Seconds of timeline in a second, or max (default: 1, or max with --record)"},
                    {"--headless", "", "Draw nothing, as when there is no terminal"},
                    {"--from", "TIME", "Start at the last frame that ends by this instant"},
                    {"--to", "TIME", "Stop at this instant"},
                    {"--no-verify", "", "Go on even if the game no longer does the same"},
                    {"--reload", "",
                     "Loop the stretch, and start it again in the new program or --asset file whenever one changes"},
                    {"--asset", "NAME=FILE", "With --reload, supply a file in place of the recording's asset", true},
                    AllOption(),
                    ScreenOption(),
                    ViewerOption()} +
                RecordOptions() + TraceOption::CommandOptions(),
            Replay};
}

namespace {

Status VerifyOne(Invocation& invocation, const std::string& path, Value& entry) {
    std::ifstream file = invocation.OpenFile(path);
    Player player{invocation.game, file};
    for (Progress progress{invocation.console}; player.Step();) {
        progress.Show([&] { return Printable(path) + ": " + DescribeProgress(player.Manager().Now()); });
    }
    const Verdict& verdict = player.GetVerdict();
    WarnOfUndeclaredState(invocation, player.Manager());
    entry.Add("verdict", ToValue(verdict)).Add("hash", FormatHash(player.Manager().Hash()));
    invocation.Print(fmt::format("{}: {}", Printable(path), verdict.ToText()));
    return StatusOf(verdict);
}

Status Verify(Invocation& invocation) {
    Status worst = Status::Good;
    Value entries = Value::List();
    for (const std::string& path : invocation.arguments.All("FILE")) {
        Value entry = Value::Object();
        entry.Add("file", path);
        Status status{};
        try {
            status = VerifyOne(invocation, path, entry);
        } catch (const Error& error) {
            status = StatusOf(std::current_exception());
            entry.Add("error", error.what());
            invocation.console.err << Printable(path) << ": " << Printable(error.what()) << '\n';
        }
        entries.Append(std::move(entry.Add("status", static_cast<int>(status))));
        // A difference matters most, and a file that is good as far as it goes least.
        if (worst == Status::Good || (status != Status::Good && status < worst)) worst = status;
    }
    invocation.result.Add("files", std::move(entries));
    return worst;
}

}  // namespace

Command VerifyCommand() {
    return {"verify",
            "Replay recordings flat out, and say where each first differs",
            "verify game.tactus",
            {{"FILE", "", "The recordings", true, true}},
            Verify};
}

}  // namespace tactus::detail
