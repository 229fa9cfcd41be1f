#include <tactus/cli/trace_option.hpp>
#include <tactus/replay/columns.hpp>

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
    if (!path) return;
    const std::vector<std::string> fields = invocation.arguments.List("--fields");
    for (const std::string& text : fields) {
        FieldPath field{text};
        if (!StartSceneWith(manager, field, false)) field.Expect(manager);
    }
    file.emplace(manager, *path, fields, interval);
}

void TraceOption::Finish() {
    if (const std::string warning = file ? file->Finish() : ""; !warning.empty()) invocation.Warn(warning);
}

}  // namespace tactus::detail
