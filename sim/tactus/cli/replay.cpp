#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/progress.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/showing.hpp>
#include <tactus/cli/trace_option.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/session/replay_session.hpp>

namespace tactus::detail {
namespace {

Status Replay(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    PlayerOptions options{.verify = !arguments.Has("--no-verify")};
    options.newestRules = !options.verify && arguments.Has("--record");
    options.until = arguments.Time("--to").value_or(options.until);
    if (arguments.Time("--from") > options.until) throw InputError("--from must not be after --to");
    const double speed = arguments.Speed("--speed").value_or(arguments.Has("--record") ? flatOut : 1);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation);
    std::ifstream file = invocation.OpenFile(*arguments.Text("FILE"));
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);
    Player player{invocation.game, file, options};
    if (arguments.Has("--from")) SeekTo(invocation, player, "--from");
    const bool hasViewer =
        Showing::IsPossible(invocation) && !arguments.Has("--headless") && !invocation.json && !recordPath;
    TraceOption trace{invocation, hasViewer};
    SceneManager& manager = player.Manager();

    trace.Begin(manager);
    std::optional<RecordingFile> recording;
    if (recordPath && !manager.HasFailed())
        recording.emplace(manager, *recordPath, recorderOptions, invocation.Warner());
    EventLoop loop{invocation};
    if (hasViewer) {
        ReplaySession session{player, speed};
        session.View().chosenFields = arguments.List("--fields");
        Showing{invocation, loop, session}.Run();
    } else {
        Runner runner{loop.Executor(), player, {.speed = speed}};
        loop.Run(runner, [&] { return DescribeProgress(manager.Now()); });
    }
    if (recording) recording->Finish();
    trace.Finish();

    const Verdict& verdict = player.GetVerdict();
    if (options.verify) WarnOfUndeclaredState(invocation, manager);
    ReportScreen(invocation, manager);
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
                    AllOption(),
                    ScreenOption()} +
                RecordOptions() + TraceOption::CommandOptions(),
            Replay};
}

}  // namespace tactus::detail
