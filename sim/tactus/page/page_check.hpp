#pragma once

#include <tactus/page/reply.hpp>
#include <tactus/replay/player.hpp>

namespace tactus::detail {

/// Checks a recording for a slice of time. Gives how far it has come and, at the end, the verdict in words.
PageReply ContinueCheck(Player& player, const PageClock& clock);

}  // namespace tactus::detail
