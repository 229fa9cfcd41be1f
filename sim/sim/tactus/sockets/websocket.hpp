#pragma once

#include <tactus/sockets/channel.hpp>
#include <tactus/sockets/site.hpp>

// Channels that carry their bytes in a WebSocket, over another channel.
namespace tactus::detail {

/// It opens only for a request that the site lets in, and gives any other the site's answer. It holds a client to the
/// limits on the size and time of a request, on the size of a message, and on bytes in a second.
ChannelMaker ServerWebSocket(ChannelMaker inner, std::shared_ptr<const Site> site);
ChannelMaker ClientWebSocket(ChannelMaker inner, const ServerLink& link);

}  // namespace tactus::detail
