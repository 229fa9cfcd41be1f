#include <cstdlib>
#include <ctime>
#include <ostream>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/showing.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/kept_recordings.hpp>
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

Status Play(Invocation& invocation) {
    Launch launch = ReadLaunch(invocation);
    const SavePaths saves = ReadSaves(invocation, launch, SaveHome::DataFolder);
    const RecorderOptions recorderOptions = ReadRecorderOptions(invocation);
    const auto keyHold = invocation.arguments.Time("--key-hold").value_or(defaultKeyHold);
    const std::optional<std::string> chosenPath = invocation.ClaimOutput("--record", Output::Recording);
    Showing::Expect(invocation, "play", "use: " + invocation.program + " run " + launch.scene + " --for 10s --screen");

    SceneManager manager{invocation.game, launch.settings};
    Outputs outputs{invocation, manager, saves};
    launch.LoadInto(manager);
    EventLoop loop{invocation};
    const std::string path = chosenPath ? *chosenPath : NewRecordingPath(invocation.game);
    RecordingFile recording{manager, path, recorderOptions, invocation.Warner()};
    const std::string farewell = "recorded to " + Printable(path) + '\n';
    invocation.result.Add("recording", path);
    try {
        LiveSession session{manager, launch.fps, ProcessorTime};
        Showing{invocation, loop, session, {.keyHold = keyHold, .lastWords = farewell}}.Run();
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
    return {"play", "Play a scene, and record it (the default command)", "play SCENE --record game.tactus",
            LaunchOptions(false) + RecordOptions() +
                Options{SaveOption(),
                        {"--key-hold", "TIME",
                         "How long one stroke holds a key, in a terminal that reports no releases (default: 150ms)"}},
            Play};
}

}  // namespace tactus::detail
