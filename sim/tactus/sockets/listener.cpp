#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/sockets/listener.hpp>

namespace tactus::detail {

using boost::asio::ip::tcp;

namespace {

Address AddressOf(const tcp::endpoint& endpoint) { return {endpoint.address().to_string(), endpoint.port()}; }

}  // namespace

tcp::endpoint ChooseEndpoint(const boost::asio::any_io_executor& executor, const Address& address, bool hasToken) {
    boost::system::error_code error;
    const auto found = tcp::resolver{executor}.resolve(address.host, std::to_string(address.port),
                                                       tcp::resolver::numeric_service, error);
    if (error) throw InputError(fmt::format("cannot find {}: {}", Excerpt(address.host), error.message()));
    tcp::endpoint endpoint = *found.begin();
    if (!endpoint.address().is_loopback() && !hasToken) {
        throw InputError(
            fmt::format("other machines can reach {}, so it needs a token: set TACTUS_TOKEN or give --token-file",
                        AddressOf(endpoint).ToText()));
    }
    return endpoint;
}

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

void Listener::Serve(Room& served, std::function<void(const std::string&)> logLine) {
    log = std::move(logLine);
    room = &served;
    Patrol();
}

// After a burst of connections, or an error such as too many open files, it waits for the next patrol.
void Listener::Accept() {
    if (accepting || !acceptor.is_open() || acceptedSincePatrol >= limits::connectionsPerSecond * patrolEvery / 1s)
        return;
    constexpr std::size_t mostClosing = 96;
    if (connections.size() >= limits::roomClients + mostClosing) {
        // To wait for those that linger would let idle connections keep a player out.
        const auto oldest =
            std::ranges::find_if(connections, [](const auto& entry) { return entry.second->IsClosing(); });
        if (oldest == connections.end()) return;
        oldest->second->Abandon();
        connections.erase(oldest);
    }
    accepting = true;
    const auto connection = std::make_shared<Connection>(acceptor.get_executor(), makeChannel);
    acceptor.async_accept(connection->socket, [this, connection](boost::system::error_code error) {
        accepting = false;
        if (error || !acceptor.is_open()) return;
        ++acceptedSincePatrol;
        Admit(connection);
        Accept();
    });
}

void Listener::Admit(const std::shared_ptr<Connection>& connection) {
    boost::system::error_code error;
    const tcp::endpoint peer = connection->socket.remote_endpoint(error);
    if (error) return;
    const std::string address = AddressOf(peer).ToText();
    const Room::Id id = room->Connect(connection, address, SteadyNow());
    connections.emplace(id, connection);
    const auto received = [this, id, from = connection.get()](std::string_view bytes) {
        room->Receive(id, bytes, SteadyNow());
        from->Read();
    };
    const auto ended = [this, id](const std::string& /*why*/) {
        room->Disconnect(id);
        connections.erase(id);
    };
    connection->Start({.received = received,
                       .drained = [this, id] { room->Drained(id); },
                       .ended = ended,
                       .failed = [this, address](const std::string& why) { log(address + " was refused: " + why); }});
}

void Listener::Patrol() {
    if (done && (connections.empty() || SteadyNow() >= deadline)) {
        for (const auto& [id, connection] : connections) connection->Abandon();
        return done();
    }

    acceptedSincePatrol = 0;
    Accept();
    timer.expires_after(patrolEvery);
    timer.async_wait([this](boost::system::error_code error) {
        if (!error) Patrol();
    });
}

void Listener::Finish(const std::string& fault, std::function<void()> whenDone) {
    done = std::move(whenDone);
    deadline = SteadyNow() + limits::linger;
    acceptor.close();
    room->Finish(fault);
}

}  // namespace tactus::detail
