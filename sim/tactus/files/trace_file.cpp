#include <tactus/files/trace_file.hpp>
#include <tactus/replay/columns.hpp>

namespace tactus::detail {

TraceFile::TraceFile(SceneManager& manager, const std::string& path, const std::vector<std::string>& fields,
                     std::chrono::nanoseconds interval) {
    ExpectFields(manager, fields);
    if (file.emplace(path).HasContent()) {
        file.reset();
        replacement.emplace(path);
    }
    tracer.emplace(
        manager, [this](std::string_view text) { file ? file->Write(text) : replacement->Write(text); }, fields,
        interval);
}

TraceFile::~TraceFile() {
    try {
        if (tracer) Finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the old file stays, and the run's own error is the one to report.
    }
}

std::string TraceFile::Finish() {
    std::string leftOut = tracer->LeftOut();
    tracer.reset();
    file ? file->Flush() : replacement->Commit();
    return leftOut;
}

}  // namespace tactus::detail
