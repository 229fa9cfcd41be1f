#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <boost/asio/any_io_executor.hpp>

#include <tactus/pacing/time_source.hpp>

namespace tactus::detail {

/// Drives anything that is told the time and says how long to wait: a paced loop, a Host, a session or a room. The
/// `advance` function may call the driver, or destroy it. Exceptions propagate from the executor's `run`.
class Driver {
public:
    using Time = std::chrono::nanoseconds;
    /// Does the work that is due at `now`, and gives how long after `now` to be called again, or nothing to wait for
    /// Wake. It may read the clock again into `now`.
    using Advance = std::function<std::optional<Time>(Time& now)>;

    /// Without `time` it follows the steady clock, and busy-waits for the last `spin`. It begins at the first Wake.
    Driver(const boost::asio::any_io_executor& executor, Advance advance, std::shared_ptr<TimeSource> time = {},
           Time spin = {});
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer does not fail.
    ~Driver() { Stop(); }

    [[nodiscard]] Time Now() const;
    /// Has the function called soon, through the executor, in place of any wait.
    void Wake();
    /// The function is not called again until the next Wake, whatever its running call returns.
    void Stop();

private:
    struct State;
    std::shared_ptr<State> state;
};

}  // namespace tactus::detail
