#include <csignal>
#include <cstdlib>

#include <boost/asio/post.hpp>

#include <tactus/core/duration.hpp>
#include <tactus/process/watchdog.hpp>

namespace tactus::detail {

Watchdog::Watchdog(Hooks given) : hooks(std::move(given)), signals(context, SIGINT, SIGTERM) {
#ifdef SIGHUP
    // Under nohup it stays ignored.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) signals.add(SIGHUP);
#endif
    AwaitSignal();
    thread = std::thread{[this] { context.run(); }};
}

Watchdog::~Watchdog() {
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
        std::signal(caught, SIG_DFL);
        std::raise(caught);
        // The first process of a container survives its own signal.
        std::_Exit(128 + caught);
    });
}

}  // namespace tactus::detail
