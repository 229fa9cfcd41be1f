#pragma once

#include <map>

#include <tactus/net/address.hpp>
#include <tactus/net/room.hpp>
#include <tactus/sockets/connection.hpp>

namespace tactus::detail {

/// Where to listen for `address`. Throws InputError if that is beyond loopback and there is no token.
boost::asio::ip::tcp::endpoint ChooseEndpoint(const boost::asio::any_io_executor& executor, const Address& address,
                                              bool hasToken);

/// Connects a Room to TCP. Do not run the executor once it is destroyed.
class Listener {
public:
    /// Throws InputError if it cannot listen there.
    Listener(const boost::asio::any_io_executor& executor, const boost::asio::ip::tcp::endpoint& endpoint,
             ChannelMaker makeChannel);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// With the port that the system chose, if 0 was asked for.
    [[nodiscard]] Address Where() const;
    /// `logLine` is told of clients whose channel cannot be opened.
    void Serve(Room& served, std::function<void(const std::string&)> logLine);
    /// Finishes the room, and calls back once every client has its stream or has had its time.
    void Finish(const std::string& fault, std::function<void()> whenDone);

private:
    void Accept();
    void Admit(const std::shared_ptr<Connection>& connection);
    void Patrol();

    boost::asio::ip::tcp::acceptor acceptor;
    boost::asio::steady_timer timer;
    ChannelMaker makeChannel;
    Room* room = nullptr;
    std::function<void(const std::string&)> log;
    /// Also those that the room has let go of and that are still closing.
    std::map<Room::Id, std::shared_ptr<Connection>> connections;
    bool accepting = false;
    std::size_t acceptedSincePatrol = 0;
    std::function<void()> done;
    std::chrono::nanoseconds deadline{};
};

}  // namespace tactus::detail
