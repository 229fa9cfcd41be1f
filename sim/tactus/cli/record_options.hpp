#pragma once

#include <tactus/cli/invocation.hpp>
#include <tactus/files/recording_file.hpp>

namespace tactus::detail {

/// --record and --keyframe-every.
Options RecordOptions();
RecorderOptions ReadRecorderOptions(const Invocation& invocation, bool isLive = false);

}  // namespace tactus::detail
