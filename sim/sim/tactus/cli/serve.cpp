#include <cstdlib>
#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/cli/serve.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/user_files.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/session/session.hpp>
#include <tactus/sockets/connection.hpp>
#include <tactus/sockets/tls.hpp>

namespace tactus::detail {
namespace {

// No flag takes the token itself, because other users can read a command line.
Option TokenOption() {
    return {"--token-file", "FILE",
            "A file that holds the server's token (a server's default: the variable TACTUS_TOKEN)"};
}

std::string ReadTokenFile(Invocation& invocation) {
    const std::optional<std::string> path = invocation.arguments.Text("--token-file");
    return path ? ParseToken(invocation.ReadFile(*path), *path) : "";
}

/// Only for a server: TACTUS_TOKEN is the token of the user's own, and a client must not send it to another.
std::string ReadToken(Invocation& invocation) {
    if (invocation.arguments.Has("--token-file")) return ReadTokenFile(invocation);
    const char* const variable = std::getenv("TACTUS_TOKEN");
    return variable == nullptr || *variable == '\0' ? "" : ParseToken(variable, "TACTUS_TOKEN");
}

std::optional<Credentials> ReadCredentials(Invocation& invocation) {
    const std::optional<std::string> chain = invocation.arguments.Text("--tls-cert");
    const std::optional<std::string> key = invocation.arguments.Text("--tls-key");
    if (!chain && !key) return std::nullopt;
    ExpectTls();
    if (!chain || !key) throw InputError("--tls-cert and --tls-key go together; they may name the same file");
    return Credentials{{invocation.ReadFile(*chain), *chain}, {invocation.ReadFile(*key), *key}};
}

}  // namespace

Options ServingOptions() {
    return {
        {"--web", "FOLDER", "Also serve the game's page from this folder, so that a browser can join"},
        {"--url", "URL", "The public address for the link, behind a proxy, a tunnel or a router"},
        TokenOption(),
        {"--players", "N", "Wait for this many players before starting (default: what the game says, or 0)"},
        {"--max-players", "N", "Refuse more players than this (default: what the game says, or 16)"},
        {"--tls-cert", "FILE", "Encrypt with this certificate and its chain, in PEM form (default: one of its own)"},
        {"--tls-key", "FILE", "The certificate's private key, in PEM form"},
        {"--no-tls", "", "Do not encrypt, because a proxy does"}};
}

ServerOptions ReadServerOptions(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    return {{.address = arguments.Parsed("--listen", ParseAddress).value_or(Address{}),
             .credentials = ReadCredentials(invocation),
             .isPlain = arguments.Has("--no-tls"),
             .url = arguments.Parsed("--url", ParsePublicUrl),
             .page = arguments.Text("--web").value_or("")},
            {.token = ReadToken(invocation), .keyframeEvery = ReadRecorderOptions(invocation).keyframeEvery}};
}

void SettleRoom(RoomOptions& room, const SceneRun& run, const Pacing& pacing) {
    const Arguments& arguments = run.invocation.arguments;
    room.pacing = pacing;
    if (const auto range = run.invocation.game.Players(run.firstScene)) {
        room.playersToStart = static_cast<std::size_t>(range->least);
        room.mostPlayers = static_cast<std::size_t>(range->most);
    }
    // A match that is resumed waits for as many as it had.
    if (const std::vector<PlayerInfo>& players = run.manager.Players(); arguments.Has("--resume") && !players.empty()) {
        room.playersToStart = players.size();
        room.mostPlayers = std::max(room.mostPlayers, static_cast<std::size_t>(players.back().number));
    }
    const std::optional<std::uint64_t> most = arguments.Count("--max-players", 0, limits::players);
    room.playersToStart = arguments.Count("--players", 0, most.value_or(limits::players))
                              .value_or(std::min<std::uint64_t>(room.playersToStart, most.value_or(limits::players)));
    room.mostPlayers = most.value_or(std::max(room.mostPlayers, room.playersToStart));
}

void Announce(Invocation& invocation, const Server& server) {
    (invocation.json ? invocation.console.err : invocation.console.out)
        << "join at " << Printable(server.GetLink().ToText()) << '\n'
        << std::flush;
    invocation.result.Add("address", server.Where().ToText());
}

void ReportServer(Invocation& invocation, Server& server) {
    const RoomCounts counts = server.GetRoom().Counts();
    Value clients = Value::Object();
    clients.Add("joined", counts.joined).Add("refused", counts.refused).Add("dropped", counts.dropped);
    const FrameLateness& late = server.Lateness();
    Value lateness = Value::Object();
    lateness.Add("frames", late.frames).Add("mean_ns", late.Mean().count());
    lateness.Add("worst_ns", late.worst.count()).Add("dropped_ns", late.dropped.count());
    invocation.result.Add("clients", std::move(clients)).Add("lateness", std::move(lateness));
}

namespace {

Pacing ReadServerPacing(const Arguments& arguments, Rate fps) {
    Pacing pacing{.speed = arguments.Speed("--speed").value_or(1), .fps = fps};
    if (pacing.speed == flatOut) throw InputError("a server follows the wall clock; give --speed a number");
    return pacing;
}

Status Serve(Invocation& invocation) {
    ExpectSceneOrResume(invocation);
    Launch launch = ReadLaunch(invocation);
    const SavePaths saves = ReadSaves(invocation, launch, SaveHome::Nowhere);
    Pacing pacing = ReadServerPacing(invocation.arguments, launch.fps);
    const std::chrono::nanoseconds length = invocation.arguments.Time("--for").value_or(limits::timelineEnd);
    ServerOptions options = ReadServerOptions(invocation);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation, true);
    std::unique_ptr<Resumption> resumption = ReadResumption(
        invocation, invocation.arguments.Has("--record") ? std::optional{recorderOptions} : std::nullopt);
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);

    SceneRun run{invocation, launch, saves, std::move(resumption)};
    SceneManager& manager = run.manager;
    pacing.until = InstantAfter(manager.Now(), length);
    SettleRoom(options.room, run, pacing);
    EventLoop loop{invocation};
    Server server{loop.Executor(), manager, std::move(options)};
    run.Record(recordPath, recorderOptions);
    LetGo(manager);

    const auto log = [&](const std::string& line) {
        invocation.console.err << fmt::format("[{:8.3f}s] {}\n", ToSeconds(manager.Now()), line) << std::flush;
    };
    server.Start({.log = log, .onFrame = {}, .gameOver = [&] { run.FinishRecording(); }, .done = [&] { loop.Stop(); }});
    Announce(invocation, server);
    loop.Run([&] { server.Stop(); }, {});
    log("ended after " + server.Lateness().ToText());
    if (server.GetError()) std::rethrow_exception(server.GetError());

    run.Warn();
    ReportState(invocation, manager);
    run.outputs.Report();
    ReportServer(invocation, server);
    return Status::Good;
}

}  // namespace

Command ServeCommand() {
    return {
        "serve", "Run a scene as a server, and print the link to join it",
        "serve SCENE --players 2 --record game.tactus",
        LaunchOptions(SceneIs::RequiredUnlessResumed) + ResumeOptions() +
            Options{{"--listen", "HOST:PORT", "0.0.0.0 lets other machines in (default: " + Address{}.ToText() + ")"},
                    SaveOption(),
                    {"--for", "TIME", "How much of the timeline to run (default: until it quits or is stopped)"},
                    {"--speed", "X", "Seconds of timeline in a second (default: 1)"}} +
            ServingOptions() + RecordOptions(),
        Serve};
}

namespace {

ServerLink ReadLink(const Arguments& arguments) {
    ServerLink link = arguments.Parsed("LINK", ParseLink).value_or(ServerLink{});
    link.isEncrypted = link.isEncrypted || arguments.Has("--tls") || arguments.Has("--tls-ca");
    return link;
}

std::optional<PemFile> ReadAuthorities(Invocation& invocation) {
    const std::optional<std::string> path = invocation.arguments.Text("--tls-ca");
    return path ? std::optional{PemFile{invocation.ReadFile(*path), *path}} : std::nullopt;
}

JoinedOptions ReadJoinOptions(Invocation& invocation, const ServerLink& link) {
    const Arguments& arguments = invocation.arguments;
    JoinedOptions options{.guest = {.token = arguments.Has("--token-file") ? ReadTokenFile(invocation) : link.token,
                                    .name = arguments.Text("--name").value_or(""),
                                    .watches = arguments.Has("--watch"),
                                    .predicts = !arguments.Has("--no-predict")},
                          .script = ReadInputs(invocation)};
    if ((options.guest.watches || !options.guest.predicts) && (arguments.Has("--delay") || arguments.Has("--window")))
        throw InputError("--delay and --window are for prediction, which --no-predict and --watch turn off");
    if (options.guest.watches && arguments.Has("--seat-file")) throw InputError("a client that watches has no seat");
    options.guest.delay = arguments.Time("--delay").value_or(options.guest.delay);
    options.guest.window = arguments.Time("--window").value_or(options.guest.window);
    options.stay = arguments.Time("--for").value_or(options.stay);
    options.lag = arguments.Time("--lag").value_or(options.lag);
    return options;
}

/// A player's SeatFile. If none was named and the default cannot be used, the player is warned and still plays.
class KeptSeat {
public:
    KeptSeat(Invocation& invocation, const ServerLink& link, const GuestOptions& options,
             std::vector<std::string>& warnings)
        : warnings(warnings) {
        if (const std::optional<std::string> path = invocation.ClaimOutput("--seat-file")) file.emplace(*path);
        if (file || options.watches) return;
        Attempt([&] {
            const auto folder =
                UserFolder(invocation.game.Name(), std::getenv("XDG_STATE_HOME"), std::getenv("HOME"), ".local/state");
            if (!folder)
                throw InputError("neither XDG_STATE_HOME nor HOME says where to keep its secret; give --seat-file");
            // A secret is never sent to another certificate than it came from, nor without TLS if it came with it.
            file.emplace(*folder / "seats", link.Origin() + link.path + Lower(link.key), options.name);
        });
    }

    [[nodiscard]] std::string Secret() const { return file ? file->Secret() : ""; }
    void Keep(const std::optional<GuestSeat>& seat) {
        if (file && seat && !std::exchange(isKept, true)) Attempt([&] { file->Keep(seat->secret); });
    }

private:
    void Attempt(const std::function<void()>& work) {
        try {
            work();
        } catch (const InputError& error) {
            warnings.push_back(fmt::format("coming back will not give the same seat: {}", error.what()));
        }
    }

    std::vector<std::string>& warnings;
    std::optional<SeatFile> file;
    bool isKept = false;
};

Value StatsToValue(const GuestStats& stats) {
    Value value = Value::Object();
    value.Add("round_trip_ns", stats.roundTrip.count()).Add("lead_ns", stats.lead.count());
    value.Add("sent_events", stats.sentEvents).Add("late_events", stats.lateEvents);
    value.Add("rollbacks", stats.rollbacks).Add("frames_run_again", stats.framesRunAgain);
    value.Add("longest_rollback", stats.longestRollback).Add("obstacle", stats.obstacle);
    return value;
}

Status ReportConnection(Invocation& invocation, const Guest& guest, Outputs& outputs) {
    const SceneManager& manager = *guest.Confirmed();
    const Verdict& verdict = guest.GetVerdict();
    WarnOfUndeclaredState(invocation, manager);
    ReportScreen(invocation, manager, guest.Seat()->player);
    ReportState(invocation, manager);
    outputs.Report();
    invocation.result.Add("player", guest.Seat()->player).Add("joined_ns", guest.Seat()->joinedAt.count());
    invocation.result.Add("prediction", StatsToValue(guest.Stats())).Add("verdict", ToValue(verdict));
    invocation.Print(DescribeSeat(guest) + ", checked against the server: " + verdict.ToText());
    return StatusOf(verdict);
}

Status JoinServer(Invocation& invocation) {
    const ServerLink link = ReadLink(invocation.arguments);
    JoinedOptions options = ReadJoinOptions(invocation, link);
    const std::optional<PemFile> authorities = ReadAuthorities(invocation);
    if (!invocation.arguments.Has("--headless")) Display::Expect(invocation, "join", "give --headless");

    // Warnings wait until the terminal is restored.
    std::vector<std::string> warnings;
    KeptSeat seat{invocation, link, options.guest, warnings};
    Outputs outputs{invocation};
    EventLoop loop{invocation};
    Connector connector{loop.Executor(), link, authorities};
    std::optional<JoinedSession> session;
    options.guest.secret = seat.Secret();
    options.guest.log = [&](const std::string& line) { warnings.push_back(line); };
    options.guest.onOutput = [&](const SceneOutput& output) {
        if (output.status == SceneOutput::Status::Confirmed) outputs.Take(output.name, output.value);
    };
    options.readOn = [&] {
        seat.Keep(session->GetGuest().Seat());
        connector.GetConnection()->Read();
    };
    session.emplace(invocation.game, connector.GetConnection(), SteadyNow(), std::move(options));
    Display display{invocation, loop, {.keyHold = invocation.arguments.Time("--key-hold").value_or(defaultKeyHold)}};
    connector.Call(*session, [&] { display.Wake(); });
    display.Run(*session);
    display.Close();

    for (const std::string& warning : warnings) invocation.Warn(warning);
    for (const std::string& warning : session->DescribeUnsentEvents()) invocation.Warn(warning);
    const Guest& guest = session->GetGuest();
    return guest.Confirmed() == nullptr ? Status::Good : ReportConnection(invocation, guest, outputs);
}

}  // namespace

Command JoinCommand() {
    return {"join",
            "Play or watch a game that `serve` runs, and check it against the server",
            "join localhost:7460 --name Kim",
            {{"LINK", "",
              "The link that the server printed, in quotes, or its address (default: " + Address{}.ToText() + ")"},
             TokenOption(),
             {"--tls", "", "Encrypt even to an address on this machine"},
             {"--tls-ca", "FILE", "As --tls, but trust only the authorities in this PEM file"},
             {"--name", "NAME", "Shown to the others; coming back under it from this account gives the same player"},
             {"--seat-file", "FILE", "Keep the seat's secret here; whoever joins with this file takes that seat over"},
             {"--watch", "", "Take no seat and send no input"},
             {"--no-predict", "", "Show only what the server has confirmed, so a key takes a round trip"},
             {"--delay", "TIME", "Apply your events this much later, and predict that much less (default: 0)"},
             {"--window", "TIME", "Predict no further than this past what is confirmed (default: 500ms)"},
             {"--lag", "TIME", "Add this to the round trip, to feel a slower network"},
             {"--headless", "", "Use no terminal"},
             {"--inputs", "SCRIPT", "Send the events of an input script; its times count from joining"},
             {"--for", "TIME", "Leave after this much of the timeline"},
             {"--key-hold", "TIME", "As for play"},
             ScreenOption()},
            JoinServer};
}

}  // namespace tactus::detail
