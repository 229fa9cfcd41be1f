#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/serve_token.hpp>
#include <tactus/sockets/server.hpp>

namespace tactus::detail {
namespace {

RoomOptions ReadRoomOptions(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    RoomOptions options{.token = ReadToken(invocation), .keyframeEvery = ReadRecorderOptions(invocation).keyframeEvery};
    const std::optional<std::uint64_t> most = arguments.Count("--max-players", 0, limits::players);
    options.playersToStart = arguments.Count("--players", 0, most.value_or(limits::players)).value_or(0);
    options.mostPlayers = most.value_or(std::max(options.mostPlayers, options.playersToStart));
    return options;
}

Pacing ReadServerPacing(const Arguments& arguments, Rate fps) {
    Pacing pacing{.speed = arguments.Speed("--speed").value_or(1), .fps = fps};
    if (pacing.speed == flatOut) throw InputError("a server follows the wall clock; give --speed a number");
    pacing.until = arguments.Time("--for").value_or(pacing.until);
    return pacing;
}

void ReportServer(Invocation& invocation, const Server& server) {
    const RoomCounts& counts = server.Counts();
    Value clients = Value::Object();
    clients.Add("joined", counts.joined).Add("refused", counts.refused).Add("dropped", counts.dropped);
    const FrameLateness& late = server.Lateness();
    Value lateness = Value::Object();
    lateness.Add("frames", late.frames).Add("mean_ns", late.Mean().count());
    lateness.Add("worst_ns", late.worst.count()).Add("dropped_ns", late.dropped.count());
    invocation.result.Add("clients", std::move(clients)).Add("lateness", std::move(lateness));
}

Status Serve(Invocation& invocation) {
    const Launch launch = ReadLaunch(invocation);
    RoomOptions options = ReadRoomOptions(invocation);
    const Pacing pacing = ReadServerPacing(invocation.arguments, launch.fps);
    const Address address = invocation.arguments.Parsed("--listen", ParseAddress).value_or(Address{});
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);

    SceneManager manager{invocation.game, launch.settings};
    Outputs outputs{invocation, manager};
    launch.LoadInto(manager);
    EventLoop loop{invocation};
    Server server{loop.Executor(), manager, address, pacing, std::move(options)};
    std::optional<RecordingFile> recording;
    if (recordPath) recording.emplace(manager, *recordPath, ReadRecorderOptions(invocation), invocation.Warner());
    invocation.result.Add("address", server.Where().ToText());

    const auto log = [&](const std::string& line) {
        invocation.console.err << fmt::format("[{:8.3f}s] {}\n", ToSeconds(manager.Now()), line) << std::flush;
    };
    const auto finishRecording = [&] {
        if (recording) recording->Finish();
    };
    server.Start({.log = log, .gameOver = finishRecording, .done = [&] { loop.Stop(); }});
    loop.Run([&] { server.Stop(); }, {});
    log("ended after " + server.Lateness().ToText());
    if (server.GetError()) std::rethrow_exception(server.GetError());

    for (const std::string& warning : manager.Warnings()) invocation.Warn(warning);
    ReportState(invocation, manager);
    outputs.Report();
    ReportServer(invocation, server);
    return Status::Good;
}

}  // namespace

Command ServeCommand() {
    return {
        "serve", "Run a scene as a server for `join`", "serve SCENE --players 2 --record game.tactus",
        LaunchOptions(true) +
            Options{{"--listen", "HOST:PORT", "Beyond loopback needs a token (default: " + Address{}.ToText() + ")"},
                    TokenOption(),
                    {"--players", "N", "Wait for this many players before starting (default: 0)"},
                    {"--max-players", "N", "Refuse more players than this (default: 16)"},
                    {"--for", "TIME", "How much of the timeline to run (default: until it quits or is stopped)"},
                    {"--speed", "X", "Seconds of timeline in a second (default: 1)"}} +
            RecordOptions(),
        Serve};
}

}  // namespace tactus::detail
