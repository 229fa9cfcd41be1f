#include <fmt/format.h>

#include <tactus/analysis/diff.hpp>
#include <tactus/cli/commands.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {
namespace {

std::string DiffHeadline(const RecordingDiff& diff) {
    using enum RecordingDiff::Kind;
    const std::string now = FormatDuration(diff.now);
    const std::string sides = fmt::format("\n  A: {}\n  B: {}", Printable(diff.left), Printable(diff.right));
    switch (diff.kind) {
        case Input: return fmt::format("the inputs first differ at {}{}", now, sides);
        case State: return fmt::format("the states first differ in frame {}, at {}", diff.frame, now);
        case Length: return fmt::format("the same to {}, where only one goes on{}", now, sides);
        case Settings: return fmt::format("otherwise the same in {} frames, to {}", diff.frame, now);
        default: return fmt::format("the same in {} frames, to {}", diff.frame, now);
    }
}

void PrintDiff(Invocation& invocation, const RecordingDiff& diff) {
    const auto printAll = [&](const std::string& heading, const std::vector<FieldDifference>& fields, int indent) {
        if (!fields.empty()) invocation.Print(heading);
        for (const FieldDifference& field : fields) {
            invocation.Print(fmt::format("{:{}}{}", "", indent, DescribeDifference(field, "in A", "in B")));
        }
    };
    printAll("they were started differently", diff.settings, 2);
    invocation.Print(DiffHeadline(diff));
    printAll(fmt::format("  at {}:", FormatDuration(diff.fieldsAt)), diff.fields, 4);
    for (const std::string& note : diff.notes) invocation.Print("  " + Printable(note));
}

Status DiffFiles(Invocation& invocation) {
    using Kind = RecordingDiff::Kind;
    std::ifstream left = invocation.OpenFile(*invocation.arguments.Text("A"));
    std::ifstream right = invocation.OpenFile(*invocation.arguments.Text("B"));
    const RecordingDiff diff = Diff(invocation.game, left, right);
    PrintDiff(invocation, diff);

    constexpr std::array kinds{"same", "settings", "input", "state", "length", "damaged"};
    Value& result = invocation.result;
    result.Add("kind", kinds.at(static_cast<std::size_t>(diff.kind))).Add("frame", diff.frame);
    result.Add("now_ns", diff.now.count()).Add("settings", ToValue(diff.settings, "a", "b"));
    if (!diff.left.empty()) result.Add("a", diff.left).Add("b", diff.right);
    if (diff.kind == Kind::State) {
        result.Add("fields_at_ns", diff.fieldsAt.count()).Add("fields", ToValue(diff.fields, "a", "b"));
    }
    result.Add("notes", Value::ListOf(diff.notes));
    if (diff.kind == Kind::Same) return Status::Good;
    return diff.kind == Kind::Damaged ? Status::Damaged : Status::Failed;
}

}  // namespace

Command DiffCommand() {
    return {"diff",
            "Find the first place where two recordings differ",
            "diff mine.tactus theirs.tactus",
            {{.names = "A", .value = "", .help = "One recording", .required = true},
             {.names = "B", .value = "", .help = "The other", .required = true}},
            DiffFiles};
}

}  // namespace tactus::detail
