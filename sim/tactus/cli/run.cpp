#include <fmt/core.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/progress.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/run_length.hpp>
#include <tactus/cli/trace_file.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus::detail {
namespace {

void WarnOfUnfedEvents(Invocation& invocation, const EventList& events, std::chrono::nanoseconds end) {
    const std::size_t late = events.Count() - (end == 0ns ? 0 : events.CountUpTo(end));
    if (late == 0 || invocation.signal != 0) return;
    invocation.Warn(fmt::format("the run ended at {}, before {} of the script's events; the last is at {}",
                                FormatDuration(end), late, FormatDuration(events.InstantOf(events.Count() - 1))));
}

Status RunHeadless(Invocation& invocation) {
    Launch launch = ReadLaunch(invocation);
    RunLength length{invocation.arguments};
    const double speed = invocation.arguments.Speed("--speed").value_or(flatOut);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation);
    const std::shared_ptr<const EventList> events = ReadInputs(invocation);
    const SavePaths saves = ReadSaves(invocation, launch, SaveHome::Nowhere);
    const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);

    SceneManager manager{invocation.game, launch.settings};
    TraceFile trace{invocation};
    Outputs outputs{invocation, manager, saves};
    LoadFirstScene(manager, launch);
    EventLoop loop{invocation};
    Runner runner{loop.Executor(), manager, length.Begin(manager, {.speed = speed, .fps = launch.fps})};
    SimulationOf(manager).pending.Follow(events, manager.Now().count() + 1);

    trace.Begin(manager);
    std::optional<RecordingFile> recording;
    if (recordPath) recording.emplace(manager, *recordPath, recorderOptions, invocation.Warner());
    if (length.CountsTicks()) runner.OnFrame([&](const FrameResult&) { length.Watch(manager); });
    const RunResult result = loop.Run(runner, [&] { return length.Describe(manager); });
    if (recording) recording->Finish();
    trace.Finish();

    if (result.dropped > 0ns)
        invocation.Warn(fmt::format("the run fell {} behind its speed", FormatDuration(result.dropped)));
    WarnOfUnfedEvents(invocation, *events, manager.Now());
    for (const std::string& warning : manager.Warnings()) invocation.Warn(warning);
    ReportScreen(invocation, manager);
    ReportState(invocation, manager);
    outputs.Report();
    return Status::Good;
}

}  // namespace

Command RunCommand() {
    return {"run", "Run a scene without a screen", "run SCENE --for 10s --seed 7 --record game.tactus",
            LaunchOptions(true) + RunLength::CommandOptions() +
                Options{{"--speed", "X", "Seconds of timeline in a second, or max (default: max)"},
                        InputsOption(),
                        SaveOption(),
                        ScreenOption()} +
                RecordOptions() + TraceFile::CommandOptions(),
            RunHeadless};
}

}  // namespace tactus::detail
