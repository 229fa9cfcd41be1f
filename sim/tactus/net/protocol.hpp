#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <tactus/input/event.hpp>

// What a server and a client say to each other. docs/servers.md gives the bytes.
namespace tactus::detail {

inline constexpr std::uint32_t protocolVersion = 1;
/// Each side says something at least this often.
inline constexpr std::chrono::seconds pingEvery{1};

/// How often a Room's and a Guest's Patrol is called.
inline constexpr std::chrono::milliseconds patrolEvery{100};

struct Hello {
    std::string token{};
    std::string game{};
    std::string gameVersion{};
    std::string name{};
    bool watches = false;
};
BOOST_DESCRIBE_STRUCT(Hello, (), (token, game, gameVersion, name, watches))

struct Welcome {
    /// 0 for one who watches.
    std::uint8_t player = 0;
    /// Where the server's timeline is.
    std::chrono::nanoseconds now{};
};
BOOST_DESCRIBE_STRUCT(Welcome, (), (player, now))

/// The game starts once `present` is `needed`.
struct Lobby {
    std::uint8_t present = 0;
    std::uint8_t needed = 0;
};
BOOST_DESCRIBE_STRUCT(Lobby, (), (present, needed))

struct Ping {};

/// The next bytes of the recording.
struct StreamPart {
    std::string bytes;
};

/// Why the server refuses or drops a client.
struct Farewell {
    std::string reason;
};

/// The place of each is its kind on the wire.
using NetMessage = std::variant<Hello, Event, Ping, Welcome, Lobby, StreamPart, Farewell>;

/// What each side sends first.
std::string MakeGreeting(std::uint32_t version = protocolVersion);
std::string Encode(const NetMessage& message);

/// Cuts what the other side sends into messages. It throws Error as soon as the bytes cannot be one.
class MessageReader {
public:
    explicit MessageReader(std::size_t mostBytes) : mostBytes(mostBytes) {}

    void Push(std::string_view bytes);
    std::optional<NetMessage> Next();
    /// Of the last message given out.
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
    /// What a message counts for beside its bytes.
    static constexpr std::size_t overhead = 64;

    explicit Allowance(std::size_t bytesPerSecond) : bytesPerSecond(bytesPerSecond) {}

    /// False, and nothing is spent, if there is not enough.
    bool Spend(std::size_t bytes, std::chrono::nanoseconds now);

private:
    std::size_t bytesPerSecond;
    std::chrono::nanoseconds fullAt = std::chrono::nanoseconds::min();
};

}  // namespace tactus::detail
