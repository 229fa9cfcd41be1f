#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/net/room.hpp>

namespace tactus {
namespace detail {

std::optional<int> Seats::OwnerOf(const std::string& secret) const {
    if (secret.empty()) return std::nullopt;
    const auto seat = std::ranges::find_if(seats, [&](const Seat& one) { return IsSameToken(secret, one.secret); });
    return seat == seats.end() ? std::nullopt : std::optional{static_cast<int>(seat - seats.begin()) + 1};
}

std::optional<int> Seats::FindFree(Time now, int wanted) const {
    const auto isFree = [&](const Seat& one) { return !one.taken && one.keptUntil <= now; };
    if (wanted > 0 && std::cmp_less_equal(wanted, seats.size()) && isFree(seats.begin()[wanted - 1])) return wanted;
    const auto seat = std::ranges::find_if(seats, isFree);
    if (seat == seats.end()) return std::nullopt;
    return static_cast<int>(seat - seats.begin()) + 1;
}

Allowance Seats::Take(int player, std::string secret) {
    Seat& seat = At(player);
    seat.secret = std::move(secret);
    seat.taken = true;
    return seat.allowance;
}

void Seats::Leave(int player, Time keptUntil, const Allowance& left) {
    Seat& seat = At(player);
    seat.taken = false;
    seat.keptUntil = std::max(keptUntil, left.HalfFullAt());
    seat.allowance = left;
}

std::size_t Seats::Taken() const { return static_cast<std::size_t>(std::ranges::count(seats, true, &Seat::taken)); }

bool HeldInput::Concerns(const Event& event) {
    using enum Event::Kind;
    const Event::Kind kind = event.kind;
    return kind == Press || kind == Release || kind == Control || kind == MouseMove || kind == Resize || kind == Blur;
}

void HeldInput::Take(const Event& event) {
    using enum Event::Kind;
    std::erase_if(events, [&](const Event& old) {
        if (event.kind == Blur) return old.kind == Press || old.kind == Control;
        return old.kind == (event.kind == Release ? Press : event.kind) && old.key == event.key &&
               old.name == event.name;
    });
    if (Concerns(event) && event.kind != Release && event.kind != Blur) events.push_back(event);
}

ScheduledFrames::Time ScheduledFrames::Add(Event event, Time wanted) {
    const Time now = Manager().Now();
    Time& last = lastOfPlayer.at(static_cast<std::size_t>(event.player));
    last = std::max(last, wanted > now && wanted <= now + limits::stampAhead ? wanted : now + 1ns);
    const std::pair key{last, event.player};
    waiting.emplace(key, std::move(event));
    return last;
}

FrameResult ScheduledFrames::RunNext(Time due) {
    const Time end = grid.EndFor(due);
    while (!waiting.empty() && waiting.begin()->first.first <= end) {
        auto entry = waiting.extract(waiting.begin());
        Manager().FeedAt(entry.key().first, std::move(entry.mapped()));
    }
    return grid.RunNext(due);
}

}  // namespace detail

using namespace detail;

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

std::string Room::Client::Describe() const {
    if (!cursor) return address;
    return fmt::format("{}{}{} at {}", player == 0 ? "a watcher" : fmt::format("player {}", player),
                       name.empty() ? "" : " ", name.empty() ? "" : Excerpt(name), address);
}

Room::Room(SceneManager& manager, std::function<std::uint32_t()> entropy, RoomOptions given)
    : manager(manager), entropy(std::move(entropy)), options(Checked(std::move(given))) {
    if (!this->entropy) throw Error("a room needs a source of random bits for its secrets");
    if (SimulationOf(manager).input.GetRoster().HasChanged()) formerPlayers = manager.Players();
    TellOfBlocker();
    UpdateLobby();
}

void Room::TellOfBlocker() {
    if (broadcast.Blocker().empty() || finished || manager.HasQuit() || std::exchange(hasToldOfBlocker, true)) return;
    Log(fmt::format(
        "no snapshot can be taken while {}. Meanwhile no client can predict, a late one must replay all that it has "
        "missed, and none can join once that is over {} MiB",
        Printable(broadcast.Blocker()), limits::catchUpBytes / limits::mebibyte));
}

void Room::Log(const std::string& line) const {
    if (options.log) options.log(line);
}

std::vector<Room::Id> Room::Ids() const {
    std::vector<Id> ids;
    ids.reserve(clients.size());
    for (const auto& [id, client] : clients) ids.push_back(id);
    return ids;
}

std::optional<Lobby> Room::Waiting() const {
    if (started) return std::nullopt;
    return Lobby{static_cast<std::uint8_t>(lobby.size()), static_cast<std::uint8_t>(options.playersToStart)};
}

RoomCounts Room::Counts() const {
    return {clients.size(), seats.Taken(), counts.joined, counts.refused, counts.dropped};
}

Room::Id Room::Connect(std::shared_ptr<Link> link, const std::string& address, Time now) {
    latest = now;
    link->Send(MakeGreeting());
    clients.emplace(++lastId, Client{std::move(link), Printable(address), now});
    if (finished) {
        Dismiss(lastId, "the game is over");
    } else if (clients.size() > limits::roomClients) {
        // Drop the oldest client that has not said hello, so that idle connections cannot keep players out.
        const auto idle = std::ranges::find_if(clients, [](const auto& entry) { return !entry.second.cursor; });
        Dismiss(idle->first, fmt::format("the server has its limit of {} connections", limits::roomClients));
    }
    return lastId;
}

void Room::Receive(Id id, std::string_view bytes, Time now) {
    latest = now;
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
            if (client.cursor && std::holds_alternative<Goodbye>(*message)) {
                Log(client.Describe() + " left");
                return Remove(id, Seat::GivenUp);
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
        Admit(client, std::get<Hello>(message));
    } else if (const auto* ping = std::get_if<Ping>(&message)) {
        if (client.HasRoom()) client.link->Send(Encode(Pong{ping->sent, frames.Due(latest)}));
    } else if (auto* event = std::get_if<Event>(&message)) {
        TakeEvent(client, std::move(*event));
    } else if (const auto* mismatch = std::get_if<Mismatch>(&message); mismatch != nullptr && !client.hasDiffered) {
        client.hasDiffered = true;
        Log(client.Describe() + ": " + Explain({std::clamp(mismatch->at, 0ns, manager.Now())}));
    } else {
        throw Error("it sent a message that is out of place");
    }
}

void Room::TakeEvent(Client& client, Event event) {
    if (client.player == 0) throw Error("it sent an event, and only watches");
    if (event.kind == Event::Kind::Join || event.kind == Event::Kind::Leave) {
        throw Error("it sent a join or a leave, which only the server may");
    }
    ExpectKnownControl(manager.GetGame().Controls(), event);
    event.player = client.player;
    if (!started) {
        lobby.at(client.player).input.Take(event);
        return client.link->Send(Encode(Acknowledgement{}));
    }
    const Time stamp = event.at;
    client.link->Send(Encode(Acknowledgement{schedule.Add(std::move(event), stamp)}));
}

// The token is checked first, so that a client without it learns nothing of the game.
void Room::ExpectFit(const Hello& hello) const {
    if (!options.token.empty() && !IsSameToken(hello.token, options.token)) {
        throw Error(hello.token.empty() ? "this server needs a token: use the whole of its link"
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
    if (!broadcast.Open()) {
        const std::string& blocker = broadcast.Blocker();
        throw Error("the game has gone on too long since its state could last be saved" +
                    (blocker.empty() ? "; try later" : ", and it cannot be while " + blocker));
    }
    const auto watches = [](const auto& entry) { return entry.second.cursor && entry.second.player == 0; };
    if (hello.watches && std::cmp_greater_equal(std::ranges::count_if(clients, watches), limits::watchers))
        throw Error(fmt::format("the server has its limit of {} watchers", limits::watchers));
}

std::optional<int> Room::FindFreeSeat(const std::string& name) const {
    const auto former = std::ranges::find(formerPlayers, name, &PlayerInfo::name);
    return seats.FindFree(latest, former != formerPlayers.end() ? former->number : 0);
}

std::pair<int, std::string> Room::FindSeat(const Hello& hello) {
    if (const std::optional<int> owner = seats.OwnerOf(hello.secret)) {
        const auto old = std::ranges::find(clients, *owner, [](const auto& entry) { return entry.second.player; });
        if (old != clients.end()) Dismiss(old->first, "its player came back on another connection");
        return {*owner, hello.secret};
    }
    const std::optional<int> player = FindFreeSeat(hello.name);
    if (!player) {
        const bool isKept = seats.Taken() < options.mostPlayers;
        throw Error(fmt::format("the game is full, at {} players{}; `join --watch` needs no seat", options.mostPlayers,
                                isKept ? ", since a seat is being kept for one who may come back" : ""));
    }
    std::string secret;
    while (secret.size() < limits::secretBytes) secret += fmt::format("{:08x}", entropy());
    return {*player, secret};
}

void Room::Admit(Client& client, const Hello& hello) {
    ExpectFit(hello);
    const auto [player, secret] = hello.watches ? std::pair<int, std::string>{} : FindSeat(hello);
    client.player = player;
    client.name = hello.name;
    client.cursor = broadcast.Open();
    client.leastBacklog = broadcast.Backlog(*client.cursor);
    client.link->Send(Encode(
        Welcome{static_cast<std::uint8_t>(player), secret, manager.Now(), options.pacing.fps, options.pacing.speed}));
    ++counts.joined;
    Log(client.Describe() + " joined");
    if (player != 0) {
        client.allowance = seats.Take(player, secret);
        Enter(player, client.name);
    }
    UpdateLobby();
}

int Room::AddLocalPlayer(const std::string& name) {
    Validate(Event::Join(name));
    const std::optional<int> player = FindFreeSeat(name);
    if (!player) throw InputError(fmt::format("the game is full, at {} players", options.mostPlayers));
    seats.Take(*player, "");
    Enter(*player, name);
    UpdateLobby();
    return *player;
}

void Room::Feed(Event event, Time now) {
    Validate(event);
    ExpectKnownControl(manager.GetGame().Controls(), event);
    if (const auto waiter = lobby.find(event.player); waiter != lobby.end() && HeldInput::Concerns(event))
        return waiter->second.input.Take(event);
    // Anything later would wait for time that is about to be dropped.
    schedule.Add(std::move(event), std::min(frames.Due(now), manager.Now() + limits::frameLength));
}

// Only players present at the start are announced to the simulation, so no events pile up in the lobby.
void Room::Enter(int player, const std::string& name) {
    if (started) {
        schedule.Add(Event::Join(name).From(player));
    } else {
        lobby[player] = {name};
    }
}

void Room::UpdateLobby() {
    if (started || finished) return;
    const std::string count = Encode(*Waiting());
    for (const auto& [id, client] : clients) {
        if (client.cursor && client.HasRoom()) client.link->Send(count);
    }
    started = lobby.size() >= options.playersToStart;
    if (!started) return;
    for (const PlayerInfo& former : std::exchange(formerPlayers, {})) {
        if (!lobby.contains(former.number)) schedule.Add(Event::Leave().From(former.number));
    }
    for (const auto& [player, waiter] : std::exchange(lobby, {})) {
        Enter(player, waiter.name);
        for (const Event& event : waiter.input.events) schedule.Add(event);
    }
    Log("started");
}

std::optional<Room::Time> Room::Advance(Time now) {
    latest = now;
    if (finished) return std::nullopt;
    if (now >= nextTimeoutCheck) CheckTimeouts();
    if (!started) return timeoutCheckEvery;
    frames.SetPaused(false, now);
    if (const std::optional<FrameResult> frame = frames.RunIfDue(now)) {
        Publish();
        TellOfBlocker();
        if (options.onFrame) options.onFrame(*frame);
    }
    const std::optional<Time> wait = frames.Wait(now);
    return wait ? std::optional{std::min<Time>(*wait, timeoutCheckEvery)} : std::nullopt;
}

void Room::SendStream(Id id) {
    constexpr std::size_t partBytes = limits::serverMessageBytes / 2;
    Client& client = clients.at(id);
    if (!client.cursor) return;
    while (client.HasRoom()) {
        const std::string piece = broadcast.Read(*client.cursor);
        if (piece.empty() && finished)
            return endingFault.empty() ? Remove(id, Seat::GivenUp) : Dismiss(id, endingFault);
        if (piece.empty()) break;
        for (std::size_t at = 0; at < piece.size(); at += partBytes) {
            client.link->Send(Encode(StreamPart{piece.substr(at, partBytes)}));
        }
    }
    const std::uint64_t backlog = broadcast.Backlog(*client.cursor);
    client.leastBacklog = std::min(client.leastBacklog, backlog);
    if (backlog - client.leastBacklog > limits::clientBacklogBytes) {
        Dismiss(id, fmt::format("it fell more than {} MiB behind", limits::clientBacklogBytes / limits::mebibyte),
                Seat::Kept);
    }
}

void Room::Drained(Id id) {
    if (clients.contains(id)) SendStream(id);
}

void Room::Publish() {
    const std::uint64_t added = broadcast.Weight() - published;
    published += added;
    if (added > Broadcast::heaviestBurst) {
        const std::uint64_t excused = added - Broadcast::heaviestBurst;
        for (auto& [id, client] : clients)
            client.leastBacklog = std::min<std::uint64_t>(client.leastBacklog + excused, limits::catchUpBytes);
    }
    for (const Id id : Ids()) SendStream(id);
    std::uint64_t oldest = std::numeric_limits<std::uint64_t>::max();
    for (const auto& [id, client] : clients) {
        if (client.cursor) oldest = std::min(oldest, client.cursor->block);
    }
    broadcast.Forget(oldest);
}

void Room::CheckTimeouts() {
    nextTimeoutCheck = latest + timeoutCheckEvery;
    if (latest >= refusalsUntil) SumUpRefusals();
    for (const Id id : Ids()) {
        const Client& client = clients.at(id);
        if (!client.cursor && latest - client.lastHeard >= limits::handshake) {
            Dismiss(id, fmt::format("it sent no hello within {}", FormatDuration(limits::handshake)));
        } else if (latest - client.lastHeard >= limits::silence) {
            Dismiss(id, fmt::format("it was silent for {}", FormatDuration(limits::silence)), Seat::Kept);
        }
    }
}

void Room::Finish(const std::string& fault) {
    if (std::exchange(finished, true)) return;
    endingFault = fault;
    SumUpRefusals();
    broadcast.Finish(fault.empty());
    for (const Id id : Ids()) {
        if (!clients.at(id).cursor) Dismiss(id, "the game is over");
    }
    Publish();
}

void Room::Disconnect(Id id) {
    const auto found = clients.find(id);
    if (found == clients.end()) return;
    if (found->second.cursor) Log(found->second.Describe() + " left without a word");
    Remove(id, Seat::Kept);
}

void Room::LogRefusal(const std::string& who, const std::string& why) {
    if (recentRefusals == 0) refusalsUntil = latest + 1min;
    if (++recentRefusals <= limits::loggedRefusalsPerMinute)
        Log(fmt::format("{} was refused: {}", who, Printable(why)));
}

void Room::SumUpRefusals() {
    const std::size_t count = std::exchange(recentRefusals, 0);
    if (count > limits::loggedRefusalsPerMinute)
        Log(fmt::format("connections refused without a line in this log: {}", count - limits::loggedRefusalsPerMinute));
}

void Room::Dismiss(Id id, const std::string& reason, Seat seat) {
    const Client& client = clients.at(id);
    ++(client.cursor ? counts.dropped : counts.refused);
    client.cursor ? Log(client.Describe() + " was dropped: " + Printable(reason))
                  : LogRefusal(client.Describe(), reason);
    client.link->Send(Encode(Goodbye{reason, seat == Seat::Kept}));
    Remove(id, seat);
}

void Room::Remove(Id id, Seat seat) {
    const Client client = std::move(clients.extract(id).mapped());
    client.link->Close();
    if (client.player == 0) return;
    if (started) {
        seats.Leave(client.player, seat == Seat::Kept ? latest + options.keepSeat : latest, client.allowance);
        schedule.Add(Event::Leave().From(client.player));
    } else {
        seats.Clear(client.player);
        lobby.erase(client.player);
        UpdateLobby();
    }
}

}  // namespace tactus
