#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tactus/cli/command.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/files/user_files.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// SCENE, --seed, --set, --asset, --rate and --fps.
Options LaunchOptions(bool sceneIsRequired);

/// The clocks that always exist may be named in any letter case.
std::string ClockName(const Game& game, const std::string& given);

/// Reads the assets too. Throws InputError.
Launch ReadLaunch(Invocation& invocation);

/// --for and --ticks.
Options LengthOptions();
RunLength ReadLength(const Arguments& arguments);

Option InputsOption();
/// The events of the script that --inputs names, if it does; its warnings are given.
std::shared_ptr<const EventList> ReadInputs(Invocation& invocation);

/// --record and --keyframe-every.
Options RecordOptions();
RecorderOptions ReadRecorderOptions(const Invocation& invocation, bool isLive = false);

/// Where a save is kept when --save does not name its file.
enum class SaveHome { Nowhere, DataFolder };

Option SaveOption();

/// Gives the launch each save that exists, as an asset. One that --asset supplies is only read. Throws InputError.
SavePaths ReadSaves(Invocation& invocation, Launch& launch, SaveHome home);

/// Takes what a simulation emits: shows its warnings, and has each of `saves` written. Make it before the first scene
/// is loaded.
class Outputs {
public:
    Outputs(Invocation& invocation, SceneManager& manager, SavePaths saves = {});
    /// For outputs that the caller gives to Take.
    explicit Outputs(Invocation& invocation) : invocation(invocation), saves({}) {}
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;

    void Take(const std::string& name, const std::string& value);
    /// The session gets what loading the first scene emitted, and must outlive the frames that are to come.
    void PassTo(Session& listening);

    /// The last value of each name, or the file that has it. Throws InputError if a save still cannot be written.
    void Report();

private:
    Invocation& invocation;
    SaveKeeper saves;
    std::map<std::string, std::string> latest;
    std::vector<SceneOutput> opening;
    Session* session = nullptr;
};

/// --trace and the options that go with it. It does nothing if that was not given.
class TraceOption {
public:
    static Options CommandOptions();

    /// Reads the options and claims the file. With a viewer, --fields has a use without a trace.
    explicit TraceOption(Invocation& invocation, bool hasViewer = false);

    /// Call once the scene is loaded. The manager must outlive this.
    void Begin(SceneManager& manager);
    void Finish();

private:
    Invocation& invocation;
    std::optional<std::string> path;
    std::chrono::nanoseconds interval;
    std::optional<TraceFile> file;
};

/// What `play`, `run` and `serve` have in common: a simulation with its first scene loaded, its outputs, the loop that
/// runs it, and perhaps a recording.
class SceneRun {
public:
    SceneRun(Invocation& invocation, const Launch& launch, SavePaths saves = {})
        : invocation(invocation),
          manager(invocation.game, launch.settings),
          outputs(invocation, manager, std::move(saves)),
          loop((launch.LoadInto(manager), invocation)) {}

    /// Does nothing without a path.
    void Record(const std::optional<std::string>& path, const RecorderOptions& options);
    void FinishRecording();
    /// Warns of parameters that nothing read, undeclared state, and keyframes that cannot be restored.
    void Warn();

    Invocation& invocation;
    SceneManager manager;
    Outputs outputs;
    EventLoop loop;

private:
    std::optional<RecordingFile> recording;
};

}  // namespace tactus::detail
