#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <tactus/files/files.hpp>
#include <tactus/replay/tracer.hpp>

namespace tactus::detail {

/// Traces fields of a simulation to a CSV file. A new file is written in place, so that it can be read as it grows; an
/// old one stays until the run has ended. Every function throws InputError.
class TraceFile {
public:
    /// The scene must be loaded. The last two arguments are a Tracer's.
    TraceFile(SceneManager& manager, const std::string& path, const std::vector<std::string>& fields,
              std::chrono::nanoseconds interval);
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;
    /// A run that fails leaves its trace as far as it got.
    ~TraceFile();

    /// Returns a warning if a field appeared after the columns were fixed; otherwise nothing.
    std::string Finish();
    /// The simulation was stopped because a row could not be written.
    [[nodiscard]] bool HasFailed() const { return failed; }

private:
    bool failed = false;
    std::optional<OutputFile> file;
    std::optional<ReplacementFile> replacement;
    std::optional<Tracer> tracer;
};

}  // namespace tactus::detail
