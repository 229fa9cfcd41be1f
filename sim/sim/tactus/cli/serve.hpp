#pragma once

#include <tactus/cli/scene_run.hpp>
#include <tactus/sockets/server.hpp>

// What `serve` and `play --listen` share.
namespace tactus::detail {

/// All but --listen, which the two describe differently.
Options ServingOptions();
ServerOptions ReadServerOptions(Invocation& invocation);
/// Sets what depends on the simulation: the numbers of players, and the pacing. Throws InputError.
void SettleRoom(RoomOptions& room, const SceneRun& run, const Pacing& pacing);
/// Prints the link. It has the token, so it goes to standard output and not into the log, unless --json has that.
void Announce(Invocation& invocation, const Server& server);
/// The clients that came, and how late the frames were.
void ReportServer(Invocation& invocation, Server& server);

}  // namespace tactus::detail
