#pragma once

#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/frames/launch.hpp>

namespace tactus::detail {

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
    /// Of parameters that nothing read, undeclared state, and keyframes that cannot be restored.
    void Warn();

    Invocation& invocation;
    SceneManager manager;
    Outputs outputs;
    EventLoop loop;

private:
    std::optional<RecordingFile> recording;
};

}  // namespace tactus::detail
