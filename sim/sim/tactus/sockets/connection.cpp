#include <boost/asio/connect.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/session/session.hpp>
#include <tactus/sockets/connection.hpp>
#include <tactus/sockets/websocket.hpp>

namespace tactus::detail {
namespace {

class PlainChannel final : public Channel {
public:
    explicit PlainChannel(boost::asio::ip::tcp::socket& socket) : socket(socket) {}

    void Open(Opened done) override { done(std::nullopt); }
    void ReadSome(boost::asio::mutable_buffer bytes, Done done) override {
        socket.async_read_some(bytes, std::move(done));
    }
    void WriteAll(boost::asio::const_buffer bytes, Done done) override {
        boost::asio::async_write(socket, bytes, std::move(done));
    }

private:
    boost::asio::ip::tcp::socket& socket;
};

}  // namespace

std::unique_ptr<Channel> MakePlainChannel(boost::asio::ip::tcp::socket& socket) {
    return std::make_unique<PlainChannel>(socket);
}

void Connection::Start(Hooks given) {
    hooks = std::move(given);
    boost::system::error_code ignored;
    socket.set_option(boost::asio::ip::tcp::no_delay{true}, ignored);
    // Left to itself, the system would keep megabytes for a peer that does not read.
    socket.set_option(boost::asio::socket_base::send_buffer_size{2 * limits::serverMessageBytes}, ignored);
    channel = makeChannel(socket);
    channel->Open([this, self = shared_from_this()](const std::optional<std::string>& fault) {
        if (closing || ended) return End("it was closed");
        started = !fault;
        hooks.opened(fault);
        if (fault) return End(*fault);
        Read();
        Send({});
    });
}

void Connection::Read() {
    if (!started || ended || std::exchange(isReading, true)) return;
    channel->ReadSome(boost::asio::buffer(incoming),
                      [this, self = shared_from_this()](boost::system::error_code error, std::size_t size) {
                          isReading = false;
                          if (error) return End(error == boost::asio::error::eof ? "it was closed" : error.message());
                          if (closing || ended) return Read();
                          size == 0 ? Read() : hooks.received({incoming.data(), size});
                      });
}

void Connection::Send(std::string_view bytes) {
    if (ended) return;
    waiting += bytes;
    if (!started || std::exchange(isWriting, true)) return;
    boost::asio::post(socket.get_executor(), [self = shared_from_this()] { self->Write(); });
}

void Connection::Write() {
    if (ended) return;
    writing = std::exchange(waiting, {});
    if (writing.empty()) {
        if (closing) return channel->Close([self = shared_from_this()] { self->End("it was closed"); });
        isWriting = false;
        if (hooks.drained) hooks.drained();
        return;
    }
    // A failed write ends nothing: what the peer sent before it went is still to be read, and the read will fail too.
    channel->WriteAll(boost::asio::buffer(writing),
                      [this, self = shared_from_this()](boost::system::error_code error, std::size_t) {
                          if (!error) Write();
                      });
}

// It reads on until the peer closes too, because to close with bytes unread resets the connection and loses what was
// sent.
void Connection::Close() {
    if (ended || std::exchange(closing, true)) return;
    linger.expires_after(started ? limits::linger : std::chrono::seconds{});
    linger.async_wait([self = shared_from_this()](boost::system::error_code) { self->End("it was closed"); });
    Read();
    Send({});
}

void Connection::End(const std::string& why) {
    if (ended) return;
    Abandon();
    if (hooks.ended) hooks.ended(why);
}

void Connection::Abandon() {
    ended = true;
    boost::system::error_code ignored;
    socket.close(ignored);
    linger.cancel();
}

Connector::Connector(const boost::asio::any_io_executor& executor, const ServerLink& link,
                     const std::optional<PemFile>& authorities)
    : address(link.address),
      connection(std::make_shared<Connection>(
          executor, ClientWebSocket(link.isEncrypted ? ClientTls(link, authorities) : MakePlainChannel, link))),
      resolver(executor) {}

void Connector::Call(JoinedSession& session, const std::function<void()>& wake) {
    using boost::asio::ip::tcp;
    Connection::Hooks hooks;
    hooks.received = [&session, wake](std::string_view bytes) {
        session.Receive(bytes);
        wake();
    };
    hooks.ended = [&session, wake](const std::string& why) {
        session.Disconnect(why);
        wake();
    };
    hooks.opened = [this](const std::optional<std::string>& fault) {
        if (fault) throw InputError(fmt::format("cannot reach {}: {}", Excerpt(address.ToText()), *fault));
    };
    const auto expectReached = [fail = hooks.opened](boost::system::error_code error) {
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
