#pragma once

#include <chrono>
#include <functional>

namespace tactus {

/// The wall clock that paces a run. The usual one is the steady clock; a test supplies its own, and never sleeps.
class TimeSource {
public:
    virtual ~TimeSource() = default;

    /// From any origin. It may jump.
    [[nodiscard]] virtual std::chrono::nanoseconds Now() = 0;
    /// Calls `wake` on the run's executor, and not from inside this call, `delay` after Now() read `from`.
    /// It takes the place of any wait before it.
    virtual void Wait(std::chrono::nanoseconds from, std::chrono::nanoseconds delay, std::function<void()> wake) = 0;
    virtual void CancelWait() = 0;
};

}  // namespace tactus
