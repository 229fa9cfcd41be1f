#pragma once

#include <tactus/cli/command.hpp>
#include <tactus/sockets/server.hpp>

namespace tactus::detail {

// The token of `serve` and `join`. No flag takes the token itself, because other users can read a command line.

Option TokenOption();

/// From --token-file; empty without it. A client never reads TACTUS_TOKEN, which is for the user's own server.
std::string ReadTokenFile(Invocation& invocation);
/// From --token-file, or else TACTUS_TOKEN; empty if there is neither.
std::string ReadToken(Invocation& invocation);

// What `serve` and `play --listen` share.

/// All but --listen, which the two describe differently.
Options ServingOptions();
ServerOptions ReadServerOptions(Invocation& invocation, const Pacing& pacing);
/// The clients that came, and how late the frames were.
void ReportServer(Invocation& invocation, Server& server);

}  // namespace tactus::detail
