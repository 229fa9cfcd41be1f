#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/frames/pacing.hpp>
#include <tactus/net/link.hpp>
#include <tactus/net/lobby.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

namespace detail {
class RoomKeeper;
}

struct RoomOptions {
    /// What a guest must know to be let in; empty to let anyone in.
    std::string token{};
    /// No frame runs until this many players are there.
    std::size_t playersToStart = 0;
    std::size_t mostPlayers = 16;
    /// How long nobody else can have the seat of a player whose connection is lost.
    std::chrono::nanoseconds keepSeat = 1min;
    /// A late guest starts from the last keyframe.
    std::chrono::nanoseconds keyframeEvery = 10s;
    /// Its spin is not used, and its speed cannot be flatOut.
    Pacing pacing{};
    /// Who came, left or was dropped, in a line that is safe for a terminal. It must not call the room.
    std::function<void(const std::string& line)> log{};
    /// After each frame has been sent.
    std::function<void(const FrameResult& frame)> onFrame{};
};

struct RoomCounts {
    /// Those there now.
    std::size_t connected = 0;
    std::size_t players = 0;
    /// Since the room was made.
    std::uint64_t joined = 0;
    std::uint64_t refused = 0;
    std::uint64_t dropped = 0;
};

/// The server of a network game: it runs a simulation on its players' events, and streams the recording to each Guest.
/// It has no socket and no clock: `now` is any steady reading. Nothing that a guest sends makes it throw, and a call
/// about a guest that has gone does nothing.
class Room {
public:
    using Id = std::uint64_t;
    using Time = std::chrono::nanoseconds;

    /// Make it after the first LoadScene. The manager must outlive it, and is recorded meanwhile. `entropy` gives the
    /// bits of the seats' secrets, which nobody must be able to guess. Throws InputError for options out of range.
    Room(SceneManager& manager, std::function<std::uint32_t()> entropy, RoomOptions options = {});
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room();

    /// `address` names the guest in the log.
    Id Connect(std::shared_ptr<Link> link, const std::string& address, Time now);
    void Receive(Id id, std::string_view bytes, Time now);
    /// Call when a link has sent all that it had queued.
    void Drained(Id id);
    void Disconnect(Id id);

    /// Seats a player who needs no Guest, being at the server, and returns their number. Throws if there is no seat.
    int AddLocalPlayer(const std::string& name);
    /// An event from the server's own side, for the player that it names, at the instant that matches `now`.
    void Feed(Event event, Time now);

    /// Runs a frame if one is due. Returns how long after `now` to call again; nothing once the game has ended. Throws
    /// what the simulation does.
    std::optional<Time> Advance(Time now);
    /// Ends the recording, and closes each link once it has been given the rest. With a `fault`, guests are told that
    /// in place of the recording's end.
    void Finish(const std::string& fault = {});

    /// Nothing once the game has started.
    [[nodiscard]] std::optional<Lobby> Waiting() const;
    [[nodiscard]] RoomCounts Counts() const;

private:
    std::unique_ptr<detail::RoomKeeper> keeper;
};

}  // namespace tactus
