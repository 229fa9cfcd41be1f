#pragma once

#include <mutex>

#include <boost/asio/io_context.hpp>

#include <tactus/cli/invocation.hpp>
#include <tactus/pacing/runner.hpp>
#include <tactus/process/watchdog.hpp>

namespace tactus::detail {

/// The Asio context of a command. While it exists, SIGINT, SIGTERM and SIGHUP end the work in good order and are noted
/// in the invocation, or end the program if the game is stuck.
class EventLoop {
public:
    explicit EventLoop(Invocation& invocation);
    EventLoop(const EventLoop&) = delete;
    EventLoop& operator=(const EventLoop&) = delete;
    ~EventLoop() { invocation.signal = watchdog.Signal(); }

    /// The game runs on other threads, so that this loop answers a signal does not show that they will. `describeStuck`
    /// names what they are doing, and may be called on any thread.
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

}  // namespace tactus::detail
