#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include <tactus/net/protocol.hpp>
#include <tactus/net/room.hpp>
#include <tactus/pacing/driver.hpp>
#include <tactus/pacing/time_source.hpp>
#include <tactus/sockets/connection.hpp>
#include <tactus/sockets/entrance.hpp>

namespace tactus::detail {

/// Connects a Room to the clients of a port. Do not run the executor once it is destroyed.
class Listener {
public:
    /// Throws InputError if it cannot listen there.
    Listener(const boost::asio::any_io_executor& executor, const boost::asio::ip::tcp::endpoint& endpoint,
             ChannelMaker makeChannel);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// With the port that the system chose, if 0 was asked for.
    [[nodiscard]] Address Where() const;
    void Serve(Room& served);
    /// Finishes the room, and calls back once every client has received its stream or timed out.
    void Finish(const std::string& fault, std::function<void()> whenDone);

private:
    void Accept();
    void Admit(const std::shared_ptr<Connection>& connection);
    void CheckTimeouts();

    boost::asio::ip::tcp::acceptor acceptor;
    boost::asio::steady_timer timer;
    ChannelMaker makeChannel;
    Room* room = nullptr;
    /// Oldest first. Includes those that are not yet the room's, and those that it has dropped and that are still
    /// closing.
    std::map<std::uint64_t, std::shared_ptr<Connection>> connections;
    std::uint64_t accepted = 0;
    bool accepting = false;
    std::size_t acceptedSinceCheck = 0;
    std::function<void()> done;
    std::chrono::nanoseconds deadline{};
};

struct FrameLateness {
    void Add(std::chrono::nanoseconds late, std::chrono::nanoseconds lost);
    [[nodiscard]] std::chrono::nanoseconds Mean() const;
    [[nodiscard]] std::string ToText() const;

    std::int64_t frames = 0;
    std::chrono::nanoseconds total{}, worst{}, dropped{};
};

struct ServerOptions {
    EntranceOptions entrance;
    /// The server sets its hooks.
    RoomOptions room;
};

/// Runs a simulation for guests that come over the network. Do not run the executor once it is destroyed.
class Server {
public:
    struct Hooks {
        /// A line that is safe for a terminal.
        std::function<void(const std::string&)> log;
        /// May be empty.
        std::function<void(const FrameResult&)> onFrame;
        /// The game is over, and the guests have not been told yet. If this throws, they are told that it failed.
        std::function<void()> gameOver;
        /// Called once every guest has received its stream or timed out.
        std::function<void()> done;
    };

    /// Listens at once. The first scene must be loaded. Throws InputError.
    Server(const boost::asio::any_io_executor& executor, SceneManager& manager, ServerOptions given);

    /// With the port that the system chose, if 0 was asked for.
    [[nodiscard]] Address Where() const { return listener.Where(); }
    /// It has the token, so keep it out of the log.
    [[nodiscard]] ServerLink GetLink() const { return entrance.LinkFor(Where().port); }
    void Start(Hooks given);
    void Stop();

    /// Call the accessors below only after Start. The error is what stopped the game, if anything did.
    [[nodiscard]] const std::exception_ptr& GetError() const { return error; }
    [[nodiscard]] Room& GetRoom() { return *room; }
    [[nodiscard]] const FrameLateness& Lateness() const { return overall; }

private:
    std::optional<Driver::Time> Advance(Driver::Time now);
    void Measure(const FrameResult& frame);

    SceneManager& manager;
    RoomOptions options;
    Hooks hooks;
    Driver driver;
    Entrance entrance;
    Listener listener;
    std::optional<Room> room;
    std::exception_ptr error;
    std::optional<std::chrono::nanoseconds> began;
    std::chrono::nanoseconds start = manager.Now();
    std::chrono::nanoseconds lastLogged{};
    FrameLateness overall, recent;
    bool stopped = false;
};

}  // namespace tactus::detail
