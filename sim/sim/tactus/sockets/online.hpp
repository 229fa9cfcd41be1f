#pragma once

// Serving and joining over the network from a program's own code, as `serve` and `join` do.

#include <tactus/net/guest.hpp>
#include <tactus/net/room.hpp>
#include <tactus/session/front_end.hpp>

namespace tactus {

struct ServeOptions {
    /// With port 0 the system chooses one. Beyond loopback the server makes a token and a certificate, unless it has
    /// them.
    std::string address = "127.0.0.1:7460";
    RoomOptions room{};
    /// The paths of PEM files. With a certificate, connections are encrypted on loopback too. Its file may hold the
    /// key.
    std::string certificate{}, key{};
    /// As --web and --url of `serve`.
    std::string web{}, url{};
    /// Called with the link once guests can connect. The link has the token.
    std::function<void(const std::string& link)> onListening{};
};

/// Runs a simulation whose first scene is loaded, for guests, until it quits or reaches `room.pacing.until`. Throws
/// InputError if it cannot listen, and otherwise what the simulation throws.
void ServeGame(SceneManager& manager, ServeOptions options = {});

struct JoinOptions {
    GuestOptions guest{};
    /// Where the player's events come from, and the picture goes; null for nowhere.
    FrontEnd* frontEnd = nullptr;
    /// An input script, whose times count from joining.
    std::string script{};
    /// The path of a PEM file of the authorities to trust in place of the system's. With it, TLS is always used.
    std::string authorities{};
};

/// Plays a server's game until it ends or the front end leaves. The verdict says whether this side stayed the same as
/// the server. `link` is what the server printed, or its address. Throws InputError if the server cannot be reached, or
/// refuses.
Verdict JoinGame(const Game& game, const std::string& link, JoinOptions options = {});

}  // namespace tactus
