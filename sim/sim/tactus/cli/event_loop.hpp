#pragma once

#include <mutex>
#include <string>

#include <boost/asio/io_context.hpp>

#include <tactus/cli/command.hpp>
#include <tactus/pacing/presenter.hpp>
#include <tactus/pacing/runner.hpp>
#include <tactus/process/watchdog.hpp>
#include <tactus/terminal/terminal.hpp>

namespace tactus::detail {

/// The Asio context of a command. While it exists, SIGINT, SIGTERM and SIGHUP end the work in good order and are noted
/// in the invocation, or end the program if the game is stuck.
class EventLoop {
public:
    explicit EventLoop(Invocation& invocation);
    EventLoop(const EventLoop&) = delete;
    EventLoop& operator=(const EventLoop&) = delete;
    ~EventLoop() { invocation.signal = watchdog.Signal(); }

    /// Call when the game runs on other threads, which may be stuck even though this loop answers a signal.
    /// `describeStuck` names what they are doing, and may be called on any thread.
    void WaitForThreads(std::function<std::string()> describeStuck);

    [[nodiscard]] boost::asio::any_io_executor Executor() { return context.get_executor(); }

    /// Runs until Stop. A signal calls `onSignal`, which must lead to Stop. `progress` may be empty.
    void Run(const std::function<void()>& onSignal, const std::function<std::string()>& progress);
    void Stop() { context.stop(); }

    /// Runs the runner to its end, and throws what it failed with.
    RunResult Run(Runner& runner, const std::function<std::string()>& progress = {});

private:
    void TakeSignal();
    void SayWhyItEnds();
    Invocation& invocation;
    boost::asio::io_context context{1};
    std::function<void()> stopWork;
    std::mutex stuckMutex;
    std::function<std::string()> stuckWork;
    Watchdog watchdog;
};

/// Shows sessions on the program's own front end or else on the terminal, for `play`, `replay` and `join`.
class Display {
public:
    /// False if there is no front end, and no terminal to use as one.
    static bool IsPossible(const Invocation& invocation) {
        return invocation.frontEnd != nullptr || invocation.console.isInteractive;
    }
    /// Throws InputError, with the remedy, if it is not possible.
    static void Expect(const Invocation& invocation, const std::string& command, const std::string& remedy) {
        if (!IsPossible(invocation)) throw InputError(command + " needs a terminal; without one, " + remedy);
    }

    /// With --headless a session runs, and is not shown.
    Display(const Invocation& invocation, EventLoop& loop, TerminalOptions options = {})
        : loop(loop), terminal(loop.Executor(), std::move(options)), frontEnd(ChooseFrontEnd(invocation)) {}

    void Wake() {
        if (presenter) presenter->Wake();
    }

    /// Until the session is over, which a signal brings about. The front end stays open for another, until Close.
    void Run(Session& session) {
        if (presenter) {
            presenter->Switch(&session);
        } else {
            presenter.emplace(loop.Executor(), session, frontEnd, [this] { loop.Stop(); });
        }
        const std::shared_ptr<void> forgetsSession{nullptr, [this](void*) { presenter->Switch(nullptr); }};
        loop.Run([this] { presenter->Leave(); }, {});
    }

    /// Gives the terminal back. Do not run the loop after it.
    void Close() { presenter.reset(); }

private:
    FrontEnd* ChooseFrontEnd(const Invocation& invocation) {
        if (invocation.arguments.Has("--headless")) return nullptr;
        return invocation.frontEnd != nullptr ? invocation.frontEnd : &terminal;
    }

    EventLoop& loop;
    Terminal terminal;
    FrontEnd* frontEnd;
    std::optional<Presenter> presenter;
};

}  // namespace tactus::detail
