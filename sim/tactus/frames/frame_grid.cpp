#include <algorithm>

#include <tactus/engine/simulation.hpp>
#include <tactus/frames/frame_grid.hpp>

namespace tactus::detail {

FrameGrid::FrameGrid(SceneManager& manager, const Pacing& pacing)
    : manager(manager), fps(pacing.fps), until(pacing.until.count()), frameLimits(pacing.limits) {
    Validate(pacing);
}

void FrameGrid::MoveCursor(Instant now) const {
    if (now == cursor.Due()) {
        cursor.Step();
    } else {
        const UInt128 full = UInt128{std::nano::den} * fps.Denominator();
        cursor.Restart(now, UInt128{static_cast<std::uint64_t>(now)} * fps.Numerator() % full, fps.Numerator(), full);
    }
    cursorAt = now;
}

std::optional<std::chrono::nanoseconds> FrameGrid::NextEnd() const {
    const Instant now = manager.Now().count();
    if (now >= until || manager.HasQuit()) return std::nullopt;
    if (frameLimits.lastTick != 0) {
        const ClockRecord* const clock = SimulationOf(manager).GetTimeline().Find(frameLimits.clock);
        if (clock == nullptr || clock->ticks >= frameLimits.lastTick) return std::nullopt;
    }
    return std::chrono::nanoseconds{std::min(After(now), until)};
}

std::chrono::nanoseconds FrameGrid::EndFor(std::chrono::nanoseconds due) const {
    const std::chrono::nanoseconds now = manager.Now();
    std::chrono::nanoseconds end{After(now.count())};
    if (due > end) end = std::max(end, EndOfFrames(fps, FramesBy(fps, std::min(due, now + limits::frameLength))));
    return std::min(end, std::chrono::nanoseconds{until});
}

FrameResult FrameGrid::RunNext(std::chrono::nanoseconds due) {
    return manager.RunFrame(EndFor(due) - manager.Now(), frameLimits);
}

}  // namespace tactus::detail
