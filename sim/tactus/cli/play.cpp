#include <cstdlib>
#include <ctime>
#include <ostream>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/kept_recordings.hpp>
#include <tactus/terminal/overlay.hpp>
#include <tactus/terminal/terminal.hpp>

namespace tactus::detail {
namespace {

constexpr Key overlayKey = Key::F3;

std::string NewRecordingPath(const Game& game) {
    const auto folder = RecordingFolder(game.Name(), std::getenv("XDG_STATE_HOME"), std::getenv("HOME"));
    return StartKeptRecording(folder, std::time(nullptr), limits::keptRecordings);
}

std::chrono::nanoseconds ProcessorTime() {
    using Ticks = std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>;
    return Ticks{std::clock()};
}

void PlayOnTerminal(EventLoop& loop, SceneManager& manager, Rate fps, TerminalOptions options) {
    Runner runner{loop.Executor(), manager, {.fps = fps}};
    bool showsOverlay = false;
    const auto onEvent = [&](const Event& event) {
        if (event.key != overlayKey) return runner.Feed(event);
        if (event.kind == Event::Kind::Press) showsOverlay = !showsOverlay;
    };
    options.onSuspend = [&](bool suspended) { suspended ? runner.Pause() : runner.Resume(); };
    Terminal terminal{loop.Executor(), onEvent, std::move(options)};

    FrameMeter meter;
    std::chrono::nanoseconds worked = ProcessorTime();
    runner.OnFrame([&](const FrameResult& frame) {
        const std::chrono::nanoseconds before = std::exchange(worked, ProcessorTime());
        meter.Add(frame, worked - before);
        Canvas& canvas = terminal.NewFrame();
        manager.Render(canvas);
        if (showsOverlay) DrawClocks(canvas, manager, meter.Describe());
        terminal.Present();
    });
    loop.Run(runner);
}

Status Play(Invocation& invocation) {
    Launch launch = ReadLaunch(invocation);
    const SavePaths saves = ReadSaves(invocation, launch, SaveHome::DataFolder);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation);
    const auto keyHold = invocation.arguments.Time("--key-hold").value_or(defaultKeyHold);
    const std::optional<std::string> chosenPath = invocation.ClaimOutput("--record", Output::Recording);
    Terminal::ExpectSupport();
    if (!invocation.console.isInteractive) {
        throw InputError("play needs a terminal; without one, use: " + invocation.program + " run " + launch.scene +
                         " --for 10s --screen");
    }

    SceneManager manager{invocation.game, launch.settings};
    Outputs outputs{invocation, manager, saves};
    LoadFirstScene(manager, launch);
    EventLoop loop{invocation};
    const std::string path = chosenPath ? *chosenPath : NewRecordingPath(invocation.game);
    RecordingFile recording{manager, path, recorderOptions, invocation.Warner()};
    const std::string farewell = "recorded to " + Printable(path) + '\n';
    invocation.result.Add("recording", path);
    try {
        PlayOnTerminal(loop, manager, launch.fps, {.keyHold = keyHold, .lastWords = farewell});
        recording.Finish();
    } catch (...) {
        invocation.console.err << farewell;
        throw;
    }
    for (const std::string& warning : manager.Warnings()) invocation.Warn(warning);
    outputs.Report();
    invocation.Print(farewell);
    return Status::Good;
}

}  // namespace

Command PlayCommand() {
    return {"play", "Play a scene in the terminal, and record it (the default command)",
            "play SCENE --record game.tactus",
            LaunchOptions(false) + RecordOptions() +
                Options{SaveOption(),
                        {"--key-hold", "TIME",
                         "How long one stroke holds a key, in a terminal that reports no releases (default: 150ms)"}},
            Play};
}

}  // namespace tactus::detail
