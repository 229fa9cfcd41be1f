#include <tactus/cli/record_options.hpp>

namespace tactus::detail {

Options RecordOptions() {
    return {{"--record", "FILE", "Write a recording"},
            {"--keyframe-every", "TIME", "How often it holds the full state; 0 for every frame (default: 10s)"}};
}

RecorderOptions ReadRecorderOptions(const Invocation& invocation, bool isLive) {
    RecorderOptions options{.isLive = isLive};
    options.keyframeEvery = invocation.arguments.Time("--keyframe-every").value_or(options.keyframeEvery);
    return options;
}

}  // namespace tactus::detail
