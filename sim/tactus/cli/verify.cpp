#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/failure.hpp>
#include <tactus/cli/progress.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/player.hpp>

namespace tactus::detail {
namespace {

Status VerifyOne(Invocation& invocation, const std::string& path, Value& entry) {
    std::ifstream file = invocation.OpenFile(path);
    Player player{invocation.game, file};
    for (Progress progress{invocation.console}; player.Step();) {
        progress.Show([&] { return Printable(path) + ": " + DescribeProgress(player.Manager().Now()); });
    }
    const Verdict& verdict = player.GetVerdict();
    WarnOfUndeclaredState(invocation, player.Manager());
    entry.Add("verdict", ToValue(verdict)).Add("hash", FormatHash(player.Manager().Hash()));
    invocation.Print(fmt::format("{}: {}", Printable(path), verdict.ToText()));
    return StatusOf(verdict);
}

Status Verify(Invocation& invocation) {
    Status worst = Status::Good;
    Value entries = Value::List();
    for (const std::string& path : invocation.arguments.All("FILE")) {
        Value entry = Value::Object();
        entry.Add("file", path);
        Status status{};
        try {
            status = VerifyOne(invocation, path, entry);
        } catch (const Error& error) {
            status = StatusOf(std::current_exception());
            entry.Add("error", error.what());
            invocation.console.err << Printable(path) << ": " << Printable(error.what()) << '\n';
        }
        entries.Append(std::move(entry.Add("status", static_cast<int>(status))));
        // A difference matters most, and a file that is good as far as it goes least.
        if (worst == Status::Good || (status != Status::Good && status < worst)) worst = status;
    }
    invocation.result.Add("files", std::move(entries));
    return worst;
}

}  // namespace

Command VerifyCommand() {
    return {"verify",
            "Replay recordings flat out, and say where each first differs",
            "verify game.tactus",
            {{"FILE", "", "The recordings", true, true}},
            Verify};
}

}  // namespace tactus::detail
