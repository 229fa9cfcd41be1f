#include <boost/asio/connect.hpp>
#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/sockets/caller.hpp>

namespace tactus::detail {

void Caller::Call(const Address& address, Connection::Hooks hooks) {
    using boost::asio::ip::tcp;
    hooks.failed = [address](const std::string& why) {
        throw InputError(fmt::format("cannot reach {}: {}", Excerpt(address.ToText()), why));
    };
    const auto expectReached = [fail = hooks.failed](boost::system::error_code error) {
        if (error) fail(error.message());
    };
    const auto onConnected = [this, expectReached, hooks = std::move(hooks)](boost::system::error_code error,
                                                                             const tcp::endpoint& /*peer*/) {
        expectReached(error);
        connection->Start(hooks);
    };
    resolver.async_resolve(
        address.host, std::to_string(address.port), tcp::resolver::numeric_service,
        [this, expectReached, onConnected](boost::system::error_code error, const tcp::resolver::results_type& found) {
            expectReached(error);
            boost::asio::async_connect(connection->socket, found, onConnected);
        });
}

}  // namespace tactus::detail
