#include <csignal>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <unistd.h>

#include <tactus/cli/event_loop.hpp>
#include <tactus/process/windows.hpp>

namespace tactus::detail {

EventLoop::EventLoop(Invocation& invocation)
    : invocation(invocation),
      watchdog({[this] { boost::asio::post(context, [this] { TakeSignal(); }); }, [this] { SayWhyItEnds(); }}) {}

void EventLoop::WaitForThreads(std::function<std::string()> describeStuck) {
    const std::scoped_lock lock{stuckMutex};
    stuckWork = std::move(describeStuck);
}

void EventLoop::TakeSignal() {
    invocation.signal = watchdog.Signal();
    if (!stuckWork) watchdog.Answer();
    stopWork();
}

// Written past the streams, whose locks the stuck thread may hold.
void EventLoop::SayWhyItEnds() {
    Terminal::PutBackForGood();
    const std::scoped_lock lock{stuckMutex};
    const std::string work = stuckWork ? stuckWork() : "";
    const std::string line = invocation.program + ": ended by force, because " + (work.empty() ? "the game" : work) +
                             " did not stop; `check` finds where a game hangs\n";
#ifdef _WIN32
    WriteText(GetStdHandle(STD_ERROR_HANDLE), line);
#else
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
#endif
}

void EventLoop::Run(const std::function<void()>& onSignal, const std::function<std::string()>& progress) {
    stopWork = onSignal;
    const auto untilStopped = boost::asio::make_work_guard(context);
    context.restart();
    if (progress && invocation.console.errIsTerminal) {
        for (Progress line{invocation.console}; !context.stopped(); line.Show(progress))
            context.run_for(Progress::interval);
    } else {
        context.run();
    }
}

RunResult EventLoop::Run(Runner& runner, const std::function<std::string()>& progress) {
    RunResult result;
    runner.Start([&](const RunResult& ended) {
        result = ended;
        Stop();
    });
    Run([&] { runner.Cancel(); }, progress);
    if (result.error) std::rethrow_exception(result.error);
    return result;
}

}  // namespace tactus::detail
