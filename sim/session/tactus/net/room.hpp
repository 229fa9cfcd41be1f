#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tactus/net/broadcast.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {
namespace detail {

/// Gives out player numbers. Each has a secret, with which its player can come back until another is given the seat.
class Seats {
public:
    using Time = std::chrono::nanoseconds;

    explicit Seats(std::size_t count) : seats(count) {}

    /// The player whose secret this is, whether or not the seat is taken.
    [[nodiscard]] std::optional<int> OwnerOf(const std::string& secret) const;
    /// A seat for a newcomer: the wanted one, or else the lowest, that is neither taken nor being kept.
    [[nodiscard]] std::optional<int> FindFree(Time now, int wanted = 0) const;

    /// Returns the allowance that the seat's last player left, so that reconnecting does not refill it.
    Allowance Take(int player, std::string secret);
    /// Reserves the seat for its owner until `keptUntil`, and until its allowance is enough for a newcomer.
    void Leave(int player, Time keptUntil, const Allowance& left);
    void Clear(int player) { At(player) = {}; }
    [[nodiscard]] std::size_t Taken() const;

private:
    struct Seat {
        std::string secret{};
        bool taken = false;
        Time keptUntil = Time::min();
        Allowance allowance{limits::clientBytesPerSecond};
    };

    Seat& At(int player) { return seats.at(static_cast<std::size_t>(player - 1)); }

    std::vector<Seat> seats;
};

/// What a player holds while the game waits to start: keys, controls, and the mouse and the screen as they last were.
class HeldInput {
public:
    /// False for an event that leaves nothing held, such as text.
    static bool Concerns(const Event& event);
    void Take(const Event& event);

    /// The events that recreate the held state.
    std::vector<Event> events;
};

/// A server's frames, and the players' events that wait for them. Events of one instant arrive by player, and each
/// player's in the order that they were added.
class ScheduledFrames final : public FrameSource {
public:
    using Time = std::chrono::nanoseconds;

    ScheduledFrames(SceneManager& manager, const Pacing& pacing) : grid(manager, pacing) {}

    /// Returns the event's instant: the wanted one if that is still to come and within the limit, and else the next;
    /// but none before that of the same player's last event.
    Time Add(Event event, Time wanted = {});

    [[nodiscard]] SceneManager& Manager() override { return grid.Manager(); }
    [[nodiscard]] std::optional<Time> NextEnd() const override { return grid.NextEnd(); }
    FrameResult RunNext(Time due) override;

private:
    FrameGrid grid;
    /// By instant and player.
    std::multimap<std::pair<Time, int>, Event> waiting;
    std::array<Time, limits::players + 1> lastOfPlayer{};
};

}  // namespace detail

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
    /// Told who joined, left or was dropped. The line is safe for a terminal. The callback must not call the room.
    std::function<void(const std::string& line)> log{};
    /// After each frame has been sent.
    std::function<void(const FrameResult& frame)> onFrame{};
};

struct RoomCounts {
    /// The clients connected now.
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
    Room(SceneManager& manager, std::function<std::uint32_t()> entropy, RoomOptions given = {});
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;

    /// `address` names the guest in the log.
    Id Connect(std::shared_ptr<Link> link, const std::string& address, Time now);
    void Receive(Id id, std::string_view bytes, Time now);
    /// Call when a link has sent all that it had queued.
    void Drained(Id id);
    void Disconnect(Id id);
    /// Logs that a connection was refused. Anyone can cause that, so past a limit such lines are only counted.
    void LogRefusal(const std::string& who, const std::string& why);

    /// Seats the hosting player, who needs no Guest, and returns their number. Throws if there is no seat.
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
        /// Until the client is admitted, the time at which it connected.
        Time lastHeard;
        detail::MessageReader reader{detail::limits::clientMessageBytes};
        detail::Allowance allowance{detail::limits::clientBytesPerSecond};
        /// Set once it is admitted.
        std::optional<detail::Broadcast::Cursor> cursor{};
        /// The client's smallest backlog so far, so that catching up after joining does not count as falling behind.
        std::uint64_t leastBacklog = 0;
        int player = 0;
        std::string name{};
        bool hasDiffered = false;

        [[nodiscard]] std::string Describe() const;
        [[nodiscard]] bool HasRoom() const { return link->Queued() < detail::limits::serverMessageBytes; }
    };
    /// A seat is kept for a player who has lost the connection, and not for one who has left or misbehaved.
    enum class Seat : std::uint8_t { Kept, GivenUp };

    /// The message handlers throw Error to have the client disconnected.
    void Handle(Client& client, detail::NetMessage message);
    void TakeEvent(Client& client, Event event);
    void ExpectFit(const detail::Hello& hello) const;
    void Admit(Client& client, const detail::Hello& hello);
    /// Gives the player's number and secret.
    std::pair<int, std::string> FindSeat(const detail::Hello& hello);
    [[nodiscard]] std::optional<int> FindFreeSeat(const std::string& name) const;

    void Enter(int player, const std::string& name);
    void UpdateLobby();
    void TellOfBlocker();
    void Publish();
    void SendStream(Id id);
    void CheckTimeouts();
    void SumUpRefusals();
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
    /// The players who are waiting for the game to start, by number.
    std::map<int, Waiter> lobby;
    /// Who was in the game before this room was, as when a match is resumed. Until it starts, each gets their old seat
    /// by giving their old name, and then those who have not come leave.
    std::vector<PlayerInfo> formerPlayers;
    Id lastId = 0;
    /// The weight of the broadcast after the last frame.
    std::uint64_t published = 0;
    /// The latest `now` that any call was given.
    Time latest{};
    Time nextTimeoutCheck = Time::min();
    /// The refusals of the minute that ends at `refusalsUntil`.
    std::size_t recentRefusals = 0;
    Time refusalsUntil{};
    bool started = false;
    bool finished = false;
    bool hasToldOfBlocker = false;
    std::string endingFault;
    RoomCounts counts;
};

}  // namespace tactus
