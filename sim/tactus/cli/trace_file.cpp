#include <tactus/cli/trace_file.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/columns.hpp>

namespace tactus::detail {

Options TraceFile::CommandOptions() {
    return {{"--trace", "FILE.csv", "Write the scene's fields over time"},
            {"--fields", "A,B", "The fields to trace, such as energy,bodies[1].position (default: all)", true},
            {"--trace-every", "TIME", "The time between rows (default: every frame)"}};
}

TraceFile::TraceFile(Invocation& invocation)
    : invocation(invocation),
      path(invocation.ClaimOutput("--trace")),
      interval(invocation.arguments.Time("--trace-every").value_or(0ns)) {
    for (const std::string option : {"--fields", "--trace-every"}) {
        if (!path && invocation.arguments.Has(option)) throw InputError(option + " needs --trace FILE.csv");
    }
}

TraceFile::~TraceFile() {
    try {
        if (tracer && replacement) replacement->Commit();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the old file stays, and the run's own error is the one to report.
    }
}

void TraceFile::Begin(SceneManager& manager) {
    if (!path) return;
    const std::vector<std::string> fields = invocation.arguments.List("--fields");
    ExpectFields(SceneFields{}.Read(manager), fields);
    if (file.emplace(*path).HasContent()) {
        file.reset();
        replacement.emplace(*path);
    }
    tracer.emplace(
        manager, [this](std::string_view text) { file ? file->Write(text) : replacement->Write(text); }, fields,
        interval);
}

void TraceFile::Finish() {
    if (!tracer) return;
    file ? file->Flush() : replacement->Commit();
    replacement.reset();
    if (tracer->LeftOut().empty()) return;
    invocation.Warn("the trace has the columns of its first row, so it lacks " + Excerpt(tracer->LeftOut()));
}

}  // namespace tactus::detail
