#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <boost/asio/ip/tcp.hpp>

namespace tactus::detail {

/// How bytes go over a connected socket: as they are, encrypted, or in a WebSocket. One read and one write can run at a
/// time. Each handler must keep the channel alive.
class Channel {
public:
    using Done = std::function<void(boost::system::error_code error, std::size_t size)>;
    /// Gets nothing if the channel is open, and otherwise why not. That is empty if it is not worth telling.
    using Opened = std::function<void(const std::optional<std::string>& fault)>;

    virtual ~Channel() = default;

    /// Comes before any read or write. `done` may be called at once.
    virtual void Open(Opened done) = 0;
    /// However the peer has closed, the error is `eof`.
    virtual void ReadSome(boost::asio::mutable_buffer bytes, Done done) = 0;
    virtual void WriteAll(boost::asio::const_buffer bytes, Done done) = 0;
    /// Comes after the last write. A WebSocket tells the peer, and waits for its answer.
    virtual void Close(const std::function<void()>& done) { done(); }
};

/// The socket must outlive the channel.
using ChannelMaker = std::function<std::unique_ptr<Channel>(boost::asio::ip::tcp::socket& socket)>;

std::unique_ptr<Channel> MakePlainChannel(boost::asio::ip::tcp::socket& socket);

}  // namespace tactus::detail
