#include <fmt/format.h>

#include <tactus/net/scheduled_frames.hpp>
#include <tactus/session/hosted_session.hpp>

namespace tactus::detail {

void HostedSession::Note(std::string line) {
    notice.Set(std::move(line));
    changed = true;
}

void HostedSession::Take(const Event& event, Time now) {
    if (TakeClocksKey(event, showsClocks)) {
        changed = true;
    } else if (!room.Waiting() || HeldInput::Concerns(event)) {
        room.Feed(event.From(player), now);
        changed = changed || event.kind == Event::Kind::Resize;
    }
}

void HostedSession::DrawOverlay(Canvas& canvas) {
    if (manager.Now() < 3s) DrawSeat(canvas, fmt::format("player {}", player), room.Waiting());
    notice.Draw(canvas, manager.Now());
    if (!showsClocks) return;
    const RoomCounts counts = room.Counts();
    DrawClocks(canvas, manager, {fmt::format("hosting: {} connected, {} playing", counts.connected, counts.players)});
}

}  // namespace tactus::detail
