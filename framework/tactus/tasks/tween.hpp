#pragma once

#include <tactus/core/duration.hpp>
#include <tactus/state/eigen.hpp>
#include <tactus/tasks/lifeline.hpp>
#include <tactus/tasks/tween_arithmetic.hpp>

namespace tactus {
namespace detail {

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
