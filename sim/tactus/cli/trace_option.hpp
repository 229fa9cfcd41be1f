#pragma once

#include <optional>
#include <string>

#include <tactus/cli/invocation.hpp>
#include <tactus/files/trace_file.hpp>

namespace tactus::detail {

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

}  // namespace tactus::detail
