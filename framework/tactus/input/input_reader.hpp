#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/input/event.hpp>

namespace tactus {

namespace detail {
class InputLog;
/// The horizon of a reader whose scene has an InputBlock.
inline constexpr std::uint64_t blockedHorizon = ~std::uint64_t{0};

/// A reader's position in the log: the numbers of passing and of lasting events that it has consumed.
struct InputPlace {
    std::uint64_t passing = 0;
    std::uint64_t lasting = 0;

    bool operator==(const InputPlace&) const = default;
};

struct ReadingNode {
    std::uint64_t scene = 0;
    std::uint64_t node = 0;
    /// It sees no passing event from before this many events had arrived.
    std::uint64_t horizon = 0;
};
}  // namespace detail

/// `Input(anyPlayer)` reads all players as one.
inline constexpr int anyPlayer = 0;

class EventRange;

/// What one node sees of one player in the running step or Update. It sees each event once in its steps, and once in
/// Update.
class InputReader {
public:
    /// The key went down, or up, since this clock's last step.
    [[nodiscard]] bool Pressed(Key key) const;
    [[nodiscard]] bool Released(Key key) const;
    /// The key is down, or this step sees a press of it.
    [[nodiscard]] bool Held(Key key) const;

    /// Where a control of Game::AddControl stood as this step began. For anyPlayer, the one that is furthest from rest.
    [[nodiscard]] double Control(std::string_view name) const;

    /// What was typed or pasted since the last step.
    [[nodiscard]] std::string Text() const;
    /// Notches since the last step; positive is down.
    [[nodiscard]] int Wheel() const;
    /// For anyPlayer, Mouse and ScreenSize give player 1's.
    [[nodiscard]] Point Mouse() const;
    /// 80 × 24 until a Resize arrives.
    [[nodiscard]] Size ScreenSize() const;

    /// In order of arrival. The events are good until this step or Update ends.
    [[nodiscard]] EventRange Events() const;
    /// A node that looks for keys or text among Events() says so with these, as the other calls do by themselves. A
    /// touch screen then has buttons or a keyboard for them, and `explore` tries them. They change no state.
    void UsesKeys(std::initializer_list<Key> keys) const;
    void UsesText() const;

private:
    friend struct Action;
    friend class detail::InputLog;
    friend class EventRange;

    InputReader() = default;
    InputReader(const detail::InputLog& log, int player, const detail::ReadingNode& user)
        : log(&log), player(player), user(user) {}

    [[nodiscard]] bool IsDown(Key key) const;
    [[nodiscard]] detail::InputPlace Start() const;
    /// Moves `place` past the next event that this reader sees, and gives it; null if there is none.
    const Event* Next(detail::InputPlace& place) const;

    const detail::InputLog* log = nullptr;
    int player = 1;
    detail::ReadingNode user;
};

class EventRange {
public:
    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = Event;
        using difference_type = std::ptrdiff_t;
        using pointer = const Event*;
        using reference = const Event&;

        Iterator() = default;

        const Event& operator*() const { return *event; }
        const Event* operator->() const { return event; }
        Iterator& operator++() {
            event = reader.Next(place);
            return *this;
        }
        Iterator operator++(int) {
            Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator& other) const {
            return event == other.event && (event == nullptr || place == other.place);
        }

    private:
        friend class EventRange;
        explicit Iterator(const InputReader& source)
            : reader(source), place(reader.Start()), event(reader.Next(place)) {}

        InputReader reader;
        detail::InputPlace place;
        const Event* event = nullptr;
    };

    [[nodiscard]] Iterator begin() const { return Iterator{reader}; }
    [[nodiscard]] static Iterator end() { return {}; }
    [[nodiscard]] bool empty() const { return begin() == end(); }
    /// Takes linear time.
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(std::distance(begin(), end())); }
    const Event& operator[](std::size_t index) const { return *std::next(begin(), static_cast<std::ptrdiff_t>(index)); }

private:
    friend class InputReader;
    explicit EventRange(const InputReader& reader) : reader(reader) {}

    InputReader reader;
};

inline EventRange InputReader::Events() const { return EventRange{*this}; }

/// Something a player can do, and the keys that do it: `Action jump{"jump", {Key::Space, Key::W}}`.
/// Keep it in a scene's state if players can change the keys.
struct Action {
    /// One of the keys went down.
    [[nodiscard]] bool Pressed(const InputReader& input) const;
    /// One of the keys went up, and none is down.
    [[nodiscard]] bool Released(const InputReader& input) const;
    [[nodiscard]] bool Held(const InputReader& input) const;
    /// The event is a press of one of the keys, or the keyboard repeating it.
    [[nodiscard]] bool Matches(const Event& event) const;
    /// As InputReader::UsesKeys, for the first key, since the others do the same.
    void Use(const InputReader& input) const;
    /// For a line of help: "space/w jump".
    [[nodiscard]] std::string Hint() const;

    std::string name{};
    std::vector<Key> keys{};
};
BOOST_DESCRIBE_STRUCT(Action, (), (name, keys))

/// Four actions read as a direction on the screen: x and y are -1, 0 or 1, and y is positive downwards.
struct Axis {
    /// Opposite directions cancel.
    [[nodiscard]] Point Held(const InputReader& input) const;
    /// The direction of the last press or repeat since the last step, so never diagonal: for grids.
    [[nodiscard]] Point Tapped(const InputReader& input) const;

    Action left{"left", {Key::Left, Key::A}};
    Action right{"right", {Key::Right, Key::D}};
    Action up{"up", {Key::Up, Key::W}};
    Action down{"down", {Key::Down, Key::S}};
};
BOOST_DESCRIBE_STRUCT(Axis, (), (left, right, up, down))

}  // namespace tactus
