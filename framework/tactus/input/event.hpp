#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

namespace tactus {

/// Keys by their place on a US keyboard, and mouse buttons. A key that prints has the ASCII code of its unshifted
/// character. The values are part of the file format.
enum class Key : std::uint8_t {
    // clang-format off
    None = 0,
    Backspace = 8, Tab = 9, Enter = 13, Escape = 27, Space = 32,
    Apostrophe = '\'', Comma = ',', Minus = '-', Period = '.', Slash = '/', Semicolon = ';', Equal = '=',
    LeftBracket = '[', Backslash = '\\', RightBracket = ']', Grave = '`',
    Digit0 = '0', Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    A = 'a', B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Up = 128, Down, Left, Right, Home, End, PageUp, PageDown, Insert, Delete,
    F1 = 144, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Shift = 176, Ctrl, Alt,
    MouseLeft = 192, MouseMiddle, MouseRight,
    // clang-format on
};

/// What was held with a key. Combine with |, and test with Has.
enum class Modifiers : std::uint8_t { None = 0, Shift = 1, Alt = 2, Ctrl = 4 };

constexpr Modifiers operator|(Modifiers left, Modifiers right) {
    return static_cast<Modifiers>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}
constexpr bool Has(Modifiers modifiers, Modifiers wanted) { return (modifiers | wanted) == modifiers; }

/// As scripts write it: "space", "a", "f1", "mouseleft". Empty for a value that is no key.
std::string KeyName(Key key);

namespace detail {

constexpr bool IsMouseButton(Key key) { return key >= Key::MouseLeft && key <= Key::MouseRight; }

/// By its name in any letter case, a common other name ("esc"), or the character it prints.
std::optional<Key> FindKey(std::string_view name);
std::vector<std::string> KeyNames();

}  // namespace detail

/// Columns and rows, from 0 at the top left.
struct Point {
    int x = 0;
    int y = 0;

    constexpr Point operator+(Point other) const { return {x + other.x, y + other.y}; }
    constexpr Point operator-(Point other) const { return {x - other.x, y - other.y}; }
    constexpr Point operator-() const { return {-x, -y}; }
    /// By column, then by row, so that it can be a key.
    auto operator<=>(const Point&) const = default;
};
BOOST_DESCRIBE_STRUCT(Point, (), (x, y))

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};
BOOST_DESCRIBE_STRUCT(Size, (), (width, height))

/// Something that comes into a simulation. Make one with the functions below; fields that its kind does not use are 0.
struct Event {
    /// The values are part of the file format.
    enum class Kind : std::uint8_t {
        Press,
        Release,
        Repeat,
        Text,
        MouseMove,
        Wheel,
        Resize,
        Focus,
        Blur,
        Join,
        Leave,
        Message,
        Control
    };
    BOOST_DESCRIBE_NESTED_ENUM(Kind, Press, Release, Repeat, Text, MouseMove, Wheel, Resize, Focus, Blur, Join, Leave,
                               Message, Control)

    static Event Press(Key key, Modifiers modifiers = Modifiers::None);
    static Event Release(Key key, Modifiers modifiers = Modifiers::None);
    /// The keyboard repeating a held key: for menus and text fields. It is no edge.
    static Event Repeat(Key key, Modifiers modifiers = Modifiers::None);
    /// What was typed or pasted. It presses no key.
    static Event Text(std::string text);
    static Event MouseMove(int x, int y);
    /// A Press or Release of a mouse button, which also moves the mouse.
    static Event MousePress(Key button, int x, int y, Modifiers modifiers = Modifiers::None);
    static Event MouseRelease(Key button, int x, int y, Modifiers modifiers = Modifiers::None);
    /// Positive notches scroll down.
    static Event Wheel(int notches, int x, int y);
    static Event Resize(int width, int height);
    /// The player's window gains or loses the keyboard. Blur lets go of the player's keys and controls.
    static Event Focus();
    static Event Blur();
    static Event Join(std::string name = {});
    /// Also lets go of the player's keys and controls.
    static Event Leave();
    static Event Message(std::string name, std::string payload = {});

    /// Sets a control that the game has declared. A value outside its range is clamped.
    static Event Control(std::string name, double value);

    /// What a Control sets, before it is clamped; 0 for any other kind.
    [[nodiscard]] double Value() const;
    /// The same event from another player, 1 to 255.
    [[nodiscard]] Event From(int otherPlayer) const;

    bool operator==(const Event&) const = default;

    Kind kind = Kind::Press;
    Key key = Key::None;
    Modifiers modifiers = Modifiers::None;
    int player = 1;
    /// On the timeline. Set when the event is fed.
    std::chrono::nanoseconds at{};
    /// Of the mouse.
    Point position{};
    /// Of the screen.
    Size size{};
    int notches = 0;
    /// Of a message, a control, or a player who joins.
    std::string name{};
    /// What was typed, a message's payload, or the bytes of a control's value.
    std::string text{};
};
BOOST_DESCRIBE_STRUCT(Event, (), (kind, key, modifiers, player, at, position, size, notches, name, text))

namespace detail {

/// Throws unless the event is one that the functions of Event can make, within the limits.
void Validate(const Event& event);

/// Keys, text, the mouse and controls are passing: a paused clock, and a node that starts later, never see them.
constexpr bool IsPassing(const Event& event) {
    return event.kind <= Event::Kind::Wheel || event.kind == Event::Kind::Control;
}

/// After these no release would ever come for the keys that the player holds.
constexpr bool LosesKeys(const Event& event) {
    return event.kind == Event::Kind::Blur || event.kind == Event::Kind::Leave;
}

constexpr bool HasKey(const Event& event) { return event.kind <= Event::Kind::Repeat; }

constexpr bool HasName(const Event& event) {
    return event.kind == Event::Kind::Join || event.kind >= Event::Kind::Message;
}
constexpr bool HasText(const Event& event) {
    return event.kind == Event::Kind::Text || event.kind >= Event::Kind::Message;
}

constexpr bool HasPosition(const Event& event) {
    return event.kind == Event::Kind::MouseMove || event.kind == Event::Kind::Wheel ||
           (HasKey(event) && IsMouseButton(event.key));
}

}  // namespace detail
}  // namespace tactus
