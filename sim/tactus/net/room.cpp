#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/net/room.hpp>
#include <tactus/net/token.hpp>

namespace tactus::detail {

std::string Room::Client::Describe() const {
    if (!cursor) return address;
    return fmt::format("{}{}{} at {}", player == 0 ? "a watcher" : fmt::format("player {}", player),
                       name.empty() ? "" : " ", name.empty() ? "" : Excerpt(name), address);
}

Room::Room(SceneManager& manager, RoomOptions givenOptions, RoomHooks givenHooks)
    : manager(manager),
      options(std::move(givenOptions)),
      hooks(std::move(givenHooks)),
      broadcast(manager, options.keyframeEvery),
      seats(options.mostPlayers) {
    UpdateLobby();
}

std::vector<Room::Id> Room::Ids() const {
    std::vector<Id> ids;
    ids.reserve(clients.size());
    for (const auto& [id, client] : clients) ids.push_back(id);
    return ids;
}

Room::Id Room::Connect(std::shared_ptr<Link> link, std::string address, Time now) {
    link->Send(MakeGreeting());
    clients.emplace(++lastId, Client{std::move(link), std::move(address), now});
    if (clients.size() > limits::connections) {
        // The oldest that has not said hello, so that idle connections cannot keep players out.
        const auto idle = std::ranges::find_if(clients, [](const auto& entry) { return !entry.second.cursor; });
        Dismiss(idle->first, fmt::format("the server has its limit of {} connections", limits::connections));
    }
    return lastId;
}

void Room::Receive(Id id, std::string_view bytes, Time now) {
    const auto found = clients.find(id);
    if (found == clients.end() || finished) return;
    Client& client = found->second;
    try {
        client.reader.Push(bytes);
        while (std::optional<NetMessage> message = client.reader.Next()) {
            if (!client.allowance.Spend(client.reader.LastBytes(), now)) {
                throw Error(
                    fmt::format("it sent more than the limit of {} KiB a second", limits::clientBytesPerSecond / 1024));
            }
            Handle(client, std::move(*message));
            client.lastHeard = now;
        }
    } catch (const Error& error) {
        return Dismiss(id, error.what());
    }
    SendStream(id);
}

void Room::Handle(Client& client, NetMessage message) {
    if (!client.cursor) {
        if (!std::holds_alternative<Hello>(message)) throw Error("it did not begin with a hello");
        return Admit(client, std::get<Hello>(message));
    }
    if (std::holds_alternative<Ping>(message)) return;
    const auto* event = std::get_if<Event>(&message);
    if (event == nullptr) throw Error("it sent a message that is out of place");
    if (client.player == 0) throw Error("it sent an event, and only watches");
    if (event->kind == Event::Kind::Join || event->kind == Event::Kind::Leave) {
        throw Error("it sent a join or a leave, which only the server may");
    }
    ExpectKnownControl(manager.GetGame().Controls(), *event);
    if (started) hooks.feed(event->From(client.player));
}

// The token comes first: one who lacks it learns nothing of the game.
void Room::ExpectFit(const Hello& hello) const {
    if (!options.token.empty() && !IsSameToken(hello.token, options.token)) {
        throw Error(hello.token.empty() ? "this server needs a token: set TACTUS_TOKEN or give --token-file"
                                        : "the token is wrong");
    }
    const Game& game = manager.GetGame();
    if (hello.game != game.Name()) {
        throw Error(
            fmt::format("the server runs the game {}, and the client {}", Excerpt(game.Name()), Excerpt(hello.game)));
    }
    if (hello.gameVersion != game.Version()) {
        throw Error(fmt::format("the server runs version {} of the game, and the client version {}",
                                Excerpt(game.Version()), Excerpt(hello.gameVersion)));
    }
    Validate(Event::Join(hello.name));
    if (!broadcast.Open()) throw Error("the game has gone on too long since its state could last be saved; try later");
}

void Room::Admit(Client& client, const Hello& hello) {
    ExpectFit(hello);
    const std::optional<int> player = hello.watches ? 0 : seats.Take(hello.name);
    if (!player)
        throw Error(fmt::format("the game is full, at {} players; --watch needs no seat", options.mostPlayers));
    client.player = *player;
    client.name = hello.name;
    client.cursor = broadcast.Open();
    client.leastBacklog = broadcast.Backlog(*client.cursor);
    client.link->Send(Encode(Welcome{static_cast<std::uint8_t>(client.player), manager.Now()}));
    ++counts.joined;
    hooks.log(client.Describe() + " joined");
    if (started && client.player != 0) hooks.feed(Event::Join(client.name).From(client.player));
    UpdateLobby();
}

// The simulation hears only of those who are there at the start, so nothing piles up while it waits.
void Room::UpdateLobby() {
    if (started || finished) return;
    const Lobby lobby{static_cast<std::uint8_t>(seats.Taken()), static_cast<std::uint8_t>(options.playersToStart)};
    started = lobby.present >= lobby.needed;
    for (const auto& [id, client] : clients) {
        if (client.cursor && client.link->Queued() < limits::serverMessageBytes) client.link->Send(Encode(lobby));
        if (started && client.player != 0) hooks.feed(Event::Join(client.name).From(client.player));
    }
    if (started) hooks.start();
}

void Room::SendStream(Id id) {
    constexpr std::size_t partBytes = limits::serverMessageBytes / 2;
    Client& client = clients.at(id);
    if (!client.cursor) return;
    while (client.link->Queued() < limits::serverMessageBytes) {
        const std::string block = broadcast.Read(*client.cursor);
        if (block.empty() && finished) return endingFault.empty() ? Remove(id) : Dismiss(id, endingFault);
        if (block.empty()) break;
        for (std::size_t at = 0; at < block.size(); at += partBytes) {
            client.link->Send(Encode(StreamPart{block.substr(at, partBytes)}));
        }
    }
    const std::uint64_t backlog = broadcast.Backlog(*client.cursor);
    client.leastBacklog = std::min(client.leastBacklog, backlog);
    if (backlog - client.leastBacklog > limits::clientBacklogBytes) {
        Dismiss(id, fmt::format("it fell more than {} MiB behind", limits::clientBacklogBytes / limits::mebibyte));
    }
}

void Room::Drained(Id id) {
    if (clients.contains(id)) SendStream(id);
}

void Room::Publish() {
    for (const Id id : Ids()) SendStream(id);
    std::uint64_t oldest = std::numeric_limits<std::uint64_t>::max();
    for (const auto& [id, client] : clients) {
        if (client.cursor) oldest = std::min(oldest, client.cursor->block);
    }
    broadcast.Forget(oldest);
}

void Room::Patrol(Time now) {
    const bool pings = now - pingEvery >= lastPing;
    if (pings) lastPing = now;
    for (const Id id : Ids()) {
        const Client& client = clients.at(id);
        if (!client.cursor && now - client.lastHeard >= limits::handshake) {
            Dismiss(id, fmt::format("it sent no hello within {}", FormatDuration(limits::handshake)));
        } else if (now - client.lastHeard >= limits::silence) {
            Dismiss(id, fmt::format("it was silent for {}", FormatDuration(limits::silence)));
        } else if (pings && client.cursor && client.link->Queued() == 0) {
            client.link->Send(Encode(Ping{}));
        }
    }
}

void Room::Finish(const std::string& fault) {
    if (std::exchange(finished, true)) return;
    endingFault = fault;
    broadcast.Finish(fault.empty());
    for (const Id id : Ids()) {
        if (!clients.at(id).cursor) Dismiss(id, "the game is over");
    }
    Publish();
}

void Room::Disconnect(Id id) {
    const auto found = clients.find(id);
    if (found == clients.end()) return;
    if (found->second.cursor) hooks.log(found->second.Describe() + " left");
    Remove(id);
}

void Room::Dismiss(Id id, const std::string& reason) {
    const Client& client = clients.at(id);
    ++(client.cursor ? counts.dropped : counts.refused);
    hooks.log(
        fmt::format("{} was {}: {}", client.Describe(), client.cursor ? "dropped" : "refused", Printable(reason)));
    client.link->Send(Encode(Farewell{reason}));
    Remove(id);
}

void Room::Remove(Id id) {
    const Client client = std::move(clients.extract(id).mapped());
    client.link->Close();
    if (client.player == 0) return;
    seats.Free(client.player);
    if (started && !finished) hooks.feed(Event::Leave().From(client.player));
    UpdateLobby();
}

}  // namespace tactus::detail
