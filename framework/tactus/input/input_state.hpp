#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include <tactus/input/event_history.hpp>
#include <tactus/state/containers.hpp>
#include <tactus/time/clock_record.hpp>

// The input as a snapshot stores it.

namespace tactus::detail {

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

/// Whose place in the input: that of one node on one clock or, with no node, that of all in the scene.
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
