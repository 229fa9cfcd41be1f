#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/net/broadcast.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/net/seats.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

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
    struct Client {
        std::shared_ptr<Link> link;
        std::string address;
        /// Until it is admitted, when it connected.
        Time lastHeard;
        detail::MessageReader reader{detail::limits::clientMessageBytes};
        detail::Allowance allowance{detail::limits::clientBytesPerSecond};
        /// Set once it is admitted.
        std::optional<detail::Broadcast::Cursor> cursor{};
        /// The least that it has been behind: what it had to catch up on is not held against it.
        std::uint64_t leastBacklog = 0;
        int player = 0;
        std::string name{};
        bool hasDiffered = false;

        [[nodiscard]] std::string Describe() const;
        [[nodiscard]] bool HasRoom() const { return link->Queued() < detail::limits::serverMessageBytes; }
    };
    /// A seat is kept for a player who has lost the connection, and not for one who has left or misbehaved.
    enum class Seat : std::uint8_t { Kept, GivenUp };

    /// These throw Error to have the client dismissed.
    void Handle(Client& client, detail::NetMessage message);
    void TakeEvent(Client& client, Event event);
    void ExpectFit(const detail::Hello& hello) const;
    void Admit(Client& client, const detail::Hello& hello);
    /// Gives the player's number and secret.
    std::pair<int, std::string> FindSeat(const std::string& shownSecret);

    void Enter(int player, const std::string& name);
    void UpdateLobby();
    void TellOfBlocker();
    void Publish();
    void SendStream(Id id);
    void CheckTimeouts();
    void Dismiss(Id id, const std::string& reason, Seat seat = Seat::GivenUp);
    void Remove(Id id, Seat seat);
    void Log(const std::string& line) const;
    [[nodiscard]] std::vector<Id> Ids() const;

    SceneManager& manager;
    std::function<std::uint32_t()> entropy;
    RoomOptions options;
    detail::ScheduledFrames schedule{manager, options.pacing};
    detail::PacedLoop frames{schedule, options.pacing.speed};
    detail::Broadcast broadcast{manager, options.keyframeEvery};
    detail::Seats seats{options.mostPlayers};
    std::map<Id, Client> clients;
    struct Waiter {
        std::string name;
        detail::HeldInput input{};
    };
    /// Those who wait for the start, by player.
    std::map<int, Waiter> lobby;
    Id lastId = 0;
    /// The weight of the broadcast after the last frame.
    std::uint64_t published = 0;
    /// The last reading that any call was given.
    Time latest{};
    Time nextTimeoutCheck = Time::min();
    bool started = false;
    bool finished = false;
    bool hasToldOfBlocker = false;
    std::string endingFault;
    RoomCounts counts;
};

}  // namespace tactus
