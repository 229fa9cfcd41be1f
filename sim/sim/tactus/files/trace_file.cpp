#include <tactus/core/text.hpp>
#include <tactus/files/trace_file.hpp>

namespace tactus::detail {

TraceFile::TraceFile(SceneManager& manager, const std::string& path, const std::vector<std::string>& fields,
                     std::chrono::nanoseconds interval) {
    if (file.emplace(path).HasContent()) {
        file.reset();
        replacement.emplace(path);
    }
    tracer.emplace(
        manager,
        [this](std::string_view text) {
            // It stays set if the write throws.
            failed = true;
            file ? file->Write(text) : replacement->Write(text);
            failed = false;
        },
        fields, interval);
}

TraceFile::~TraceFile() {
    try {
        if (tracer) Finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the old file stays, and the run's own error is the one to report.
    }
}

std::string TraceFile::Finish() {
    const std::string leftOut = tracer->LeftOut();
    tracer.reset();
    file ? file->Flush() : replacement->Commit();
    return leftOut.empty() ? "" : "the trace has the columns of its first row, so it lacks " + Excerpt(leftOut);
}

}  // namespace tactus::detail
