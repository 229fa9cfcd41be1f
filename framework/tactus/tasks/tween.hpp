#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <limits>

#include <tactus/core/duration.hpp>
#include <tactus/core/intrinsics.hpp>
#include <tactus/math/easing.hpp>
#include <tactus/math/vectors.hpp>
#include <tactus/state/codec.hpp>
#include <tactus/state/eigen.hpp>
#include <tactus/tasks/task.hpp>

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

namespace detail {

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
    std::chrono::nanoseconds measured{};
};

// What tweens and motions need of the values that they move.

/// A point in a move, before its end.
struct Phase {
    Phase(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds length, const Curve& curve);

    /// The part of the way that is covered.
    double fraction;
    /// `fraction` as an exact ratio if the curve is linear; otherwise both are 0.
    std::uint64_t part = 0, whole = 0;
};

/// The nearest whole number, kept within 0 and `most` when the curve overshoots.
std::uint64_t MixWhole(std::uint64_t from, std::uint64_t to, std::uint64_t most, const Phase& phase);

/// Each specialisation has Zero (no change), Add (one change after another), Times (a change repeated) and Mix.
template <class T>
struct Arithmetic {
    static_assert(sizeof(T) == 0, "A tween or a motion moves a number, an Eigen vector of fixed size or a quaternion.");
};

template <std::floating_point T>
struct Arithmetic<T> {
    static T Zero() { return 0; }
    static T Add(T first, T second) { return first + second; }
    static T Times(T change, std::int64_t count) { return change * static_cast<T>(count); }
    static T Mix(T from, T to, const Phase& phase) {
        return static_cast<T>(Lerp(double{from}, double{to}, phase.fraction));
    }
};

/// Sums wrap around, as unsigned ones do.
template <std::integral T>
    requires(!std::same_as<T, bool>)
struct Arithmetic<T> {
    static T Zero() { return 0; }
    static T Add(T first, T second) { return static_cast<T>(Bits(first) + Bits(second)); }
    static T Times(T change, std::int64_t count) { return static_cast<T>(Bits(change) * Bits(count)); }
    static T Mix(T from, T to, const Phase& phase) {
        const std::uint64_t least = Bits(std::numeric_limits<T>::min());
        const std::uint64_t most = Bits(std::numeric_limits<T>::max());
        return static_cast<T>(least + MixWhole(Bits(from) - least, Bits(to) - least, most - least, phase));
    }

private:
    static std::uint64_t Bits(auto number) { return static_cast<std::uint64_t>(number); }
};

template <class T>
    requires(std::is_base_of_v<Eigen::PlainObjectBase<T>, T> && T::SizeAtCompileTime > 0)
struct Arithmetic<T> {
    using Element = Arithmetic<typename T::Scalar>;

    static T Zero() {
        return Each([](int /*index*/) { return Element::Zero(); });
    }
    static T Add(const T& first, const T& second) {
        return Each([&](int index) { return Element::Add(first.data()[index], second.data()[index]); });
    }
    static T Times(const T& change, std::int64_t count) {
        return Each([&](int index) { return Element::Times(change.data()[index], count); });
    }
    static T Mix(const T& from, const T& to, const Phase& phase) {
        return Each([&](int index) { return Element::Mix(from.data()[index], to.data()[index], phase); });
    }

private:
    static T Each(auto element) {
        T result;
        for (int index = 0; index < T::SizeAtCompileTime; ++index) result.data()[index] = element(index);
        return result;
    }
};

/// A change is a turn about the body's own axes.
template <class Scalar>
struct Arithmetic<Eigen::Quaternion<Scalar>> {
    using T = Eigen::Quaternion<Scalar>;

    static T Zero() { return T::Identity(); }
    static T Add(const T& first, const T& second) { return first * second; }
    static T Times(T change, std::int64_t count) {
        T result = Zero();
        for (; count > 0; count /= 2) {
            if (count % 2 == 1) result = result * change;
            change = (change * change).normalized();
        }
        return result;
    }
    static T Mix(const T& from, const T& to, const Phase& phase) {
        return Slerp(Quaterniond{from}, Quaterniond{to}, phase.fraction).template cast<Scalar>();
    }
};

/// Exactly `to` at the end, whatever the curve.
template <class T>
T Between(const T& from, const T& to, std::chrono::nanoseconds elapsed, std::chrono::nanoseconds length,
          const Curve& curve) {
    return elapsed >= length ? to : Arithmetic<T>::Mix(from, to, Phase{elapsed, length, curve});
}

/// Moves `elapsed` on, as far as `length`, and returns the time that is left over.
std::chrono::nanoseconds AdvanceUpTo(std::chrono::nanoseconds& elapsed, std::chrono::nanoseconds length, Duration time);

/// Throws FormatError unless 0 <= elapsed <= length <= the end of the timeline.
void CheckLoadedTimes(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds length);

}  // namespace detail

/// A number, an Eigen vector or a quaternion on its way from one value to another. It can be state.
template <class T>
class Tween : public detail::Playable {
public:
    /// Done from the start, at zero or at no rotation.
    Tween() = default;
    /// The curve is read from 0 to 1.
    Tween(const T& from, const T& to, Duration length, Curve curve = {})
        : state{from, to, length.Nanoseconds(), 0ns, std::move(curve)} {}

    /// Returns the time left over after the end, to pass on to whatever follows.
    std::chrono::nanoseconds Advance(Duration time) { return detail::AdvanceUpTo(state.elapsed, state.length, time); }
    void Restart() { state.elapsed = 0ns; }

    [[nodiscard]] bool IsDone() const { return state.elapsed == state.length; }
    /// Exactly the target once it is done.
    [[nodiscard]] T Value() const {
        return detail::Between(state.from, state.to, state.elapsed, state.length, state.curve);
    }

private:
    friend struct StateAs<Tween>;

    struct State {
        T from = detail::Arithmetic<T>::Zero();
        T to = detail::Arithmetic<T>::Zero();
        std::chrono::nanoseconds length{};
        std::chrono::nanoseconds elapsed{};
        Curve curve{};
        BOOST_DESCRIBE_CLASS(State, (), (from, to, length, elapsed, curve), (), ())
    };

    State state;
};

template <class T>
struct StateAs<Tween<T>> {
    using State = typename Tween<T>::State;
    static const State& Save(const Tween<T>& tween) { return tween.state; }
    static void Load(Tween<T>& tween, State state) {
        detail::CheckLoadedTimes(state.elapsed, state.length);
        tween.state = std::move(state);
    }
};

}  // namespace tactus
