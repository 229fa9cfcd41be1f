#include <cstdlib>
#include <ctime>
#include <ostream>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/cli/serving.hpp>
#include <tactus/cli/showing.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/kept_recordings.hpp>
#include <tactus/session/hosted_session.hpp>
#include <tactus/session/live_session.hpp>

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
    std::optional<Showing> showing;
    const auto log = [&](const std::string& line) {
        if (!showing) return static_cast<void>(invocation.console.err << line << '\n' << std::flush);
        session->Note(line);
        showing->Wake();
    };
    const auto onFrame = [&](const FrameResult& /*frame*/) {
        session->NoteFrame();
        showing->Wake();
    };
    const auto done = [&] {
        session->End();
        showing->Wake();
    };
    server.Start({.log = log, .onFrame = onFrame, .gameOver = [&] { run.FinishRecording(); }, .done = done});
    session.emplace(server.GetRoom(), run.manager, invocation.arguments.Text("--name").value_or(""),
                    [&] { server.Stop(); });
    session->Note("others can join " + server.Where().ToText());
    invocation.result.Add("address", server.Where().ToText());
    run.outputs.PassTo(*session);
    showing.emplace(invocation, run.loop, *session, terminal).Run();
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
    Showing::Expect(invocation, "play", "use: " + invocation.program + " run " + launch.scene + " --for 10s --screen");

    SceneRun run{invocation, launch, saves};
    std::optional<Server> server;
    if (hosting) server.emplace(run.loop.Executor(), run.manager, std::move(*hosting));
    const std::string path = chosenPath ? *chosenPath : NewRecordingPath(invocation.game);
    run.Record(path, recorderOptions);
    const std::string farewell = "recorded to " + Printable(path) + '\n';
    invocation.result.Add("recording", path);
    try {
        const TerminalOptions terminal{.keyHold = keyHold, .lastWords = farewell};
        if (server) {
            PlayAsHost(run, *server, terminal);
        } else {
            LiveSession session{run.manager, launch.fps, ProcessorTime};
            run.outputs.PassTo(session);
            Showing{invocation, run.loop, session, terminal}.Run();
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

}  // namespace tactus::detail
