#pragma once

#include <algorithm>
#include <chrono>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include <tactus/state/bytes.hpp>
#include <tactus/time/step_queue.hpp>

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

struct PlayerInfo {
    int number = 1;
    /// As they gave it when they joined; it may be empty.
    std::string name{};

    bool operator==(const PlayerInfo&) const = default;
};
BOOST_DESCRIBE_STRUCT(PlayerInfo, (), (number, name))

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
    /// Auto-repeat of a held key, for menus and text fields. It does not count as a press.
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
    /// The mouse position.
    Point position{};
    /// The screen size.
    Size size{};
    int notches = 0;
    /// The name of a message, a control, or a player who joins.
    std::string name{};
    /// What was typed, a message's payload, or the bytes of a control's value.
    std::string text{};
};
BOOST_DESCRIBE_STRUCT(Event, (), (kind, key, modifiers, player, at, position, size, notches, name, text))

namespace detail {

/// Throws unless the event is one that the functions of Event can make, within the limits.
void Validate(const Event& event);

/// Key, text, mouse and control events are "passing": a paused clock, and a node that starts later, never see them.
constexpr bool IsPassing(const Event& event) {
    return event.kind <= Event::Kind::Wheel || event.kind == Event::Kind::Control;
}

/// True for an event after which no release would ever come for the keys that the player holds.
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

/// Writes the fields that the event's kind uses, but not its instant. The bytes are part of the file format.
void WriteEventBody(ByteWriter& writer, const Event& event);
/// Throws Error unless the event is valid.
Event ReadEventBody(ByteReader& reader);

/// Many events in about a fifth of the memory that they would take as Events: a script.
class EventList {
public:
    void Add(const Event& event);
    /// Events of one instant keep the order in which they were added.
    void SortByInstant();
    /// Makes every event that much later, and puts these before them all.
    void Postpone(std::chrono::nanoseconds delay, const std::vector<Event>& first);

    [[nodiscard]] std::size_t Count() const { return entries.size(); }
    [[nodiscard]] std::chrono::nanoseconds InstantOf(std::size_t index) const { return entries[index].at; }
    [[nodiscard]] Event::Kind KindOf(std::size_t index) const {
        return static_cast<Event::Kind>(bodies.Bytes()[entries[index].offset]);
    }
    [[nodiscard]] Event At(std::size_t index) const;
    /// How many events of a sorted list come at or before the instant.
    [[nodiscard]] std::size_t CountUpTo(std::chrono::nanoseconds instant) const;
    [[nodiscard]] std::vector<Event> First(std::size_t count) const;

private:
    struct Entry {
        std::chrono::nanoseconds at;
        /// Where the event's body begins in `bodies`.
        std::size_t offset;
    };

    std::vector<Entry> entries;
    ByteWriter bodies;
};

/// Events that have been fed and whose instant has not come: earliest first, and then in the order they were fed.
class EventQueue {
public:
    /// Throws when it is full.
    void Push(Event&& event);
    /// Queues a sorted list without unpacking it. The queue must be empty. None of it arrives before `earliest`.
    void Follow(std::shared_ptr<const EventList> list, Instant earliest);

    [[nodiscard]] Instant NextInstant() const { return next; }
    Event Pop();
    /// Pops without copying: `take` gets the event in place, and must not change the queue.
    template <class Take>
    void PopInto(Take take) {
        if (NextInScript() == next) {
            take(PopFromScript());
        } else {
            if (heap.size() > 1) std::ranges::pop_heap(heap, ComesLater);
            take(std::move(heap.back().event));
            heap.pop_back();
        }
        next = std::min(NextInScript(), heap.empty() ? neverDue : heap.front().event.at.count());
    }
    /// Until EndArrival, Save counts the popped event as still waiting: observers see it before any node can.
    void BeginArrival(const Event& event) { arriving = &event; }
    void EndArrival() { arriving = nullptr; }

    /// In the order they will arrive.
    void Save(std::vector<Event>& events) const;
    /// Replaces the waiting events. None arrives before `now`.
    void Load(const std::vector<Event>& events, Instant now);

private:
    struct Entry {
        Entry(Event&& event, std::uint64_t order) : event(std::move(event)), order(order) {}
        Event event;
        std::uint64_t order;
    };
    static bool ComesLater(const Entry& left, const Entry& right);
    [[nodiscard]] std::size_t LeftInScript() const { return script ? script->Count() - scriptIndex : 0; }
    [[nodiscard]] Instant NextInScript() const {
        return LeftInScript() == 0 ? neverDue : std::max(script->InstantOf(scriptIndex).count(), scriptStart);
    }
    Event PopFromScript();

    Instant next = neverDue;
    std::vector<Entry> heap;
    std::uint64_t pushed = 0;
    std::shared_ptr<const EventList> script;
    std::size_t scriptIndex = 0;
    Instant scriptStart = 0;
    const Event* arriving = nullptr;
};

}  // namespace detail
}  // namespace tactus
