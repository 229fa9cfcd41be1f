#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/command.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/reload.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/cli/serve.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/files/user_files.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {
namespace {

/// Each stretch after a reload has a file of its own, beside the first.
std::string ChooseRecordingPath(Invocation& invocation, const std::optional<std::string>& chosen) {
    if (invocation.handoff && !invocation.handoff->recordings.empty()) {
        // A clean build may have removed the folder.
        const auto part = FreeNameBeside(NativePath(invocation.handoff->recordings.front()), "part");
        if (MakeNewFile(part)) return part.string();
    } else if (chosen) {
        return *chosen;
    }
    const auto folder = RecordingFolder(invocation.game.Name(), std::getenv("XDG_STATE_HOME"), std::getenv("HOME"));
    const Arguments& arguments = invocation.arguments;
    return StartKeptRecording(folder, std::time(nullptr), limits::keptRecordings,
                              arguments.Text("--resume").value_or(arguments.Text("FILE").value_or("")));
}

std::chrono::nanoseconds ProcessorTime() {
    using Ticks = std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>;
    return Ticks{std::clock()};
}

Options HostingOptions() { return Options{{"--name", "NAME", "The name of the player who hosts"}} + ServingOptions(); }

bool IsHosting(const Arguments& arguments) {
    const bool listens = arguments.Has("--listen");
    for (const Option& option : HostingOptions()) {
        if (!listens && arguments.Has(option.names)) throw InputError(option.names + " needs --listen");
    }
    if (listens && arguments.Has("--reload"))
        throw InputError("--reload would drop the guests of --listen; give one of the two");
    if (listens && arguments.Has("--as"))
        throw InputError("the player who hosts takes a seat as any other; leave --as out");
    if (arguments.Text("--name").value_or("").size() > limits::nameBytes)
        throw InputError("a name can have at most " + std::to_string(limits::nameBytes) + " bytes");
    return listens;
}

void PlayAsHost(SceneRun& run, Server& server, Display& display) {
    Invocation& invocation = run.invocation;
    std::optional<HostedSession> session;
    const auto log = [&](const std::string& line) {
        if (!session) return static_cast<void>(invocation.console.err << line << '\n' << std::flush);
        session->Note(line);
        display.Wake();
    };
    const auto onFrame = [&](const FrameResult& /*frame*/) {
        session->NoteFrame();
        display.Wake();
    };
    const auto done = [&] {
        session->End();
        display.Wake();
    };
    server.Start({.log = log, .onFrame = onFrame, .gameOver = [&] { run.FinishRecording(); }, .done = done});
    Announce(invocation, server);
    session.emplace(server.GetRoom(), run.manager, invocation.arguments.Text("--name").value_or(""),
                    [&] { server.Stop(); });
    session->Invite(server.GetLink().ToText());
    run.outputs.PassTo(*session);
    display.Run(*session);
    if (server.GetError()) std::rethrow_exception(server.GetError());

    ReportServer(invocation, server);
}

void PlayAlone(SceneRun& run, EventLoop& loop, Display& display, Rate fps, int player, std::optional<Handoff> reload) {
    LiveSession session{run.manager, fps, ProcessorTime, player};
    session.Note(DescribeStart(run.invocation, run.notes));
    run.outputs.PassTo(session);
    std::optional<Reloader> reloader;
    const auto complete = [&](Handoff& handoff) {
        if (const std::string blocker = SimulationOf(run.manager).snapshots.Blocker(); !blocker.empty())
            throw Error("no snapshot can be taken while " + blocker);
        handoff.scenario = Scenario::From(run.manager);
    };
    if (reload) reloader.emplace(run.invocation, loop, display, session, std::move(*reload), complete);
    display.Run(session);
    run.FinishRecording();
}

std::string Farewell(const std::vector<std::string>& recordings) {
    std::string lines;
    for (const std::string& path : recordings) lines += "recorded to " + Printable(path) + '\n';
    return lines;
}

/// Records what `play` does, to the last of the recordings, and says where they are however it ends.
Status PlayRecorded(SceneRun& run, Display& display, const std::vector<std::string>& recordings,
                    const std::function<void()>& play) {
    Invocation& invocation = run.invocation;
    run.Record(recordings.back(), ReadRecorderOptions(invocation, true));
    invocation.result.Add("recording", recordings.back());
    LetGo(run.manager);
    try {
        play();
    } catch (...) {
        display.Close();
        invocation.console.err << Farewell(recordings);
        if (invocation.arguments.Has("--reload"))
            invocation.console.err << "to carry on from before the failure, add: --resume "
                                   << ShellWord(recordings.back()) << '\n';
        throw;
    }
    display.Close();
    if (invocation.successor && invocation.signal == 0) {
        run.outputs.FinishSaves();
        return Status::Good;
    }
    run.Warn();
    run.outputs.Report();
    invocation.Print(Farewell(recordings));
    return Status::Good;
}

Status Play(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    Launch launch = ReadLaunch(invocation);
    // Every client gets the assets, and any of them can make the game save. A recording's save may be a stranger's.
    const bool keepsSaves = !arguments.Has("--listen") && !arguments.Has("--resume");
    const SavePaths saves = ReadSaves(invocation, launch, keepsSaves ? SaveHome::DataFolder : SaveHome::Nowhere);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation, true);
    const auto keyHold = arguments.Time("--key-hold").value_or(defaultKeyHold);
    const auto player = static_cast<int>(arguments.Count("--as", 1, limits::players).value_or(1));
    std::optional<ServerOptions> hosting;
    if (IsHosting(arguments)) hosting = ReadServerOptions(invocation);
    std::optional<Handoff> reload = ReadReload(invocation);
    std::unique_ptr<Resumption> resumption = ReadResumption(invocation, recorderOptions);
    const std::optional<std::string> chosenPath = invocation.ClaimOutput("--record", Output::Recording);
    Display::Expect(invocation, "play", "use: " + invocation.program + " run " + launch.scene + " --for 10s --screen");

    SceneRun run{invocation, launch, saves, std::move(resumption)};
    EventLoop loop{invocation};
    std::optional<Server> server;
    if (hosting) {
        SettleRoom(hosting->room, run, {.fps = launch.fps});
        if (hosting->room.mostPlayers == 0)
            throw InputError("--max-players must leave a seat for the player who hosts");
        server.emplace(loop.Executor(), run.manager, std::move(*hosting));
    }
    std::vector<std::string> recordings = reload ? reload->recordings : std::vector<std::string>{};
    recordings.push_back(ChooseRecordingPath(invocation, chosenPath));
    if (reload) reload->recordings = recordings;
    Display display{invocation, loop, {.keyHold = keyHold, .finalMessage = Farewell(recordings)}};
    return PlayRecorded(run, display, recordings, [&] {
        server ? PlayAsHost(run, *server, display)
               : PlayAlone(run, loop, display, launch.fps, player, std::move(reload));
    });
}

}  // namespace

Status PlayOn(Invocation& invocation, std::unique_ptr<Resumption> resumption, int player, EventLoop& loop,
              Display& display) {
    std::optional<Handoff> reload = ReadReload(invocation);
    invocation.handoff.reset();
    SceneRun run{invocation, {}, {}, std::move(resumption)};
    run.notes.insert(run.notes.begin(), fmt::format("you have taken over at {:.2f}s", ToSeconds(run.manager.Now())));
    const std::vector recordings{ChooseRecordingPath(invocation, {})};
    if (reload) {
        reload->recordings = recordings;
        reload->words = {"play", "--reload", "--resume=" + *invocation.arguments.Text("FILE"),
                         fmt::format("--as={}", player)};
        for (const std::string& asset : invocation.arguments.All("--asset"))
            reload->words.push_back("--asset=" + asset);
    }
    return PlayRecorded(run, display, recordings,
                        [&] { PlayAlone(run, loop, display, Pacing{}.fps, player, std::move(reload)); });
}

Command PlayCommand() {
    return {"play", "Play a scene, and record it (the default command)", "play SCENE --record game.tactus",
            LaunchOptions(SceneIs::Optional) + ResumeOptions() + RecordOptions() +
                Options{ReloadOption(),
                        {"--as", "N", "Be this player (default: 1)"},
                        SaveOption(),
                        {"--key-hold", "TIME",
                         "How long one stroke holds a key, in a terminal that reports no releases (default: 150ms)"},
                        {"--listen", "HOST:PORT", "Also serve it, for others to join from a link"}} +
                HostingOptions(),
            Play};
}

namespace {

void WarnOfUnfedEvents(Invocation& invocation, const EventList& events, std::chrono::nanoseconds end) {
    const std::size_t late = events.Count() - (end == 0ns ? 0 : events.CountUpTo(end));
    if (late == 0 || invocation.signal != 0) return;
    invocation.Warn(fmt::format("the run ended at {}, before {} of the script's events; the last is at {}",
                                FormatDuration(end), late, FormatDuration(events.InstantOf(events.Count() - 1))));
}

std::string DescribeRun(const RunLength& length, const SceneManager& manager, std::chrono::nanoseconds start) {
    if (length.Time()) return DescribeProgress(manager.Now() - start, length.Time());
    const double done =
        static_cast<double>(length.TicksSeen()) / static_cast<double>(std::max<std::uint64_t>(*length.Ticks(), 1));
    return fmt::format("tick {} of {} ({:.0f}%)", length.TicksSeen(), *length.Ticks(), 100 * done);
}

Status RunHeadless(Invocation& invocation) {
    ExpectSceneOrResume(invocation);
    Launch launch = ReadLaunch(invocation);
    RunLength length = ReadLength(invocation.arguments);
    const double speed = invocation.arguments.Speed("--speed").value_or(flatOut);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation);
    const std::shared_ptr<EventList> events = ReadInputs(invocation);
    const int viewer = ReadViewer(invocation.arguments);
    std::unique_ptr<Resumption> resumption = ReadResumption(
        invocation, invocation.arguments.Has("--record") ? std::optional{recorderOptions} : std::nullopt);
    const SavePaths saves = ReadSaves(invocation, launch, SaveHome::Nowhere);
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);

    // The trace's file is claimed before the scene starts, since that may write a save. Its tracer must go first.
    std::optional<SceneRun> started;
    TraceOption trace{invocation};
    SceneRun& run = started.emplace(invocation, launch, saves, std::move(resumption));
    SceneManager& manager = run.manager;
    EventLoop loop{invocation};
    Runner runner{loop.Executor(), manager, length.Begin(manager, {.speed = speed, .fps = launch.fps})};
    const std::chrono::nanoseconds start = manager.Now();
    if (start > 0ns) events->Postpone(start, EventsToLetGo(manager));
    SimulationOf(manager).FeedAll(events);

    trace.Begin(manager);
    run.Record(recordPath, recorderOptions);
    if (length.Ticks()) runner.OnFrame([&](const FrameResult&) { length.Watch(manager); });
    const RunResult result = loop.Run(runner, [&] { return DescribeRun(length, manager, start); });
    run.FinishRecording();
    trace.Finish();

    if (result.dropped > 0ns)
        invocation.Warn(fmt::format("the run fell {} behind its speed", FormatDuration(result.dropped)));
    WarnOfUnfedEvents(invocation, *events, manager.Now());
    run.Warn();
    ReportScreen(invocation, manager, viewer);
    ReportState(invocation, manager);
    run.outputs.Report();
    return Status::Good;
}

}  // namespace

Command RunCommand() {
    return {"run", "Run a scene without a screen", "run SCENE --for 10s --seed 7 --record game.tactus",
            LaunchOptions(SceneIs::RequiredUnlessResumed) + ResumeOptions() + LengthOptions() +
                Options{{"--speed", "X", "Seconds of timeline in a second, or max (default: max)"},
                        InputsOption(),
                        SaveOption(),
                        AllOption(),
                        ScreenOption(),
                        ViewerOption()} +
                RecordOptions() + TraceOption::CommandOptions(),
            RunHeadless};
}

namespace {

Status ListScenes(Invocation& invocation) {
    const std::vector<std::string> keys = invocation.game.SceneKeys();
    std::size_t width = 0;
    for (const std::string& key : keys) width = std::max(width, key.size());
    Value list = Value::List();
    for (const std::string& key : keys) {
        const std::string& description = invocation.game.SceneDescription(key);
        invocation.Print(Trim(fmt::format("{:{}}  {}", Printable(key), width, Printable(description))));
        list.Append(Value::Object().Add("key", key).Add("description", description));
    }
    invocation.result.Add("scenes", std::move(list));
    return Status::Good;
}

}  // namespace

Command ScenesCommand() {
    return {"scenes", "List the scenes; the first is the default", "scenes", {}, ListScenes, false};
}

}  // namespace tactus::detail
