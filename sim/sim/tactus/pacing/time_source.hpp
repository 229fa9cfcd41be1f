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

namespace detail {
/// The reading that a Session, a Room and a Guest are given.
inline std::chrono::nanoseconds SteadyNow() { return std::chrono::steady_clock::now().time_since_epoch(); }
}  // namespace detail

}  // namespace tactus
