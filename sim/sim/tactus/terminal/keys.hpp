#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include <tactus/core/duration.hpp>
#include <tactus/input/event.hpp>

namespace tactus::detail {

struct Chord {
    Key key = Key::None;
    Modifiers modifiers = Modifiers::None;
};

/// The keys that type a character, on a US, Korean two-set or Russian keyboard: one, two for a compound jamo, or none.
std::vector<Chord> KeysThatType(char32_t character);

/// How long a key counts as held after one stroke, where the terminal does not say when it goes up.
inline constexpr std::chrono::nanoseconds defaultKeyHold = 150ms;

/// Keeps presses and releases in pairs, and supplies the releases that a terminal does not report.
class HeldKeys {
public:
    using Nanoseconds = std::chrono::nanoseconds;

    explicit HeldKeys(Nanoseconds hold) : hold(hold) {}

    /// A press, repeat or release from a terminal that reports all three. A release of Key::None is of the mouse.
    void Report(Event event, std::vector<Event>& events);
    /// A press from a terminal that reports no releases, and sends a repeat as another press.
    void Strike(const Event& press, Nanoseconds now, std::vector<Event>& events);

    [[nodiscard]] std::optional<Nanoseconds> Deadline() const;
    void Expire(Nanoseconds now, std::vector<Event>& events);
    void ReleaseAll(std::vector<Event>& events);

private:
    struct Held {
        Event press;
        std::optional<Nanoseconds> until;
    };
    /// A keyboard repeats in one rhythm: a stroke, a long wait, then quick strokes.
    enum class Rhythm : std::uint8_t { Struck, Waited, Repeating };

    [[nodiscard]] Rhythm RhythmAfter(Nanoseconds gap) const;
    template <class Predicate>
    void ReleaseIf(Predicate predicate, std::vector<Event>& events);

    Nanoseconds hold;
    std::vector<Held> held;
    Key lastKey = Key::None;
    Nanoseconds lastStroke{};
    Rhythm rhythm = Rhythm::Struck;
};

}  // namespace tactus::detail
