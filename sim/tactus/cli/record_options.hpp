#pragma once

#include <tactus/cli/invocation.hpp>
#include <tactus/files/recording_file.hpp>

namespace tactus::detail {

/// --record and --keyframe-every.
Options RecordOptions();
RecorderOptions ReadRecorderOptions(const Invocation& invocation, bool isLive = false);

/// Says why seeking in a recording will be slow, unless its `blocker` is empty.
void WarnOfBlocker(Invocation& invocation, const std::string& blocker);

}  // namespace tactus::detail
