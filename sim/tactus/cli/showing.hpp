#pragma once

#include <string>

#include <tactus/cli/event_loop.hpp>
#include <tactus/pacing/presenter.hpp>
#include <tactus/terminal/terminal.hpp>

namespace tactus::detail {

/// Shows a session on the program's own front end or else on the terminal, for `play`, `replay` and `join`.
class Showing {
public:
    /// False if there is no front end, and no terminal to use as one.
    static bool IsPossible(const Invocation& invocation) {
        return invocation.frontEnd != nullptr || invocation.console.isInteractive;
    }
    /// Throws InputError, with the remedy, if it is not possible.
    static void Expect(const Invocation& invocation, const std::string& command, const std::string& remedy) {
        if (!IsPossible(invocation)) throw InputError(command + " needs a terminal; without one, " + remedy);
    }

    /// With --headless the session runs, and is not shown.
    Showing(const Invocation& invocation, EventLoop& loop, Session& session, TerminalOptions options = {})
        : loop(loop),
          terminal(loop.Executor(), std::move(options)),
          presenter(loop.Executor(), session, ChooseFrontEnd(invocation), [&loop] { loop.Stop(); }) {}

    void Wake() { presenter.Wake(); }
    /// Until the session is over, which a signal brings about.
    void Run() {
        loop.Run([this] { presenter.Leave(); }, {});
    }

private:
    FrontEnd* ChooseFrontEnd(const Invocation& invocation) {
        if (invocation.arguments.Has("--headless")) return nullptr;
        return invocation.frontEnd != nullptr ? invocation.frontEnd : &terminal;
    }

    EventLoop& loop;
    Terminal terminal;
    Presenter presenter;
};

}  // namespace tactus::detail
