#pragma once

#include <tactus/core/limits.hpp>
#include <tactus/tasks/motion_plan.hpp>

namespace tactus {

/// Moves, waits and loops as one value, which can be state. Up 100, down 100, for ever:
///
///     auto patrol = Motion<double>{}.By(100, 1s).By(-100, 1s).Repeat();
///
/// Each of the calls that build it adds to this motion and returns it.
template <class T>
class Motion : public detail::Playable {
public:
    /// Starts from zero or no rotation; within a loop or another motion, from wherever the value is by then.
    Motion() = default;
    /// Begins with a jump to `start`, which is part of the motion and is repeated with it.
    explicit Motion(const T& start) { To(start, 0s); }

    Motion& To(const T& target, Duration length, Curve curve = {}) {
        return Append(Part::Move(Kind::To, target, length.Nanoseconds(), std::move(curve)));
    }
    Motion& By(const T& change, Duration length, Curve curve = {}) {
        return Append(Part::Move(Kind::By, change, length.Nanoseconds(), std::move(curve)));
    }
    Motion& Wait(Duration length) { return By(Zero(), length); }
    Motion& Then(const Motion& next) { return Append(next.state.plan); }

    /// Runs `other` beside all that came before, until both end; their changes add up. Throws if both have a start or
    /// a `To`.
    Motion& With(const Motion& other) {
        state.plan.Join(Kind::Parallel, other.state.plan);
        return *this;
    }

    /// Runs all that came before for ever, or `count` times in all. Each round starts where the last one ended.
    Motion& Repeat() { return Wrap(Kind::Forever, 0); }
    Motion& Repeat(std::int64_t count) { return Wrap(Kind::Repeat, count); }
    /// Runs all that came before, and then runs it backwards.
    Motion& Yoyo() { return Wrap(Kind::Yoyo, 0); }

    /// Returns the time left over after the end.
    std::chrono::nanoseconds Advance(Duration time) { return detail::AdvanceUpTo(state.elapsed, End(), time); }
    void Restart() { state.elapsed = 0ns; }

    [[nodiscard]] bool IsDone() const { return state.elapsed >= state.plan.extent.length; }
    [[nodiscard]] T Value() const { return At(state.elapsed); }
    /// The value at any time from the start: to draw a path, or to move many things with one motion.
    [[nodiscard]] T At(Duration time) const { return state.plan.At(Zero(), time.Nanoseconds()); }
    /// Empty if it repeats for ever.
    [[nodiscard]] std::optional<std::chrono::nanoseconds> Length() const {
        if (state.plan.extent.length == detail::Extent::endless) return std::nullopt;
        return state.plan.extent.length;
    }

private:
    friend struct StateAs<Motion>;
    using Part = detail::MotionPart<T>;
    using Kind = detail::MotionKind;

    struct State {
        std::chrono::nanoseconds elapsed{};
        Part plan{};
        BOOST_DESCRIBE_CLASS(State, (), (elapsed, plan), (), ())
    };

    static T Zero() { return detail::Arithmetic<T>::Zero(); }
    [[nodiscard]] std::chrono::nanoseconds End() const { return Length().value_or(detail::limits::timelineEnd); }

    Motion& Append(Part part) {
        state.plan.Join(Kind::Sequence, std::move(part));
        return *this;
    }
    Motion& Wrap(Kind loop, std::int64_t rounds) {
        state.plan.Wrap(loop, rounds);
        state.elapsed = std::min(state.elapsed, End());
        return *this;
    }

    State state;
};

template <class T>
struct StateAs<Motion<T>> {
    using State = typename Motion<T>::State;
    static const State& Save(const Motion<T>& motion) { return motion.state; }
    static void Load(Motion<T>& motion, State state) {
        Motion<T> loaded;
        try {
            loaded.state = {state.elapsed, detail::MotionPart<T>::Rebuilt(std::move(state.plan))};
        } catch (const Error& error) {
            throw detail::FormatError(std::string{"a motion is malformed: "} + error.what());
        }
        detail::CheckLoadedTimes(state.elapsed, loaded.End());
        motion = std::move(loaded);
    }
};

}  // namespace tactus
