#include <tactus/cli/trace_option.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {

Options TraceOption::CommandOptions() {
    return {{"--trace", "FILE.csv", "Write the scene's fields over time"},
            {"--fields", "A,B", "The fields to trace or view, such as energy,bodies[1].position (default: all)", true},
            {"--trace-every", "TIME", "The time between rows (default: every frame)"}};
}

TraceOption::TraceOption(Invocation& invocation, bool hasViewer)
    : invocation(invocation),
      path(invocation.ClaimOutput("--trace")),
      interval(invocation.arguments.Time("--trace-every").value_or(0ns)) {
    for (const std::string option : {"--fields", "--trace-every"}) {
        if (hasViewer && option == "--fields") continue;
        if (!path && invocation.arguments.Has(option)) throw InputError(option + " needs --trace FILE.csv");
    }
}

void TraceOption::Begin(SceneManager& manager) {
    if (path) file.emplace(manager, *path, invocation.arguments.List("--fields"), interval);
}

void TraceOption::Finish() {
    const std::string leftOut = file ? file->Finish() : "";
    if (!leftOut.empty())
        invocation.Warn("the trace has the columns of its first row, so it lacks " + Excerpt(leftOut));
}

}  // namespace tactus::detail
