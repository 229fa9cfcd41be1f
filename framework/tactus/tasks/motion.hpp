#pragma once

#include <algorithm>
#include <vector>

#include <tactus/core/limits.hpp>
#include <tactus/tasks/task.hpp>
#include <tactus/tasks/tween.hpp>

// What a coroutine can co_await, besides a Task and a TaskHandle.
// g++ 12 warns of a coroutine in a header that holds a lambda from an unnamed namespace.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

namespace tactus {
namespace detail {

struct [[nodiscard]] TimeWait : std::suspend_always {
    void await_suspend(TaskFrame waiter) const;

    std::chrono::nanoseconds duration;
    std::optional<Clock> clock;
};

struct [[nodiscard]] StepWait : std::suspend_always {
    void await_suspend(TaskFrame waiter);
    std::chrono::nanoseconds await_resume() const;  // NOLINT(modernize-use-nodiscard)

    std::optional<Clock> clock;
    const Scheduler* scheduler = nullptr;
};

struct [[nodiscard]] FrameWait : std::suspend_always {
    static void await_suspend(TaskFrame waiter);
};

/// Does not wait: it tells a coroutine which job it runs in.
struct OwnJob : std::suspend_always {
    bool await_suspend(TaskFrame waiter) { return job = waiter.promise().job, false; }
    [[nodiscard]] Job& await_resume() const { return *job; }

    Job* job = nullptr;
};

template <class Motion, class Apply>
Task PlayToEnd(Played<Motion> played, Apply apply) {
    Stopwatch watch;
    Job& job = co_await OwnJob{};
    std::chrono::nanoseconds leftOver{};
    for (std::chrono::nanoseconds lap = watch.Start(job);; lap = watch.Lap()) {
        if constexpr (std::is_same_v<decltype(played.Advance(lap)), std::chrono::nanoseconds>) {
            if (lap > 0ns) leftOver = played.Advance(lap);
        } else if (lap > 0ns) {
            played.Advance(lap);
        }
        apply(played.Get().Value());
        if (played.Get().IsDone()) break;
        co_await StepWait{};
    }
    watch.GiveBack(leftOver);
}

}  // namespace detail

/// Resumes in the first step by which that much of the clock's time has passed. Waits in a row do not drift.
/// Without a clock, a wait uses the clock that the coroutine was started on.
inline detail::TimeWait Wait(Duration duration, std::optional<Clock> clock = {}) {
    return {{}, duration.Nanoseconds(), clock};
}

/// Resumes in the clock's next step, and gives that step's length.
inline detail::StepWait NextStep(std::optional<Clock> clock = {}) { return {{}, clock}; }

/// Resumes after the next Update.
inline detail::FrameWait NextFrame() { return {}; }

/// Waits until the condition is true. It is tested now, and then in each step.
template <class Condition>
Task WaitUntil(Condition condition) {
    while (!condition()) co_await NextStep();
}

/// Advances a tween or a motion in each step until it is done. `apply` gets its value now and after each step.
/// One given by name is advanced in place; if it is destroyed meanwhile, a copy plays on.
template <class Motion, class Apply>
Task Play(Motion&& motion, Apply apply) {
    return detail::PlayToEnd(detail::Played<Motion>{std::forward<Motion>(motion)}, std::move(apply));
}

/// Play without a callback, for a tween or motion whose value is read elsewhere.
template <class Motion>
Task Play(Motion& motion) {
    return Play(motion, [](const auto& /*value*/) {});
}

}  // namespace tactus

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

namespace tactus {
namespace detail {

// A motion is a tree of parts. Its value is a function of the time alone, so nothing drifts and no loop is walked.

enum class MotionKind : std::uint8_t { Sequence, To, By, Parallel, Repeat, Forever, Yoyo };
BOOST_DESCRIBE_ENUM(MotionKind, Sequence, To, By, Parallel, Repeat, Forever, Yoyo)

/// The facts about a part that do not depend on its value type. Each function throws Error for an invalid result.
struct Extent {
    static constexpr std::chrono::nanoseconds endless = std::chrono::nanoseconds::max();

    static Extent OfMove(std::chrono::nanoseconds length, bool hasTarget);
    /// The extent of a sequence or a parallel group after `part` is added.
    [[nodiscard]] Extent Joined(MotionKind kind, const Extent& part) const;
    /// The extent of a loop or a yo-yo around this part.
    [[nodiscard]] Extent Wrapped(MotionKind kind, std::int64_t count) const;

    std::chrono::nanoseconds length{};
    bool hasTarget = false;
    std::size_t depth = 0;
};

/// What a stretch of a motion does to the value: adds to it, or replaces it.
template <class T>
struct Effect {
    [[nodiscard]] T On(const T& start) const { return replaces ? value : Arithmetic<T>::Add(start, value); }
    [[nodiscard]] Effect Then(const Effect& next) const { return {next.On(value), replaces || next.replaces}; }
    [[nodiscard]] Effect Times(std::int64_t count) const {
        if (count == 0) return {};
        return replaces ? *this : Effect{Arithmetic<T>::Times(value, count)};
    }

    T value = Arithmetic<T>::Zero();
    bool replaces = false;
};

template <class T>
struct MotionPart {
    MotionKind kind = MotionKind::Sequence;
    T value = Arithmetic<T>::Zero();
    /// The nanoseconds of a move, or the rounds of a Repeat.
    std::int64_t count = 0;
    Curve curve{};
    std::vector<MotionPart> parts{};
    BOOST_DESCRIBE_CLASS(MotionPart, (), (kind, value, count, curve, parts), (), ())

    // The rest is worked out from the above.
    Extent extent{};
    Effect<T> effect{};
    /// Within a sequence: when this part begins, and what those before it have done.
    std::chrono::nanoseconds begins{};
    Effect<T> before{};

    static MotionPart Move(MotionKind kind, const T& value, std::chrono::nanoseconds length, Curve curve) {
        const bool hasTarget = kind == MotionKind::To;
        return {
            kind, value, length.count(), std::move(curve), {}, Extent::OfMove(length, hasTarget), {value, hasTarget}};
    }

    /// Becomes a sequence or a parallel group, if it is not one yet, and gains a part.
    void Join(MotionKind group, MotionPart part) {
        if (kind != group) {
            MotionPart outer{group};
            // Checked first, so that a refusal changes nothing.
            static_cast<void>(outer.extent.Joined(group, extent).Joined(group, part.extent));
            outer.Join(group, std::move(*this));
            *this = std::move(outer);
        }
        part.begins = extent.length;
        part.before = effect;
        extent = extent.Joined(group, part.extent);
        if (group == MotionKind::Parallel && part.extent.hasTarget) {
            effect = part.effect.Then(effect);
            parts.insert(parts.begin(), std::move(part));
        } else {
            effect = effect.Then(part.effect);
            parts.push_back(std::move(part));
        }
    }

    /// Becomes a loop or a yo-yo around what it was.
    void Wrap(MotionKind loop, std::int64_t rounds) {
        MotionPart outer{.kind = loop, .count = rounds, .extent = extent.Wrapped(loop, rounds)};
        if (loop == MotionKind::Repeat) outer.effect = effect.Times(rounds);
        if (loop == MotionKind::Yoyo) outer.effect = Opening();
        outer.parts.push_back(std::move(*this));
        *this = std::move(outer);
    }

    /// The part's effect at time 0, which is where a yo-yo ends.
    [[nodiscard]] Effect<T> Opening() const {
        if (extent.length == 0ns) return effect;
        Effect<T> opening;
        for (const MotionPart& part : parts) {
            if (kind == MotionKind::Sequence && part.begins > 0ns) break;
            opening = opening.Then(part.Opening());
        }
        return opening;
    }

    /// Rebuilds a loaded part through the usual building calls, so that it passes the same checks.
    static MotionPart Rebuilt(MotionPart loaded) {
        if (loaded.kind == MotionKind::To || loaded.kind == MotionKind::By) {
            return Move(loaded.kind, loaded.value, std::chrono::nanoseconds{loaded.count}, std::move(loaded.curve));
        }
        if (loaded.kind == MotionKind::Sequence || loaded.kind == MotionKind::Parallel) {
            MotionPart group{loaded.kind};
            for (MotionPart& part : loaded.parts) group.Join(loaded.kind, Rebuilt(std::move(part)));
            return group;
        }
        if (loaded.kind > MotionKind::Yoyo || loaded.parts.size() != 1) throw Error("a part is of no known kind");
        MotionPart loop = Rebuilt(std::move(loaded.parts.front()));
        loop.Wrap(loaded.kind, loaded.count);
        return loop;
    }

    [[nodiscard]] T At(const T& start, std::chrono::nanoseconds time) const {
        if (time >= extent.length) return effect.On(start);
        switch (kind) {
            case MotionKind::To: return Between(start, value, time, extent.length, curve);
            case MotionKind::By:
                return Arithmetic<T>::Add(start, Between(Arithmetic<T>::Zero(), value, time, extent.length, curve));
            case MotionKind::Sequence: {
                const MotionPart& part = *(std::ranges::upper_bound(parts, time, {}, &MotionPart::begins) - 1);
                return part.At(part.before.On(start), time - part.begins);
            }
            case MotionKind::Parallel: {
                // The part with a target is the first, so the others add to what it gives.
                T result = start;
                for (const MotionPart& part : parts) result = part.At(result, time);
                return result;
            }
            case MotionKind::Yoyo: return parts.front().At(start, std::min(time, extent.length - time));
            default: {
                const MotionPart& round = parts.front();
                return round.At(round.effect.Times(time / round.extent.length).On(start), time % round.extent.length);
            }
        }
    }
};

}  // namespace detail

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
