#pragma once

#include <memory>

#include <tactus/net/address.hpp>
#include <tactus/sockets/connection.hpp>

namespace tactus::detail {

/// Makes a guest's connection to a server. Do not run the executor once it is destroyed.
class Caller {
public:
    explicit Caller(const boost::asio::any_io_executor& executor)
        : connection(std::make_shared<Connection>(executor)), resolver(executor) {}

    /// What is sent before it is connected waits.
    [[nodiscard]] const std::shared_ptr<Connection>& GetConnection() const { return connection; }
    /// If the server cannot be reached, an InputError leaves the executor's `run`.
    void Call(const Address& address, Connection::Hooks hooks);

private:
    std::shared_ptr<Connection> connection;
    boost::asio::ip::tcp::resolver resolver;
};

}  // namespace tactus::detail
