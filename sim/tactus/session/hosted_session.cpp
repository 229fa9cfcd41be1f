#include <fmt/format.h>

#include <tactus/session/hosted_session.hpp>

namespace tactus::detail {

void HostedSession::Note(std::string line) {
    notice.Set(std::move(line));
    changed = true;
}

std::optional<Session::Time> HostedSession::Advance(Time now) {
    if (resize && !room.Waiting()) Take(*std::exchange(resize, std::nullopt), now);
    return std::nullopt;
}

void HostedSession::Take(const Event& event, Time now) {
    if (TakeClocksKey(event, showsClocks)) {
        changed = true;
    } else if (!room.Waiting()) {
        room.Feed(event.From(player), now);
    } else if (event.kind == Event::Kind::Resize) {
        resize = event;
        changed = true;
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
