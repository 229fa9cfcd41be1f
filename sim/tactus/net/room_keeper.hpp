#pragma once

#include <map>
#include <vector>

#include <tactus/frames/paced_loop.hpp>
#include <tactus/net/broadcast.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/net/room.hpp>
#include <tactus/net/scheduled_frames.hpp>
#include <tactus/net/seats.hpp>

namespace tactus::detail {

/// The server's side of the protocol. Its public functions are those of Room.
class RoomKeeper {
public:
    using Id = Room::Id;
    using Time = Room::Time;

    RoomKeeper(SceneManager& manager, std::function<std::uint32_t()> entropy, RoomOptions given);

    Id Connect(std::shared_ptr<Link> link, const std::string& address, Time now);
    void Receive(Id id, std::string_view bytes, Time now);
    void Drained(Id id);
    void Disconnect(Id id);
    int AddLocalPlayer(const std::string& name);
    void Feed(Event event, Time now);
    std::optional<Time> Advance(Time now);
    void Finish(const std::string& fault);
    [[nodiscard]] std::optional<Lobby> Waiting() const;
    [[nodiscard]] RoomCounts Counts() const;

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
        bool hasDiffered = false;

        [[nodiscard]] std::string Describe() const;
        [[nodiscard]] bool HasRoom() const { return link->Queued() < limits::serverMessageBytes; }
    };
    /// A seat is kept for a player who has lost the connection, and not for one who has left or misbehaved.
    enum class Seat : std::uint8_t { Kept, GivenUp };

    /// These throw Error to have the client dismissed.
    void Handle(Client& client, NetMessage message);
    void TakeEvent(Client& client, Event event);
    void ExpectFit(const Hello& hello) const;
    void Admit(Client& client, const Hello& hello);
    /// Gives the player's number and secret.
    std::pair<int, std::string> FindSeat(const std::string& shownSecret);

    void Enter(int player, const std::string& name);
    void UpdateLobby();
    void TellOfBlocker();
    void Publish();
    void SendStream(Id id);
    void Patrol();
    void Dismiss(Id id, const std::string& reason, Seat seat = Seat::GivenUp);
    void Remove(Id id, Seat seat);
    void Log(const std::string& line) const;
    [[nodiscard]] std::vector<Id> Ids() const;

    SceneManager& manager;
    std::function<std::uint32_t()> entropy;
    RoomOptions options;
    ScheduledFrames schedule{manager, options.pacing};
    PacedLoop frames{schedule, options.pacing.speed};
    Broadcast broadcast{manager, options.keyframeEvery};
    Seats seats{options.mostPlayers};
    std::map<Id, Client> clients;
    struct Waiter {
        std::string name;
        HeldInput input{};
    };
    /// Those who wait for the start, by player.
    std::map<int, Waiter> lobby;
    Id lastId = 0;
    /// The weight of the broadcast after the last frame.
    std::uint64_t published = 0;
    /// The last reading that any call was given.
    Time latest{};
    Time nextPatrol = Time::min();
    bool started = false;
    bool finished = false;
    bool hasToldOfBlocker = false;
    std::string endingFault;
    RoomCounts counts;
};

}  // namespace tactus::detail
