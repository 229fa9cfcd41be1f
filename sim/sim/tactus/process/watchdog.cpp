#include <csignal>
#include <cstdlib>

#include <boost/asio/post.hpp>

#include <tactus/core/duration.hpp>
#include <tactus/process/watchdog.hpp>
#include <tactus/process/windows.hpp>

namespace tactus::detail {

#ifdef _WIN32
namespace {

/// Ctrl-Break counts as Ctrl-C. When the window is closed, Windows ends the program as soon as this returns, and
/// otherwise gives it five seconds.
BOOL WINAPI OnConsoleEvent(DWORD event) {
    if (event != CTRL_BREAK_EVENT && event != CTRL_CLOSE_EVENT) return FALSE;
    std::raise(event == CTRL_BREAK_EVENT ? SIGINT : SIGTERM);
    if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace
#endif

void EndBySignal(int signal) {
#ifndef _WIN32
    std::signal(signal, SIG_DFL);
    std::raise(signal);
#endif
    // The first process of a container survives its own signal, and on Windows any signal gives the status 3.
    std::_Exit(128 + signal);
}

Watchdog::Watchdog(Hooks given) : hooks(std::move(given)), signals(context, SIGINT, SIGTERM) {
#ifdef SIGHUP
    // Under nohup it stays ignored.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) signals.add(SIGHUP);
#endif
#ifdef _WIN32
    SetConsoleCtrlHandler(OnConsoleEvent, TRUE);
#endif
    AwaitSignal();
    thread = std::thread{[this] { context.run(); }};
}

Watchdog::~Watchdog() {
#ifdef _WIN32
    SetConsoleCtrlHandler(OnConsoleEvent, FALSE);
#endif
    context.stop();
    thread.join();
}

void Watchdog::AwaitSignal() {
    // One request often comes as two signals: `timeout` sends one to the program and one to its group. So the second
    // leaves a moment in which a game that is not stuck can answer.
    constexpr auto moment = 250ms;
    signals.async_wait([this, moment](boost::system::error_code error, int signal) {
        if (error) return;
        const auto now = std::chrono::steady_clock::now();
        if (caught == 0) {
            caught = signal;
            caughtAt = now;
            EndAfter(limits::stopPatience);
            hooks.askToStop();
        } else if (!answered || now - caughtAt > moment) {
            if (answered || deadline.expiry() > now + moment) EndAfter(moment);
            answered = false;
        }
        AwaitSignal();
    });
}

void Watchdog::Answer() {
    boost::asio::post(context, [this] {
        answered = true;
        deadline.cancel();
    });
}

void Watchdog::EndAfter(std::chrono::nanoseconds delay) {
    deadline.expires_after(delay);
    deadline.async_wait([this](boost::system::error_code error) {
        if (error) return;
        hooks.lastActs();
        EndBySignal(caught);
    });
}

}  // namespace tactus::detail
