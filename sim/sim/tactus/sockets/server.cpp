#include <algorithm>
#include <random>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/sockets/server.hpp>

namespace tactus::detail {

using boost::asio::ip::tcp;

namespace {

Address AddressOf(const tcp::endpoint& endpoint) { return {endpoint.address().to_string(), endpoint.port()}; }

}  // namespace

Listener::Listener(const boost::asio::any_io_executor& executor, const tcp::endpoint& endpoint,
                   ChannelMaker makeChannel)
    : acceptor(executor), timer(executor), makeChannel(std::move(makeChannel)) {
    try {
        acceptor.open(endpoint.protocol());
#ifndef _WIN32
        // So that a server can be started again at once. On Windows it would let two share the port.
        acceptor.set_option(tcp::acceptor::reuse_address{true});
#endif
        acceptor.bind(endpoint);
        acceptor.listen();
    } catch (const boost::system::system_error& error) {
        throw InputError(fmt::format("cannot listen on {}: {}", AddressOf(endpoint).ToText(), error.code().message()));
    }
}

Address Listener::Where() const { return AddressOf(acceptor.local_endpoint()); }

void Listener::Serve(Room& served) {
    room = &served;
    CheckTimeouts();
}

// After a burst of connections, or an error such as too many open files, accepting waits for the next timeout check.
void Listener::Accept() {
    if (accepting || !acceptor.is_open() || acceptedSinceCheck >= limits::connectionsPerSecond * timeoutCheckEvery / 1s)
        return;
    constexpr std::size_t mostOpeningOrClosing = 96;
    if (connections.size() >= limits::roomClients + mostOpeningOrClosing) {
        // Waiting for connections to open or to close would let idle ones keep a player out.
        const auto oldest =
            std::ranges::find_if(connections, [](const auto& entry) { return !entry.second->IsOpen(); });
        if (oldest == connections.end()) return;
        oldest->second->Abandon();
        connections.erase(oldest);
    }
    accepting = true;
    const auto connection = std::make_shared<Connection>(acceptor.get_executor(), makeChannel);
    acceptor.async_accept(connection->socket, [this, connection](boost::system::error_code error) {
        accepting = false;
        if (error || !acceptor.is_open()) return;
        ++acceptedSinceCheck;
        Admit(connection);
        Accept();
    });
}

void Listener::Admit(const std::shared_ptr<Connection>& connection) {
    boost::system::error_code error;
    const tcp::endpoint peer = connection->socket.remote_endpoint(error);
    if (error) return;
    const std::string address = AddressOf(peer).ToText();
    connections.emplace(++accepted, connection);
    // 0, which is no client's, until the channel is open.
    const auto id = std::make_shared<Room::Id>();
    const auto opened = [this, id, address, from = connection.get()](const std::optional<std::string>& fault) {
        if (!fault) *id = room->Connect(from->shared_from_this(), address, SteadyNow());
        if (fault && !fault->empty()) room->LogRefusal(address, *fault);
    };
    const auto received = [this, id, from = connection.get()](std::string_view bytes) {
        room->Receive(*id, bytes, SteadyNow());
        from->Read();
    };
    const auto ended = [this, id, number = accepted](const std::string& /*why*/) {
        room->Disconnect(*id);
        connections.erase(number);
    };
    connection->Start(
        {.received = received, .drained = [this, id] { room->Drained(*id); }, .ended = ended, .opened = opened});
}

void Listener::CheckTimeouts() {
    if (done && (connections.empty() || SteadyNow() >= deadline)) {
        for (const auto& [id, connection] : connections) connection->Abandon();
        return done();
    }

    acceptedSinceCheck = 0;
    Accept();
    timer.expires_after(timeoutCheckEvery);
    timer.async_wait([this](boost::system::error_code error) {
        if (!error) CheckTimeouts();
    });
}

void Listener::Finish(const std::string& fault, std::function<void()> whenDone) {
    done = std::move(whenDone);
    deadline = SteadyNow() + limits::linger;
    acceptor.close();
    std::erase_if(connections, [](const auto& entry) { return entry.second->AbandonIfOpening(); });
    room->Finish(fault);
}

void FrameLateness::Add(std::chrono::nanoseconds late, std::chrono::nanoseconds lost) {
    ++frames;
    total += late;
    worst = std::max(worst, late);
    dropped += lost;
}

std::chrono::nanoseconds FrameLateness::Mean() const { return total / std::max<std::int64_t>(frames, 1); }

std::string FrameLateness::ToText() const {
    return fmt::format("{} frames, late by {:.2f} ms on average and {:.2f} ms at worst; {:.3f}s dropped", frames,
                       1000 * ToSeconds(Mean()), 1000 * ToSeconds(worst), ToSeconds(dropped));
}

Server::Server(const boost::asio::any_io_executor& executor, SceneManager& manager, ServerOptions given)
    : manager(manager),
      options(std::move(given.room)),
      driver(executor, [this](Driver::Time now) { return Advance(now); }),
      entrance(executor, manager.GetGame().Name(), given.entrance, options.token),
      listener(executor, entrance.endpoint, entrance.makeChannel) {
    options.token = GetLink().token;
}

void Server::Start(Hooks given) {
    hooks = std::move(given);
    hooks.log("listening on " + Where().ToText());
    if (!entrance.doubt.empty()) hooks.log(entrance.doubt);
    if (options.playersToStart > 0) hooks.log(fmt::format("waiting for players: {} needed", options.playersToStart));
    options.log = hooks.log;
    options.onFrame = [this](const FrameResult& frame) {
        Measure(frame);
        if (hooks.onFrame) hooks.onFrame(frame);
    };
    room.emplace(manager, [device = std::make_shared<std::random_device>()] { return (*device)(); }, options);
    listener.Serve(*room);
    driver.Wake();
}

std::optional<Driver::Time> Server::Advance(Driver::Time now) {
    if (!began && !room->Waiting()) began = lastLogged = now;
    try {
        if (const std::optional<Driver::Time> wait = room->Advance(now)) return wait;
    } catch (...) {
        error = std::current_exception();
    }
    Stop();
    return std::nullopt;
}

void Server::Stop() {
    if (std::exchange(stopped, true)) return;
    driver.Stop();
    try {
        hooks.gameOver();
    } catch (const Error&) {
        error = std::current_exception();
    }
    // The cause may name the server's files, so guests are not told it.
    listener.Finish(error ? "it stopped with an error" : "", hooks.done);
}

// Logs a line a minute, and one a second while time is being dropped.
void Server::Measure(const FrameResult& frame) {
    const std::chrono::nanoseconds now = SteadyNow();
    const auto due = std::chrono::duration_cast<std::chrono::nanoseconds>((manager.Now() - start + overall.dropped) /
                                                                          options.pacing.speed);
    for (FrameLateness* lateness : {&overall, &recent})
        lateness->Add(std::max(now - began.value_or(now) - due, 0ns), frame.dropped);
    if (now - lastLogged < (recent.dropped > 0ns ? 1s : 60s)) return;
    const RoomCounts counts = room->Counts();
    hooks.log(fmt::format("{} connected, {} playing; {}", counts.connected, counts.players,
                          std::exchange(recent, {}).ToText()));
    lastLogged = now;
}

}  // namespace tactus::detail
