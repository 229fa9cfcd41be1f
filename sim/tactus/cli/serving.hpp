#pragma once

#include <tactus/cli/invocation.hpp>
#include <tactus/sockets/server.hpp>

// What `serve` and `play --listen` share.
namespace tactus::detail {

/// All but --listen, which the two describe differently.
Options ServingOptions();
ServerOptions ReadServerOptions(Invocation& invocation, const Pacing& pacing);
/// The clients that came, and how late the frames were.
void ReportServer(Invocation& invocation, Server& server);

}  // namespace tactus::detail
