#include <tactus/cli/record_options.hpp>

namespace tactus::detail {

Options RecordOptions() {
    return {{"--record", "FILE", "Write a recording"},
            {"--keyframe-every", "TIME", "How often it holds the full state; 0 for every frame (default: 10s)"}};
}

void WarnOfBlocker(Invocation& invocation, const std::string& blocker) {
    if (!blocker.empty())
        invocation.Warn("seeking in the recording will be slow, because no snapshot can be taken while " + blocker);
}

RecorderOptions ReadRecorderOptions(const Invocation& invocation, bool isLive) {
    RecorderOptions options{.isLive = isLive};
    options.keyframeEvery = invocation.arguments.Time("--keyframe-every").value_or(options.keyframeEvery);
    return options;
}

}  // namespace tactus::detail
