#include <tactus/session/live_session.hpp>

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

}  // namespace tactus::detail
