#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/circular_buffer.hpp>

#include <tactus/core/limits.hpp>
#include <tactus/input/event.hpp>
#include <tactus/state/containers.hpp>
#include <tactus/time/step_queue.hpp>

namespace tactus::detail {

struct LoggedEvent {
    Event event;
    /// The event's position in the order of arrival of all events.
    std::uint64_t order = 0;
};
BOOST_DESCRIBE_STRUCT(LoggedEvent, (), (event, order))

/// The newest events of one sort, counted back from the end. Equal events of one instant share their memory, because a
/// script can bring millions at once and no reader moves on until the next step.
class EventHistory {
public:
    struct Item {
        const Event& event;
        std::uint64_t order;
    };

    [[nodiscard]] std::size_t Count() const { return entries.size(); }
    /// 1 is the newest.
    [[nodiscard]] Item Back(std::uint64_t steps) const {
        const Entry& entry = entries[entries.size() - static_cast<std::size_t>(steps)];
        return {events[static_cast<std::size_t>(entry.event - dropped)], entry.order};
    }

    void Add(Event&& event, std::uint64_t order);
    void KeepNewest(std::uint64_t count);

    void Save(std::vector<LoggedEvent>& logged) const;
    /// Throws Error for an event that is not valid.
    void Load(const std::vector<LoggedEvent>& logged);

private:
    struct Entry {
        std::uint64_t order;
        /// Counted from the first that `events` ever had.
        std::uint64_t event;
    };

    std::vector<Entry> entries;
    boost::circular_buffer<Event> events;
    std::uint64_t dropped = 0;
};

struct ControlRange {
    [[nodiscard]] double Clamp(double value) const { return std::clamp(value, least, most); }
    [[nodiscard]] double Rest() const { return Clamp(0); }

    std::string name;
    double least = 0;
    double most = 0;
};

/// Throws InputError, listing the declared names, if no control has this name.
const ControlRange& FindControl(const std::vector<ControlRange>& declared, std::string_view name);
/// Throws as FindControl does if the event sets an undeclared control.
inline void ExpectKnownControl(const std::vector<ControlRange>& declared, const Event& event) {
    if (event.kind == Event::Kind::Control) FindControl(declared, event.name);
}

struct SetControl {
    std::string name;
    int player = 1;
    double value = 0;
};
BOOST_DESCRIBE_STRUCT(SetControl, (), (name, player, value))

class Controls {
public:
    explicit Controls(const std::vector<ControlRange>& declared) : declared(&declared) {}

    /// Call with each event as it arrives.
    void Track(const Event& event);
    void Clear() { values.clear(); }
    [[nodiscard]] const std::vector<ControlRange>& Declared() const { return *declared; }
    /// For anyPlayer, the one that is furthest from rest.
    [[nodiscard]] double ValueOf(const ControlRange& range, int player) const;

    /// Those that have been set, by name and then by player.
    [[nodiscard]] const std::vector<SetControl>& State() const { return values; }
    /// `read` overwrites the stored controls in place. Throws FormatError.
    template <class Read>
    void Load(Read read) {
        read(values);
        ExpectOrder();
    }

private:
    void ExpectOrder() const;
    /// Adds the control if the player has not set it yet.
    SetControl& PlaceOf(const std::string& name, int player);

    const std::vector<ControlRange>* declared;
    std::vector<SetControl> values;
};

/// Who is here. Until anyone joins or leaves, that is player 1.
class Roster {
public:
    [[nodiscard]] const std::vector<PlayerInfo>& Players() const;
    [[nodiscard]] bool HasChanged() const { return players.has_value(); }
    /// Call with each Join and Leave as it arrives.
    void Track(const Event& event);
    void Clear() { players.reset(); }
    /// Throws FormatError.
    void Load(std::vector<PlayerInfo> stored);

private:
    std::optional<std::vector<PlayerInfo>> players;
};

using KeySet = std::bitset<256>;

/// What nodes have asked about. A search presses those keys, and a touch screen has buttons for them.
struct AskedInput {
    KeySet keys;
    /// By their places among the game's controls.
    std::bitset<limits::controls> controls;
    bool text = false;
};

/// Gathers an AskedInput. A parallel loop may ask on several threads at once.
class AskedLog {
public:
    void NoteKey(Key key) { Note(static_cast<std::size_t>(key)); }
    void NoteControl(std::size_t place) { Note(firstControl + place); }
    void NoteText() { Note(text); }
    AskedInput Take();

private:
    static constexpr std::size_t firstControl = 256, text = firstControl + limits::controls;

    void Note(std::size_t place) {
        const std::uint64_t bit = std::uint64_t{1} << place % 64;
        if (std::atomic<std::uint64_t>& word = words[place / 64]; (word.load(std::memory_order_relaxed) & bit) == 0)
            word.fetch_or(bit, std::memory_order_relaxed);
    }

    std::array<std::atomic<std::uint64_t>, text / 64 + 1> words{};
};

// The input as a snapshot stores it.

/// How many passing and lasting events a clock, or Update, has gone by.
struct ReaderState {
    std::uint64_t passing = 0;
    std::uint64_t lasting = 0;
    Motion motion = Motion::Running;
    bool exists = false;
};
BOOST_DESCRIBE_STRUCT(ReaderState, (), (passing, lasting, motion, exists))

struct PlayerState {
    /// In order of value.
    std::vector<Key> held;
    Point mouse;
    Size screen{80, 24};
};
BOOST_DESCRIBE_STRUCT(PlayerState, (), (held, mouse, screen))

/// The input that the hash always covers. The events themselves stand in it as `digest`.
struct InputState {
    std::uint64_t digest = 0;
    std::uint64_t passing = 0;
    std::uint64_t lasting = 0;
    /// By the clock's slot.
    std::vector<ReaderState> readers;
    /// From player 1.
    std::vector<PlayerState> players;
};
BOOST_DESCRIBE_STRUCT(InputState, (), (digest, passing, lasting, readers, players))

/// The newest events of each sort, back to the oldest that some reader has yet to see.
struct UnreadState {
    std::vector<LoggedEvent> passing;
    std::vector<LoggedEvent> lasting;
    ReaderState updateReader{.exists = true};
};
BOOST_DESCRIBE_STRUCT(UnreadState, (), (passing, lasting, updateReader))

/// Identifies a place in the input: that of one node on one clock or, with no node, that of a whole scene.
struct PlaceKey {
    Clock clock;
    NodeId scene = 0;
    NodeId node = 0;

    auto operator<=>(const PlaceKey&) const = default;
};
BOOST_DESCRIBE_STRUCT(PlaceKey, (), (clock, scene, node))

struct StoredPlace : PlaceKey {
    std::uint64_t passing = 0;
    std::uint64_t lasting = 0;
};
BOOST_DESCRIBE_STRUCT(StoredPlace, (PlaceKey), (passing, lasting))

}  // namespace tactus::detail
