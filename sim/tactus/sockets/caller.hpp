#pragma once

#include <memory>

#include <tactus/net/address.hpp>
#include <tactus/sockets/connection.hpp>

namespace tactus::detail {

/// Makes a guest's connection to a server. Do not run the executor once it is destroyed.
class Caller {
public:
    Caller(const boost::asio::any_io_executor& executor, ChannelMaker makeChannel)
        : connection(std::make_shared<Connection>(executor, std::move(makeChannel))), resolver(executor) {}

    /// What is sent waits until it is connected, and the channel is open.
    [[nodiscard]] const std::shared_ptr<Connection>& GetConnection() const { return connection; }
    /// If the server cannot be reached or is not trusted, an InputError leaves the executor's `run`.
    void Call(const Address& address, Connection::Hooks hooks);

private:
    std::shared_ptr<Connection> connection;
    boost::asio::ip::tcp::resolver resolver;
};

}  // namespace tactus::detail
