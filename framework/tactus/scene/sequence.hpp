#pragma once

#include <type_traits>
#include <utility>

#include <tactus/scene/sequence_parts.hpp>
#include <tactus/tasks/task.hpp>

namespace tactus {

/// Waits and actions that follow one another, as in a coroutine, and that a snapshot can save. It is a member of a
/// scene, an object or a state, and is listed in its TACTUS_STATE:
///
///     Sequence blink = Sequence{*this}.Wait(0.5s).Do([this] { lit = !lit; }).Repeat();
///
/// It is built before its owner's fields are restored. So an argument is a constant, or a callable whose result is
/// taken when that part is reached. It ends with its owner.
class Sequence : public detail::SequenceBase {
public:
    /// Without a clock, it runs on the one that the node has when it is started.
    explicit Sequence(detail::TaskOwner owner, std::optional<Clock> clock = {}) : SequenceBase(owner, clock) {}

    // Each call that builds it adds to this sequence and returns it, ready to be moved into the member.

    template <class Action>
    Sequence&& Do(Action action) {
        static_assert(
            !requires { typename std::invoke_result_t<Action&>::promise_type; },
            "A coroutine would never run from here: write its waits as parts of the Sequence.");
        return Add(detail::MakeDoPart(std::move(action)));
    }

    /// Goes on in the first step by which that much of the clock's time has passed; for 0, in the next. Waits in a row
    /// do not drift.
    Sequence&& Wait(Duration length, std::optional<Clock> clock = {}) {
        return NoteConstant(length.Nanoseconds()), Wait([length] { return length; }, clock);
    }
    Sequence&& Wait(std::function<Duration()> length, std::optional<Clock> clock = {}) {
        return Add(detail::MakeWaitPart(std::move(length), clock));
    }

    /// Asks when it is reached, and then in each step.
    Sequence&& Until(std::function<bool()> condition) { return Add(detail::MakeUntilPart(std::move(condition))); }

    /// Advances a copy of a Tween or a Motion in each step until it is done. `apply` gets its value when it is reached,
    /// and after each step.
    template <class Source, class Apply>
    Sequence&& Play(Source source, Apply apply) {
        using Result =
            std::conditional_t<std::is_invocable_v<Source&>, std::invoke_result<Source&>, std::type_identity<Source>>;
        using Moving = std::remove_cvref_t<typename Result::type>;
        static_assert(std::is_base_of_v<detail::Playable, Moving>,
                      "Play takes a Tween or a Motion, or a callable that returns one.");
        if constexpr (std::is_same_v<Moving, Source>) NoteConstant(source);
        return Add(std::make_unique<detail::PlayPart<Moving, Source, Apply>>(std::move(source), std::move(apply)));
    }

    /// Adds the parts of `next`, which may have loops of its own.
    Sequence&& Then(Sequence next) { return Append(next), std::move(*this); }
    /// Runs `other` beside all that came before, until both end.
    Sequence&& With(Sequence other) { return RunBeside(other), std::move(*this); }

    /// Runs all that came before for ever, or `count` times in all.
    Sequence&& Repeat() { return Loop(nullptr, true), std::move(*this); }
    Sequence&& Repeat(std::int64_t count) {
        return NoteConstant(count), Loop([count] { return count; }, true), std::move(*this);
    }
    template <std::invocable Count>
    Sequence&& Repeat(Count count) {
        return Loop(std::move(count), false), std::move(*this);
    }

private:
    Sequence&& Add(std::unique_ptr<detail::SequencePart> part) { return Append(std::move(part)), std::move(*this); }
};

template <>
struct detail::Codec<Sequence> : SequenceCodec {};

}  // namespace tactus
