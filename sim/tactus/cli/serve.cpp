#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/cli/serving.hpp>

namespace tactus::detail {
namespace {

Pacing ReadServerPacing(const Arguments& arguments, Rate fps) {
    Pacing pacing{.speed = arguments.Speed("--speed").value_or(1), .fps = fps};
    if (pacing.speed == flatOut) throw InputError("a server follows the wall clock; give --speed a number");
    pacing.until = arguments.Time("--for").value_or(pacing.until);
    return pacing;
}

Status Serve(Invocation& invocation) {
    const Launch launch = ReadLaunch(invocation);
    ServerOptions options = ReadServerOptions(invocation, ReadServerPacing(invocation.arguments, launch.fps));
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);

    SceneRun run{invocation, launch};
    SceneManager& manager = run.manager;
    Server server{run.loop.Executor(), manager, std::move(options)};
    run.Record(recordPath, ReadRecorderOptions(invocation, true));
    invocation.result.Add("address", server.Where().ToText());

    const auto log = [&](const std::string& line) {
        invocation.console.err << fmt::format("[{:8.3f}s] {}\n", ToSeconds(manager.Now()), line) << std::flush;
    };
    server.Start(
        {.log = log, .onFrame = {}, .gameOver = [&] { run.FinishRecording(); }, .done = [&] { run.loop.Stop(); }});
    run.loop.Run([&] { server.Stop(); }, {});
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
        "serve", "Run a scene as a server for `join`", "serve SCENE --players 2 --record game.tactus",
        LaunchOptions(true) +
            Options{{"--listen", "HOST:PORT", "Beyond loopback needs a token (default: " + Address{}.ToText() + ")"},

                    {"--for", "TIME", "How much of the timeline to run (default: until it quits or is stopped)"},
                    {"--speed", "X", "Seconds of timeline in a second (default: 1)"}} +
            ServingOptions() + RecordOptions(),
        Serve};
}

}  // namespace tactus::detail
