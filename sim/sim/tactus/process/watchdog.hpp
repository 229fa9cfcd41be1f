#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace tactus::detail {

/// Ends the program as that signal would have. The shell must see it, or a script would go on after Ctrl-C.
[[noreturn]] void EndBySignal(int signal);

/// Takes SIGINT, SIGTERM and SIGHUP on a thread of its own, so that they end even a game whose step never returns. The
/// first asks the program to stop. If nothing answers in time, or a second one comes, the program is ended by force.
class Watchdog {
public:
    /// Both are called on the watchdog's thread.
    struct Hooks {
        std::function<void()> askToStop;
        /// Before the program is ended by force. It must not wait for any other thread.
        std::function<void()> lastActs;
    };

    explicit Watchdog(Hooks given);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

    /// The program is stopping in good order, and may take as long as that needs.
    void Answer();
    /// The first signal; 0 if none has come.
    [[nodiscard]] int Signal() const { return caught; }

private:
    void AwaitSignal();
    void EndAfter(std::chrono::nanoseconds delay);

    Hooks hooks;
    boost::asio::io_context context{1};
    boost::asio::signal_set signals;
    boost::asio::steady_timer deadline{context};
    std::atomic<int> caught = 0;
    std::chrono::steady_clock::time_point caughtAt;
    bool answered = false;
    std::thread thread;
};

}  // namespace tactus::detail
