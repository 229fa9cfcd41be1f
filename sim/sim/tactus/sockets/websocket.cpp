// The only file that includes Beast, which is slow to compile. It sees the channel below through an interface, so that
// it is compiled once for TLS and for plain TCP.

#include <array>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/pacing/time_source.hpp>
#include <tactus/sockets/websocket.hpp>

namespace tactus::detail {
namespace {

namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using boost::asio::ip::tcp;
using boost::system::error_code;

// NOLINTBEGIN(readability-identifier-naming): Asio and Beast look for these names.

/// A channel as the stream that Beast wants.
class ChannelStream {
public:
    using executor_type = boost::asio::any_io_executor;

    ChannelStream(tcp::socket& socket, std::unique_ptr<Channel> channel)
        : socket(socket), channel(std::move(channel)) {}

    executor_type get_executor() { return socket.get_executor(); }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler handler) {
        Read(boost::beast::buffers_front(buffers), Shared(std::move(handler)));
    }

    /// A frame's head and its payload go out together.
    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler handler) {
        outgoing.resize(boost::asio::buffer_size(buffers));
        boost::asio::buffer_copy(boost::asio::buffer(outgoing), buffers);
        channel->WriteAll(boost::asio::buffer(outgoing), Shared(std::move(handler)));
    }

    /// The socket is closed by its owner.
    template <class Handler>
    friend void async_teardown(boost::beast::role_type /*role*/, ChannelStream& stream, Handler handler) {
        boost::asio::post(stream.get_executor(),
                          std::function<void()>{std::bind_front(Shared(std::move(handler)), error_code{})});
    }

    friend void beast_close_socket(ChannelStream& stream) {
        error_code ignored;
        stream.socket.close(ignored);
    }

    void Read(boost::asio::mutable_buffer bytes, Channel::Done done) {
        channel->ReadSome(bytes, [this, done = std::move(done)](error_code error, std::size_t size) {
            const bool isTooFast = allowance && !allowance->Spend(size, SteadyNow());
            done(isTooFast ? boost::asio::error::no_buffer_space : error, isTooFast ? 0 : size);
        });
    }

    tcp::socket& socket;
    std::unique_ptr<Channel> channel;
    /// Covers what a Room never sees, such as pings and empty frames.
    std::optional<Allowance> allowance;

private:
    /// Beast's handlers cannot be copied.
    template <class Handler>
    static auto Shared(Handler handler) {
        return [kept = std::make_shared<Handler>(std::move(handler))](auto... results) { (*kept)(results...); };
    }

    std::string outgoing;
};

// NOLINTEND(readability-identifier-naming)

class WebSocket : public Channel {
public:
    WebSocket(tcp::socket& socket, std::unique_ptr<Channel> inner) : stream(socket, std::move(inner)) {
        stream.binary(true);
        stream.auto_fragment(false);
    }

    void ReadSome(boost::asio::mutable_buffer bytes, Done done) final {
        stream.async_read_some(bytes, Done{[done = std::move(done)](error_code error, std::size_t size) {
                                   done(error == websocket::error::closed ? boost::asio::error::eof : error, size);
                               }});
    }

    void WriteAll(boost::asio::const_buffer bytes, Done done) final { stream.async_write(bytes, std::move(done)); }

    void Close(const std::function<void()>& done) final {
        stream.async_close(websocket::close_code::normal, Step{[done](error_code /*error*/) { done(); }});
    }

protected:
    using Step = std::function<void(error_code error)>;

    ChannelStream& Inner() { return stream.next_layer(); }

    /// False leaves out compression.
    websocket::stream<ChannelStream, false> stream;
};

class ServerSide final : public WebSocket {
public:
    ServerSide(tcp::socket& socket, std::unique_ptr<Channel> inner, std::shared_ptr<const Site> site)
        : WebSocket(socket, std::move(inner)), site(std::move(site)), deadline(socket.get_executor()) {
        stream.read_message_max(limits::webSocketMessageBytes);
        Inner().allowance.emplace(limits::webSocketMessageBytes);
        parser.header_limit(limits::requestBytes);
    }

    void Open(Opened given) override {
        const Opened done = [this, given = std::move(given)](const std::optional<std::string>& fault) {
            deadline.expires_at(std::chrono::steady_clock::time_point::max());
            given(isLate && fault ? refusal : fault);
        };
        AllowFor(limits::handshake, done);
        Inner().channel->Open(
            [this, done](const std::optional<std::string>& fault) { fault ? done(fault) : ReadRequest(done); });
    }

private:
    void AllowFor(std::chrono::nanoseconds time, const Opened& keepsAlive) {
        deadline.expires_after(time);
        deadline.async_wait([this, keepsAlive](error_code /*error*/) {
            if (deadline.expiry() > std::chrono::steady_clock::now()) return;
            isLate = true;
            beast_close_socket(Inner());
        });
    }

    void ReadRequest(const Opened& done) {
        Inner().Read(boost::asio::buffer(chunk), [this, done](error_code error, std::size_t size) {
            // Browsers open connections that they never use.
            if (error) return done("");
            refusal = fmt::format("its request took more than {}s", limits::handshake.count());
            received.append(chunk.data(), size);
            // A client of an earlier release speaks first, and reads this as the server's version.
            if (received.starts_with("tactus")) return Send(MakeGreeting(), {}, "it is of an earlier release", done);
            if (received.front() < 'A' || received.front() > 'Z') {
                return Refuse(
                    HttpAnswer::Refusal(400, "it does not speak plain HTTP; this server's link begins with http://"),
                    done);
            }
            const std::size_t end = received.find("\r\n\r\n");
            if (std::min(end, received.size()) > limits::requestBytes)
                return Refuse(
                    HttpAnswer::Refusal(431, fmt::format("its request has more than {} bytes", limits::requestBytes)),
                    done);
            end == std::string::npos ? ReadRequest(done) : Answer(done);
        });
    }

    void Answer(const Opened& done) {
        error_code error;
        const std::size_t taken = parser.put(boost::asio::buffer(received), error);
        const auto& request = parser.get();
        if (error || !parser.is_done() || taken < received.size() || request.count(http::field::host) != 1 ||
            request.count(http::field::origin) > 1)
            return Refuse(HttpAnswer::Refusal(400, "its request is not one that this server takes"), done);
        HttpRequest asked{
            request.method_string(), request.target(), request[http::field::host], {}, websocket::is_upgrade(request)};
        if (request.count(http::field::origin) == 1) asked.origin = request[http::field::origin];
        asked.takesGzip = http::token_list{request[http::field::accept_encoding]}.exists("gzip");
        asked.knownTag = request[http::field::if_none_match];
        const HttpAnswer answer = site->Answer(asked);
        if (answer.status == 101) {
            return stream.async_accept(request, Step{[done](error_code fault) {
                                           done(fault ? std::optional{fault.message()} : std::nullopt);
                                       }});
        }
        if (answer.status >= 400 && answer.status != 404) return Refuse(answer, done);
        Send(answer.Head(), asked.method == "HEAD" || answer.status == 304 ? nullptr : answer.body, "", done);
    }

    void Refuse(const HttpAnswer& answer, const Opened& done) { Send(answer.Head(), answer.body, *answer.body, done); }

    void Send(std::string head, const std::shared_ptr<const std::string>& body, std::string why, const Opened& done) {
        refusal = std::move(why);
        received = std::move(head);
        AllowFor(limits::download, done);
        Inner().channel->WriteAll(
            boost::asio::buffer(received), [this, body, done](error_code error, std::size_t /*size*/) {
                if (error || !body) return Linger(done);
                Inner().channel->WriteAll(boost::asio::buffer(*body),
                                          [this, body, done](error_code, std::size_t) { Linger(done); });
            });
    }

    /// To close with bytes unread would reset the connection, and lose the answer.
    void Linger(const Opened& done) {
        error_code ignored;
        Inner().socket.shutdown(tcp::socket::shutdown_send, ignored);
        AllowFor(limits::linger, done);
        Discard(done);
    }

    void Discard(const Opened& done) {
        Inner().Read(boost::asio::buffer(chunk),
                     [this, done](error_code error, std::size_t /*size*/) { error ? done(refusal) : Discard(done); });
    }

    std::shared_ptr<const Site> site;
    boost::asio::steady_timer deadline;
    std::array<char, 2048> chunk{};
    /// The request, and then the head of the answer.
    std::string received;
    http::request_parser<http::empty_body> parser;
    /// What to report if the connection ends now.
    std::string refusal;
    bool isLate = false;
};

class ClientSide final : public WebSocket {
public:
    ClientSide(tcp::socket& socket, std::unique_ptr<Channel> inner, const ServerLink& link)
        : WebSocket(socket, std::move(inner)), host(link.Authority()), path(link.path), isEncrypted(link.isEncrypted) {
        // A message is read piece by piece, and the Guest has limits of its own.
        stream.read_message_max(0);
    }

    void Open(Opened done) override {
        Inner().channel->Open([this, done = std::move(done)](const std::optional<std::string>& fault) {
            if (fault) return done(fault);
            stream.async_handshake(response, host, path, Step{[this, done](error_code error) {
                                       done(error ? std::optional{Describe(error)} : std::nullopt);
                                   }});
        });
    }

private:
    [[nodiscard]] std::string Describe(error_code error) const {
        if (error != websocket::error::upgrade_declined) {
            return fmt::format("it does not answer as a server of this release does ({}){}", error.message(),
                               isEncrypted ? "" : "; if it encrypts, give the link that it printed, or --tls");
        }
        const bool isOurs = response[http::field::content_type].starts_with("text/plain");
        return fmt::format("it answered with status {}{}", response.result_int(),
                           isOurs ? ": " + Printable(response.body().substr(0, 200)) : "");
    }

    std::string host, path;
    bool isEncrypted;
    websocket::response_type response;
};

}  // namespace

ChannelMaker ServerWebSocket(ChannelMaker inner, std::shared_ptr<const Site> site) {
    return [inner = std::move(inner), site = std::move(site)](tcp::socket& socket) {
        return std::make_unique<ServerSide>(socket, inner(socket), site);
    };
}

ChannelMaker ClientWebSocket(ChannelMaker inner, const ServerLink& link) {
    return [inner = std::move(inner), link](tcp::socket& socket) {
        return std::make_unique<ClientSide>(socket, inner(socket), link);
    };
}

}  // namespace tactus::detail
