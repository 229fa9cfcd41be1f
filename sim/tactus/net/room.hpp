#pragma once

#include <functional>
#include <map>
#include <memory>

#include <tactus/core/limits.hpp>
#include <tactus/net/broadcast.hpp>
#include <tactus/net/link.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/net/seats.hpp>

namespace tactus::detail {

struct RoomOptions {
    /// Empty to let anyone in.
    std::string token{};
    std::size_t playersToStart = 0;
    std::size_t mostPlayers = 16;
    std::chrono::nanoseconds keyframeEvery = 10s;
};

struct RoomHooks {
    /// Stamps an event and gives it to the simulation.
    std::function<void(Event)> feed;
    /// Enough players have come. It may be called from the room's constructor.
    std::function<void()> start;
    /// A line that is safe for a terminal.
    std::function<void(const std::string&)> log;
};

struct RoomCounts {
    std::uint64_t joined = 0;
    std::uint64_t refused = 0;
    std::uint64_t dropped = 0;
};

/// The server's side of the protocol. It has no socket and no clock: `now` is any steady reading. Nothing that a client
/// sends makes it throw, and a call about a client that has gone does nothing.
class Room {
public:
    using Id = std::uint64_t;
    using Time = std::chrono::nanoseconds;

    /// Make it after the first LoadScene.
    Room(SceneManager& manager, RoomOptions options, RoomHooks hooks);

    Id Connect(std::shared_ptr<Link> link, std::string address, Time now);
    void Receive(Id id, std::string_view bytes, Time now);
    void Disconnect(Id id);
    /// Call when a client's link has room again.
    void Drained(Id id);

    /// Call after each frame.
    void Publish();
    /// Call several times a second.
    void Patrol(Time now);
    /// Ends the recording. Each link is closed once it has been given the rest.
    /// With a `fault`, clients are told that in place of the recording's end.
    void Finish(const std::string& fault = {});

    [[nodiscard]] std::size_t Players() const { return seats.Taken(); }
    [[nodiscard]] std::size_t Clients() const { return clients.size(); }
    [[nodiscard]] const RoomCounts& Counts() const { return counts; }

private:
    struct Client {
        std::shared_ptr<Link> link;
        std::string address;
        /// Until it is admitted, when it connected.
        Time lastHeard;
        MessageReader reader{limits::clientMessageBytes};
        Allowance allowance{limits::clientBytesPerSecond};
        /// Set once it is admitted.
        std::optional<Broadcast::Cursor> cursor{};
        /// The least that it has been behind: what it had to catch up on is not held against it.
        std::uint64_t leastBacklog = 0;
        int player = 0;
        std::string name{};

        [[nodiscard]] std::string Describe() const;
    };

    /// These three throw Error to have the client dismissed.
    void Handle(Client& client, NetMessage message);
    void ExpectFit(const Hello& hello) const;
    void Admit(Client& client, const Hello& hello);

    void UpdateLobby();
    void SendStream(Id id);
    void Dismiss(Id id, const std::string& reason);
    void Remove(Id id);
    [[nodiscard]] std::vector<Id> Ids() const;

    SceneManager& manager;
    RoomOptions options;
    RoomHooks hooks;
    Broadcast broadcast;
    Seats seats;
    std::map<Id, Client> clients;
    Id lastId = 0;
    Time lastPing = Time::min();
    bool started = false;
    bool finished = false;
    std::string endingFault;
    RoomCounts counts;
};

}  // namespace tactus::detail
