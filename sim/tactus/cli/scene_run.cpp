#include <tactus/cli/scene_run.hpp>

namespace tactus::detail {

void SceneRun::Record(const std::optional<std::string>& path, const RecorderOptions& options) {
    if (path) recording.emplace(manager, *path, options, invocation.Warner());
}

void SceneRun::FinishRecording() {
    if (recording) recording->Finish();
}

void SceneRun::Warn() {
    for (const std::string& warning : manager.Warnings()) invocation.Warn(warning);
    if (recording && !recording->Blocker().empty())
        invocation.Warn("seeking in the recording will be slow, because no snapshot can be taken while " +
                        recording->Blocker());
}

}  // namespace tactus::detail
