#include <fmt/format.h>

#include <tactus/net/seats.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

std::optional<Session::Time> LiveSession::Advance(Time now) {
    frames.SetPaused(suspended || hasLeft, now);
    if (const std::optional<FrameResult> frame = frames.RunIfDue(now)) {
        const Time before = std::exchange(worked, processorTime());
        meter.Add(*frame, worked - before);
        changed = true;
    }
    return frames.Wait(now);
}

void LiveSession::Take(const Event& event, Time now) {
    if (!TakeClocksKey(event, showsClocks)) frames.Feed(event, now);
}

void LiveSession::DrawOverlay(Canvas& canvas) {
    if (showsClocks) DrawClocks(canvas, Manager(), meter.Describe());
}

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
