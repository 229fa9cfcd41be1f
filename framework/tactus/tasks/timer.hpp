#pragma once

#include <chrono>
#include <cstdint>

#include <tactus/core/duration.hpp>
#include <tactus/core/intrinsics.hpp>
#include <tactus/state/codec.hpp>

namespace tactus {

/// A countdown that is a plain value, so it can be state: `if (fuse.Advance(Elapsed())) Explode();`.
class Timer {
public:
    /// Done from the start: a cooldown that is ready.
    Timer() = default;
    /// Fires once. With a delay of 0, that is in the first `Advance`.
    explicit Timer(Duration delay);
    /// Fires at the end of each period, without drift. Throws if the period is 0 or the count is negative.
    static Timer Every(Duration period);
    static Timer Every(Duration period, std::int64_t count);

    /// Returns how many times it fired.
    std::int64_t Advance(Duration time);
    /// Starts again with the same period and count.
    void Restart();

    /// Whether it will never fire again.
    [[nodiscard]] bool IsDone() const { return state.fired == state.count; }
    /// The time until it next fires; 0 once it is done.
    [[nodiscard]] std::chrono::nanoseconds Remaining() const;
    /// The part of this period that has passed, from 0; 1 once it is done.
    [[nodiscard]] double Progress() const;

private:
    friend struct StateAs<Timer>;
    static constexpr std::int64_t endless = -1;

    struct State {
        std::chrono::nanoseconds period{};
        std::chrono::nanoseconds elapsed{};
        std::int64_t count = 0;
        /// Stays 0 in an endless timer.
        std::int64_t fired = 0;
        BOOST_DESCRIBE_CLASS(State, (), (period, elapsed, count, fired), (), ())
    };

    State state;
};

template <>
struct StateAs<Timer> {
    static const Timer::State& Save(const Timer& timer) { return timer.state; }
    static void Load(Timer& timer, const Timer::State& state);
};

}  // namespace tactus

namespace tactus::detail {

class Job;

/// Measures the time of a job's clock, for Play.
struct Stopwatch {
    /// Starts to time `timed`, and gives the first lap: what its last wait left over.
    std::chrono::nanoseconds Start(Job& timed);
    /// Call once in each later step. It gives the time that has passed and that no earlier lap had.
    std::chrono::nanoseconds Lap();
    /// Leaves the end of the last lap to the job's next wait.
    void GiveBack(std::chrono::nanoseconds leftOver) const;

    Job* job = nullptr;
    /// In the scheduler's units.
    UInt128 start = 0;
    /// The sum of the laps.
    std::chrono::nanoseconds measured{};
};

}  // namespace tactus::detail
