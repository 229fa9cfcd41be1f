#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include <tactus/net/protocol.hpp>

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

/// A Link over TCP. What is sent in one handler goes out in one write.
class Connection final : public Link, public std::enable_shared_from_this<Connection> {
public:
    struct Hooks {
        /// Call Read for more.
        std::function<void(std::string_view bytes)> received;
        std::function<void()> drained;
        /// The socket has been closed, by either side. Nothing is called after it.
        std::function<void(const std::string& why)> ended;
        /// The channel could not be opened, and nothing was sent on it. It comes before `ended`.
        std::function<void(const std::string& why)> failed{};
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
    [[nodiscard]] bool IsClosing() const { return closing; }
    /// Closes at once, and calls no hook.
    void Abandon();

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

/// The reading that a Room and a Guest are given.
inline std::chrono::nanoseconds SteadyNow() { return std::chrono::steady_clock::now().time_since_epoch(); }

class JoinedSession;

/// Makes a guest's connection to a server. Do not run the executor once it is destroyed.
class Connector {
public:
    Connector(const boost::asio::any_io_executor& executor, ChannelMaker makeChannel)
        : connection(std::make_shared<Connection>(executor, std::move(makeChannel))), resolver(executor) {}

    /// What is sent waits until it is connected, and the channel is open.
    [[nodiscard]] const std::shared_ptr<Connection>& GetConnection() const { return connection; }
    /// If the server cannot be reached or is not trusted, an InputError leaves the executor's `run`.
    /// What comes is given to the session, and then `wake` is called. `hint` follows the cause if nothing ever came.
    void Call(const Address& address, JoinedSession& session, const std::function<void()>& wake,
              const std::string& hint = {});

private:
    std::shared_ptr<Connection> connection;
    boost::asio::ip::tcp::resolver resolver;
};

}  // namespace tactus::detail
