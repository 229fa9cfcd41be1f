#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <boost/describe/class.hpp>

#include <tactus/core/limits.hpp>
#include <tactus/input/event.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

/// A Room's connection to one guest, or a Guest's to its room: any reliable, ordered stream of bytes. Its methods must
/// not call the room or the guest.
class Link {
public:
    virtual ~Link() = default;

    virtual void Send(std::string_view bytes) = 0;
    /// Bytes that were given to Send and have not yet left. A room sends no more while there are many, and drops a
    /// guest that falls far behind.
    [[nodiscard]] virtual std::size_t Queued() const = 0;
    /// What is queued should still go, for a short while.
    virtual void Close() = 0;
};

/// The players of a game that has not started. It starts once `present` is `needed`.
struct Lobby {
    std::uint8_t present = 0;
    std::uint8_t needed = 0;

    bool operator==(const Lobby&) const = default;
};
BOOST_DESCRIBE_STRUCT(Lobby, (), (present, needed))

namespace detail {

inline constexpr std::uint16_t defaultPort = 7460;

struct Address {
    std::string host = "127.0.0.1";
    std::uint16_t port = defaultPort;

    /// True if the host, as it is written, can only be this machine.
    [[nodiscard]] bool IsLoopback() const;
    /// In the form that ParseAddress reads.
    [[nodiscard]] std::string ToText() const;
};

/// "HOST:PORT", "[::1]:PORT", or either part alone. Throws InputError.
Address ParseAddress(std::string_view text);

/// All that a player needs to join a server: "https://host:7460/#token=...&key=...".
struct ServerLink {
    Address address{};
    bool isEncrypted = false;
    /// Where a proxy has the server. It begins and ends with a slash.
    std::string path = "/";
    std::string token{};
    /// The fingerprint of the server's certificate; empty if an authority must vouch for that.
    std::string key{};

    /// The host, and the port unless that is the usual one: as a Host header has it.
    [[nodiscard]] std::string Authority() const;
    [[nodiscard]] std::string Origin() const { return (isEncrypted ? "https://" : "http://") + Authority(); }
    [[nodiscard]] std::string ToText() const;
};

/// A link, or else an address, which is taken to be encrypted unless it is on loopback. Throws InputError, which shows
/// nothing of the token.
ServerLink ParseLink(std::string_view text);

/// The one line of `text`. Throws InputError, which names `source` and shows nothing of the text.
std::string ParseToken(std::string_view text, const std::string& source);

/// Compares in constant time, so that timing does not reveal where the tokens differ.
bool IsSameToken(std::string_view given, std::string_view wanted);

// What a server and a client say to each other. docs/servers.md gives the bytes.

inline constexpr std::uint32_t protocolVersion = 3;

/// The longest that a Room or a Guest goes without asking for a call.
inline constexpr std::chrono::milliseconds timeoutCheckEvery{100};

namespace limits {
inline constexpr std::size_t watchers = 512;
/// The most connections to a room: players, watchers and clients yet to send a hello. It leaves room for some of the
/// last, and is less than the 1024 files that a process can usually open.
inline constexpr std::size_t roomClients = 896;
/// How far ahead of the server an event may be stamped.
inline constexpr std::chrono::seconds stampAhead{1};
inline constexpr std::chrono::seconds predictionWindow{5};
inline constexpr std::size_t predictedFrames = 1024;
inline constexpr std::size_t secretBytes = 32;
/// The most in one WebSocket message from a client, and also in a second of its frames of every kind.
inline constexpr std::size_t webSocketMessageBytes = 4 * clientBytesPerSecond;
/// How long a browser may take over one file of the page.
inline constexpr std::chrono::seconds download{60};
}  // namespace limits

struct Hello {
    std::string token{};
    std::string game{};
    std::string gameVersion{};
    std::string name{};
    std::string secret{};
    bool watches = false;
};
BOOST_DESCRIBE_STRUCT(Hello, (), (token, game, gameVersion, name, secret, watches))

struct Welcome {
    /// 0 for a watcher.
    std::uint8_t player = 0;
    std::string secret{};
    /// Where the server's timeline is.
    std::chrono::nanoseconds now{};
    Rate fps{};
    double speed = 1;
};
BOOST_DESCRIBE_STRUCT(Welcome, (), (player, secret, now, fps, speed))

struct Ping {
    /// By the client's own clock.
    std::chrono::nanoseconds sent{};
};
BOOST_DESCRIBE_STRUCT(Ping, (), (sent))

struct Pong {
    std::chrono::nanoseconds sent{};
    /// The instant of the timeline at which the ping reached the server.
    std::chrono::nanoseconds arrived{};
};
BOOST_DESCRIBE_STRUCT(Pong, (), (sent, arrived))

/// The instant that the server has given to the oldest of the client's events that had none. It is 0 before the game
/// starts.
struct Acknowledgement {
    std::chrono::nanoseconds at{};
};
BOOST_DESCRIBE_STRUCT(Acknowledgement, (), (at))

/// From a client whose simulation has got another hash than the server's.
struct Mismatch {
    std::chrono::nanoseconds at{};
};
BOOST_DESCRIBE_STRUCT(Mismatch, (), (at))

/// What both sides say of a Mismatch.
std::string Explain(const Mismatch& mismatch);

/// The next bytes of the recording.
struct StreamPart {
    std::string bytes;
};

/// Why the server refuses or drops a client. From a client, it gives up the seat.
struct Goodbye {
    std::string reason{};
    /// The connection was at fault and the client was not, so it may come back by itself.
    bool isSeatKept = false;
};
BOOST_DESCRIBE_STRUCT(Goodbye, (), (reason, isSeatKept))

/// A message's index in this variant is its kind on the wire.
using NetMessage =
    std::variant<Hello, Event, Ping, Welcome, Lobby, StreamPart, Goodbye, Pong, Acknowledgement, Mismatch>;

/// What each side sends first.
std::string MakeGreeting(std::uint32_t version = protocolVersion);
std::string Encode(const NetMessage& message);

/// Cuts what the other side sends into messages. It throws Error as soon as the bytes cannot be one.
class MessageReader {
public:
    explicit MessageReader(std::size_t mostBytes) : mostBytes(mostBytes) {}

    void Push(std::string_view bytes);
    std::optional<NetMessage> Next();
    /// The size of the last message returned.
    [[nodiscard]] std::size_t LastBytes() const { return lastBytes; }

private:
    bool ReadGreeting();
    [[nodiscard]] std::string_view Rest() const { return std::string_view{buffer}.substr(taken); }

    std::size_t mostBytes;
    std::string buffer;
    std::size_t taken = 0;
    std::size_t lastBytes = 0;
    bool greeted = false;
};

/// A token bucket for messages: so many bytes a second, of which two seconds' worth can be saved up.
class Allowance {
public:
    /// The bytes charged for each message on top of its size.
    static constexpr std::size_t overhead = 64;

    explicit Allowance(std::size_t bytesPerSecond) : bytesPerSecond(bytesPerSecond) {}

    /// False, and nothing is spent, if there is not enough.
    bool Spend(std::size_t bytes, std::chrono::nanoseconds now);
    /// When the bucket will hold a second's worth again.
    [[nodiscard]] std::chrono::nanoseconds HalfFullAt() const {
        return std::max(fullAt, std::chrono::nanoseconds::min() + std::chrono::seconds{1}) - std::chrono::seconds{1};
    }

private:
    std::size_t bytesPerSecond;
    std::chrono::nanoseconds fullAt = std::chrono::nanoseconds::min();
};

}  // namespace detail
}  // namespace tactus
