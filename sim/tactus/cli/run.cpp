#include <fmt/format.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/progress.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/cli/trace_option.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/frames/run_length.hpp>

namespace tactus::detail {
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

}  // namespace tactus::detail
