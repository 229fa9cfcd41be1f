
#include <fmt/format.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/serve_token.hpp>
#include <tactus/cli/showing.hpp>
#include <tactus/session/joined_session.hpp>
#include <tactus/sockets/caller.hpp>

namespace tactus::detail {
namespace {

void Attend(Invocation& invocation, EventLoop& loop, Caller& caller, Guest& guest, const Address& address) {
    JoinedSession session{guest, [&] { caller.GetConnection()->Read(); }};
    Showing showing{
        invocation, loop, session, {.keyHold = invocation.arguments.Time("--key-hold").value_or(defaultKeyHold)}};
    const auto received = [&](std::string_view bytes) {
        guest.Receive(bytes);
        showing.Wake();
    };
    const auto ended = [&](const std::string& why) {
        session.Disconnect(why);
        showing.Wake();
    };
    caller.Call(address, {.received = received, .drained = {}, .ended = ended});
    showing.Run();
    if (session.UnsentEvents() > 0)
        invocation.Warn(fmt::format("events not sent, as too late, too large or too many: {}", session.UnsentEvents()));
}

Status JoinServer(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const Address address = arguments.Parsed("HOST:PORT", ParseAddress).value_or(Address{});
    GuestOptions options{.token = ReadToken(invocation),
                         .name = arguments.Text("--name").value_or(""),
                         .watches = arguments.Has("--watch"),
                         .script = ReadInputs(invocation)};
    options.stay = arguments.Time("--for").value_or(options.stay);
    if (!arguments.Has("--headless")) Showing::Expect(invocation, "join", "give --headless");

    EventLoop loop{invocation};
    Caller caller{loop.Executor()};
    Guest guest{invocation.game, std::move(options), caller.GetConnection(), SteadyNow()};
    Attend(invocation, loop, caller, guest, address);
    if (guest.Replica() == nullptr) return Status::Good;

    const SceneManager& manager = guest.Replica()->Manager();
    const Verdict& verdict = guest.Replica()->GetVerdict();
    WarnOfUndeclaredState(invocation, manager);
    ReportScreen(invocation, manager);
    ReportState(invocation, manager);
    invocation.result.Add("player", guest.Seat()->player).Add("joined_ns", guest.Seat()->now.count());
    invocation.result.Add("verdict", ToValue(verdict));
    invocation.Print(DescribeSeat(guest) + ", checked against the server: " + verdict.ToText());
    return StatusOf(verdict);
}

}  // namespace

Command JoinCommand() {
    return {"join",
            "Play or watch a game that `serve` runs, and check it against the server",
            "join localhost:7460 --name Kim",
            {{"HOST:PORT", "", "The server (default: " + Address{}.ToText() + ")"},
             TokenOption(),
             {"--name", "NAME", "Shown to the others; coming back under it gives the same player"},
             {"--watch", "", "Take no seat and send no input"},
             {"--headless", "", "Use no terminal"},
             {"--inputs", "SCRIPT", "Send the events of an input script; its times count from joining"},
             {"--for", "TIME", "Leave after this much of the timeline"},
             {"--key-hold", "TIME", "As for play"},
             ScreenOption()},
            JoinServer};
}

}  // namespace tactus::detail
