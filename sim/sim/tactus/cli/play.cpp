#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/command.hpp>
#include <tactus/cli/event_loop.hpp>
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

std::string NewRecordingPath(const Game& game) {
    const auto folder = RecordingFolder(game.Name(), std::getenv("XDG_STATE_HOME"), std::getenv("HOME"));
    return StartKeptRecording(folder, std::time(nullptr), limits::keptRecordings);
}

std::chrono::nanoseconds ProcessorTime() {
    using Ticks = std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>;
    return Ticks{std::clock()};
}

Options HostingOptions() { return Options{{"--name", "NAME", "The name of the player who hosts"}} + ServingOptions(); }

std::optional<ServerOptions> ReadHosting(Invocation& invocation, Rate fps) {
    if (!invocation.arguments.Has("--listen")) {
        for (const Option& option : HostingOptions()) {
            if (invocation.arguments.Has(option.names)) throw InputError(option.names + " needs --listen");
        }
        return std::nullopt;
    }
    ServerOptions options = ReadServerOptions(invocation, {.fps = fps});
    if (options.room.mostPlayers == 0) throw InputError("--max-players must leave a seat for the player who hosts");
    if (invocation.arguments.Text("--name").value_or("").size() > limits::nameBytes)
        throw InputError("a name can have at most " + std::to_string(limits::nameBytes) + " bytes");
    return options;
}

void PlayAsHost(SceneRun& run, Server& server, const TerminalOptions& terminal) {
    Invocation& invocation = run.invocation;
    std::optional<HostedSession> session;
    std::optional<Display> display;
    const auto log = [&](const std::string& line) {
        if (!display) return static_cast<void>(invocation.console.err << line << '\n' << std::flush);
        session->Note(line);
        display->Wake();
    };
    const auto onFrame = [&](const FrameResult& /*frame*/) {
        session->NoteFrame();
        display->Wake();
    };
    const auto done = [&] {
        session->End();
        display->Wake();
    };
    server.Start({.log = log, .onFrame = onFrame, .gameOver = [&] { run.FinishRecording(); }, .done = done});
    session.emplace(server.GetRoom(), run.manager, invocation.arguments.Text("--name").value_or(""),
                    [&] { server.Stop(); });
    session->Note("others can join " + server.Where().ToText());
    invocation.result.Add("address", server.Where().ToText());
    run.outputs.PassTo(*session);
    display.emplace(invocation, run.loop, *session, terminal).Run();
    if (server.GetError()) std::rethrow_exception(server.GetError());

    ReportServer(invocation, server);
}

Status Play(Invocation& invocation) {
    Launch launch = ReadLaunch(invocation);
    // Every client gets the assets, and any of them can make the game save.
    const SavePaths saves =
        ReadSaves(invocation, launch, invocation.arguments.Has("--listen") ? SaveHome::Nowhere : SaveHome::DataFolder);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation, true);
    const auto keyHold = invocation.arguments.Time("--key-hold").value_or(defaultKeyHold);
    std::optional<ServerOptions> hosting = ReadHosting(invocation, launch.fps);
    const std::optional<std::string> chosenPath = invocation.ClaimOutput("--record", Output::Recording);
    Display::Expect(invocation, "play", "use: " + invocation.program + " run " + launch.scene + " --for 10s --screen");

    SceneRun run{invocation, launch, saves};
    std::optional<Server> server;
    if (hosting) server.emplace(run.loop.Executor(), run.manager, std::move(*hosting));
    const std::string path = chosenPath ? *chosenPath : NewRecordingPath(invocation.game);
    run.Record(path, recorderOptions);
    const std::string farewell = "recorded to " + Printable(path) + '\n';
    invocation.result.Add("recording", path);
    try {
        const TerminalOptions terminal{.keyHold = keyHold, .finalMessage = farewell};
        if (server) {
            PlayAsHost(run, *server, terminal);
        } else {
            LiveSession session{run.manager, launch.fps, ProcessorTime};
            run.outputs.PassTo(session);
            Display{invocation, run.loop, session, terminal}.Run();
            run.FinishRecording();
        }
    } catch (...) {
        invocation.console.err << farewell;
        throw;
    }
    run.Warn();
    run.outputs.Report();
    invocation.Print(farewell);
    return Status::Good;
}

}  // namespace

Command PlayCommand() {
    return {
        "play", "Play a scene, and record it (the default command)", "play SCENE --record game.tactus",
        LaunchOptions(false) + RecordOptions() +
            Options{SaveOption(),
                    {"--key-hold", "TIME",
                     "How long one stroke holds a key, in a terminal that reports no releases (default: 150ms)"},
                    {"--listen", "HOST:PORT", "Also serve it, for others to `join`; beyond loopback needs a token"}} +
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

std::string DescribeRun(const RunLength& length, const SceneManager& manager) {
    if (length.Time()) return DescribeProgress(manager.Now(), length.Time());
    const double done =
        static_cast<double>(length.TicksSeen()) / static_cast<double>(std::max<std::uint64_t>(*length.Ticks(), 1));
    return fmt::format("tick {} of {} ({:.0f}%)", length.TicksSeen(), *length.Ticks(), 100 * done);
}

Status RunHeadless(Invocation& invocation) {
    Launch launch = ReadLaunch(invocation);
    RunLength length = ReadLength(invocation.arguments);
    const double speed = invocation.arguments.Speed("--speed").value_or(flatOut);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation);
    const std::shared_ptr<const EventList> events = ReadInputs(invocation);
    const SavePaths saves = ReadSaves(invocation, launch, SaveHome::Nowhere);
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);

    // The trace's file is claimed before the scene starts, since that may write a save. Its tracer must go first.
    std::optional<SceneRun> started;
    TraceOption trace{invocation};
    SceneRun& run = started.emplace(invocation, launch, saves);
    SceneManager& manager = run.manager;
    Runner runner{run.loop.Executor(), manager, length.Begin(manager, {.speed = speed, .fps = launch.fps})};
    SimulationOf(manager).FeedAll(events);

    trace.Begin(manager);
    run.Record(recordPath, recorderOptions);
    if (length.Ticks()) runner.OnFrame([&](const FrameResult&) { length.Watch(manager); });
    const RunResult result = run.loop.Run(runner, [&] { return DescribeRun(length, manager); });
    run.FinishRecording();
    trace.Finish();

    if (result.dropped > 0ns)
        invocation.Warn(fmt::format("the run fell {} behind its speed", FormatDuration(result.dropped)));
    WarnOfUnfedEvents(invocation, *events, manager.Now());
    run.Warn();
    ReportScreen(invocation, manager);
    ReportState(invocation, manager);
    run.outputs.Report();
    return Status::Good;
}

}  // namespace

Command RunCommand() {
    return {"run", "Run a scene without a screen", "run SCENE --for 10s --seed 7 --record game.tactus",
            LaunchOptions(true) + LengthOptions() +
                Options{{"--speed", "X", "Seconds of timeline in a second, or max (default: max)"},
                        InputsOption(),
                        SaveOption(),
                        AllOption(),
                        ScreenOption()} +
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
