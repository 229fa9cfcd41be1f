#pragma once

#include <functional>
#include <memory>
#include <string>

#include <boost/asio/ip/tcp.hpp>

namespace tactus::detail {

/// How bytes go over a connected socket: as they are, or encrypted. One read and one write can run at a time.
class Channel {
public:
    using Done = std::function<void(boost::system::error_code error, std::size_t size)>;

    virtual ~Channel() = default;

    /// Comes before any read or write. `done` is told why it failed, or nothing, and may be called at once.
    virtual void Open(std::function<void(const std::string& fault)> done) = 0;
    /// However the peer has closed, the error is `eof`.
    virtual void ReadSome(boost::asio::mutable_buffer bytes, Done done) = 0;
    virtual void WriteAll(boost::asio::const_buffer bytes, Done done) = 0;
};

/// The socket must outlive the channel.
using ChannelMaker = std::function<std::unique_ptr<Channel>(boost::asio::ip::tcp::socket& socket)>;

std::unique_ptr<Channel> MakePlainChannel(boost::asio::ip::tcp::socket& socket);

}  // namespace tactus::detail
