#pragma once

#include <tactus/cli/invocation.hpp>

// The token of `serve` and `join`. No flag takes the token itself, because other users can read a command line.
namespace tactus::detail {

Option TokenOption();

/// From --token-file; empty without it. A client never reads TACTUS_TOKEN, which is for the user's own server.
std::string ReadTokenFile(Invocation& invocation);
/// From --token-file, or else TACTUS_TOKEN; empty if there is neither.
std::string ReadToken(Invocation& invocation);

}  // namespace tactus::detail
