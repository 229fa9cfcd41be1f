#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include <boost/asio/steady_timer.hpp>

#include <tactus/net/protocol.hpp>
#include <tactus/sockets/channel.hpp>
#include <tactus/sockets/tls.hpp>

namespace tactus::detail {

/// A Link over a socket. What is sent in one handler goes out in one write.
class Connection final : public Link, public std::enable_shared_from_this<Connection> {
public:
    struct Hooks {
        /// Call Read for more.
        std::function<void(std::string_view bytes)> received;
        std::function<void()> drained;
        /// The socket has been closed, by either side. Nothing is called after it.
        std::function<void(const std::string& why)> ended;
        /// Gets what the channel's Open has said. After a fault nothing was sent, and `ended` follows.
        Channel::Opened opened;
    };

    Connection(const boost::asio::any_io_executor& executor, ChannelMaker makeChannel)
        : socket(executor), makeChannel(std::move(makeChannel)), linger(executor) {}

    /// Call once the socket is connected. It opens the channel, and then begins to read and to write.
    void Start(Hooks given);
    /// Asks for more bytes; before Start it does nothing.
    void Read();

    void Send(std::string_view bytes) override;
    [[nodiscard]] std::size_t Queued() const override { return waiting.size() + writing.size(); }
    void Close() override;
    /// False while the channel is being opened, and after Close.
    [[nodiscard]] bool IsOpen() const { return started && !closing; }
    /// Closes at once, and calls no hook.
    void Abandon();
    /// Does that, and gives true, if the channel is not yet open.
    bool AbandonIfOpening() { return !started && (Abandon(), true); }

    boost::asio::ip::tcp::socket socket;

private:
    void Write();
    void End(const std::string& why);

    ChannelMaker makeChannel;
    std::unique_ptr<Channel> channel;
    boost::asio::steady_timer linger;
    Hooks hooks;
    std::array<char, 16'384> incoming{};
    std::string waiting;
    std::string writing;
    bool started = false;
    bool isReading = false;
    /// A write is running or on its way.
    bool isWriting = false;
    bool closing = false;
    bool ended = false;
};

class JoinedSession;

/// Makes a guest's connection to a server. Do not run the executor once it is destroyed.
class Connector {
public:
    /// `authorities` are as for ClientTls. Throws InputError.
    Connector(const boost::asio::any_io_executor& executor, const ServerLink& link,
              const std::optional<PemFile>& authorities);

    /// What is sent waits until it is connected, and the channel is open.
    [[nodiscard]] const std::shared_ptr<Connection>& GetConnection() const { return connection; }
    /// If the server cannot be reached or is not trusted, an InputError leaves the executor's `run`.
    /// What comes is given to the session, and then `wake` is called.
    void Call(JoinedSession& session, const std::function<void()>& wake);

private:
    Address address;
    std::shared_ptr<Connection> connection;
    boost::asio::ip::tcp::resolver resolver;
};

}  // namespace tactus::detail
