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
#include <tactus/replay/resume.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

enum class SceneIs : std::uint8_t { Optional, Required, RequiredUnlessResumed };

/// SCENE, --seed, --set, --asset, --rate and --fps.
Options LaunchOptions(SceneIs scene);

/// The clocks that always exist may be named in any letter case.
std::string ClockName(const Game& game, const std::string& given);

/// Reads the assets too. Throws InputError.
Launch ReadLaunch(Invocation& invocation);

/// --resume and --at.
Options ResumeOptions();
/// Null without --resume; not yet prepared. Throws InputError for options that would change the recording's settings.
std::unique_ptr<Resumption> ReadResumption(Invocation& invocation, std::optional<RecorderOptions> recording);

/// For SceneIs::RequiredUnlessResumed. Throws InputError.
void ExpectSceneOrResume(const Invocation& invocation);

/// --for and --ticks.
Options LengthOptions();
RunLength ReadLength(const Arguments& arguments);

Option InputsOption();
/// The events of the script that --inputs names, if it does; its warnings are given.
std::shared_ptr<EventList> ReadInputs(Invocation& invocation);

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
    /// Throws as Report does, and prints nothing.
    void FinishSaves() { saves.Finish(); }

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

/// A sentence for each file of --asset that the simulation has not read.
std::vector<std::string> UnreadFiles(const Arguments& arguments, const SceneManager& manager);

/// What `play`, `run` and `serve` have in common: a simulation that is ready to run, its outputs, and perhaps a
/// recording.
class SceneRun {
    /// First, so that it outlives whichever recorder writes to it.
    std::optional<RecordingOutput> file;
    std::unique_ptr<Resumption> resumption;
    std::optional<SceneManager> own;

public:
    /// Carries on from the resumption, or else from what an earlier build has handed on, or else loads the scene.
    SceneRun(Invocation& invocation, const Launch& launch, SavePaths saves, std::unique_ptr<Resumption> given);

    /// Does nothing without a path.
    void Record(const std::optional<std::string>& path, const RecorderOptions& options);
    void FinishRecording();
    /// Warns of parameters that nothing read, undeclared state, and keyframes that cannot be restored.
    void Warn();

    Invocation& invocation;
    /// The scene in which the game began.
    const std::string firstScene;
    /// What the user should know of where it has begun. For a resumption, they have been given as warnings.
    std::vector<std::string> notes;
    SceneManager& manager;
    Outputs outputs;

private:
    SceneManager& MakeManager(const Launch& launch);
    [[nodiscard]] bool IsCarriedOn() const { return resumption || invocation.handoff; }

    std::optional<Recorder> ownRecorder;
    Recorder* recorder = nullptr;
};

/// Lets someone play on from a prepared resumption of the recording FILE, on the display that has been showing it.
Status PlayOn(Invocation& invocation, std::unique_ptr<Resumption> resumption, int player, EventLoop& loop,
              Display& display);

}  // namespace tactus::detail
