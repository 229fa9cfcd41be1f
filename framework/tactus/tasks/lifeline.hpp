#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace tactus::detail {

/// A member that lets others learn whether its owner still exists. It is no part of the owner's value: a copy gets a
/// lifeline of its own.
class Lifeline {
public:
    Lifeline() = default;
    Lifeline(const Lifeline& /*other*/) noexcept {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
    Lifeline& operator=(const Lifeline& /*other*/) noexcept { return *this; }

    /// Expires with the owner.
    [[nodiscard]] std::weak_ptr<const void> Watch() {
        if (!mark) mark = std::make_shared<const char>();
        return mark;
    }

private:
    std::shared_ptr<const char> mark;
};

/// The base of Tween and Motion.
class Playable {
    template <class>
    friend class Played;

    Lifeline lifeline;
};

/// The tween or motion that a Play advances. This one, for a value that Play owns or a class of the game's own, is just
/// that.
template <class Motion>
class Played {
public:
    explicit Played(Motion&& given) : motion(std::forward<Motion>(given)) {}

    auto& Get() { return motion; }
    auto Advance(auto time) { return motion.Advance(time); }

private:
    Motion motion;
};

/// The caller's tween or motion for as long as it exists, and then a copy. A reference alone would not do: it may be to
/// a local, or to the temporary in `Play(Motion<double>{}.To(5, 1s), set)`.
template <class Motion>
    requires std::is_base_of_v<Playable, Motion> && std::is_copy_constructible_v<Motion>
class Played<Motion&> {
public:
    explicit Played(Motion& given) : original(&given), alive(given.lifeline.Watch()), copy(given) {}

    Motion& Get() { return alive.expired() ? copy : *original; }
    auto Advance(auto time) {
        const auto leftOver = copy.Advance(time);
        return alive.expired() ? leftOver : original->Advance(time);
    }

private:
    Motion* original;
    std::weak_ptr<const void> alive;
    Motion copy;
};

}  // namespace tactus::detail
