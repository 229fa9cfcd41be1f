#include <fmt/format.h>

#include <tactus/net/room.hpp>
#include <tactus/net/room_keeper.hpp>

namespace tactus {

namespace limits = detail::limits;
namespace {

RoomOptions Checked(RoomOptions options) {
    if (options.mostPlayers > limits::players || options.playersToStart > options.mostPlayers) {
        throw InputError(fmt::format("a room has at most {} seats, and cannot wait for more players than it has seats",
                                     limits::players));
    }
    if (options.token.size() > limits::tokenBytes)
        throw InputError(fmt::format("a token can have at most {} bytes", limits::tokenBytes));
    if (options.pacing.speed == flatOut) throw InputError("a room follows the wall clock, and cannot run flat out");
    static_cast<void>(Duration{options.keepSeat});
    return options;
}

}  // namespace

Room::Room(SceneManager& manager, std::function<std::uint32_t()> entropy, RoomOptions options)
    : keeper(std::make_unique<detail::RoomKeeper>(manager, std::move(entropy), Checked(std::move(options)))) {}

Room::~Room() = default;

Room::Id Room::Connect(std::shared_ptr<Link> link, const std::string& address, Time now) {
    return keeper->Connect(std::move(link), address, now);
}

void Room::Receive(Id id, std::string_view bytes, Time now) { keeper->Receive(id, bytes, now); }
void Room::Drained(Id id) { keeper->Drained(id); }
void Room::Disconnect(Id id) { keeper->Disconnect(id); }
int Room::AddLocalPlayer(const std::string& name) { return keeper->AddLocalPlayer(name); }
void Room::Feed(Event event, Time now) { keeper->Feed(std::move(event), now); }
std::optional<Room::Time> Room::Advance(Time now) { return keeper->Advance(now); }
void Room::Finish(const std::string& fault) { keeper->Finish(fault); }
std::optional<Lobby> Room::Waiting() const { return keeper->Waiting(); }
RoomCounts Room::Counts() const { return keeper->Counts(); }

}  // namespace tactus
