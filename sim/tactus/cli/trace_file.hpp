#pragma once

#include <tactus/cli/invocation.hpp>
#include <tactus/files/replacement_file.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {

/// The CSV file of --trace. It does nothing if that was not given.
class TraceFile {
public:
    static Options CommandOptions();

    /// Reads the options and claims the file.
    explicit TraceFile(Invocation& invocation);

    /// A run that fails leaves its trace as far as it got.
    ~TraceFile();

    /// Call once the scene is loaded. The manager must outlive this.
    void Begin(SceneManager& manager);
    void Finish();

private:
    Invocation& invocation;
    std::optional<std::string> path;
    std::chrono::nanoseconds interval;
    /// A new file is written in place, so that it can be read as it grows. An old one stays until the run has ended.
    std::optional<OutputFile> file;
    std::optional<ReplacementFile> replacement;
    std::optional<Tracer> tracer;
};

}  // namespace tactus::detail
