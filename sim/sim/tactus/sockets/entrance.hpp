#pragma once

#include <optional>
#include <string>

#include <tactus/net/protocol.hpp>
#include <tactus/sockets/tls.hpp>

namespace tactus::detail {

/// What the host has said about how a server is reached.
struct EntranceOptions {
    Address address{};
    std::optional<Credentials> credentials{};
    /// A proxy encrypts, so the server does not.
    bool isPlain = false;
    /// The public address, as ParsePublicUrl gives it.
    std::optional<ServerLink> url{};
    /// The folder of the game's page; empty to serve none.
    std::string page{};
};

/// Throws InputError unless it is a URL with a scheme, and nothing after its path.
ServerLink ParsePublicUrl(const std::string& text);

/// How guests reach a server. A server that other machines can reach always has a token, and is encrypted unless the
/// host has said otherwise.
class Entrance {
public:
    /// A token is made if one is needed and `token` is empty. Throws InputError.
    Entrance(const boost::asio::any_io_executor& executor, const std::string& game, const EntranceOptions& options,
             std::string token);

    /// `port` is the one that the server listens on.
    [[nodiscard]] ServerLink LinkFor(std::uint16_t port) const;

    boost::asio::ip::tcp::endpoint endpoint;
    ChannelMaker makeChannel;
    /// Why the link may not have the address that friends need; empty if there is no such doubt.
    std::string doubt;

private:
    ServerLink link;
    bool hasUrl;
};

}  // namespace tactus::detail
