#include <cmath>

#include <tactus/core/limits.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/frame_loop.hpp>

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

namespace {

/// Short enough to add to any instant.
Pace::Time Saturated(double nanoseconds) {
    constexpr auto most = static_cast<double>(limits::timelineEnd.count()) / 2;
    return Pace::Time{static_cast<std::int64_t>(std::clamp(nanoseconds, -most, most))};
}

double Real(Pace::Time duration) { return static_cast<double>(duration.count()); }

}  // namespace

void Pace::Anchor(Time reading, Time instant, double newSpeed) {
    anchorReading = lastReading = reading;
    anchorInstant = instant;
    speed = newSpeed;
}

Pace::Time Pace::InstantAt(Time reading) {
    if (reading < lastReading) anchorReading -= lastReading - reading;
    lastReading = reading;
    return anchorInstant + Saturated(Real(reading - anchorReading) * speed);
}

Pace::Time Pace::Wait(Time reading, Time instant) {
    if (InstantAt(reading) >= instant) return {};
    const Time sinceAnchor = Saturated(std::ceil(Real(instant - anchorInstant) / speed));
    return std::max(sinceAnchor - (reading - anchorReading), Time{1});
}

bool Pace::IsTooLate(Time behind) const { return Real(behind) > Real(limits::frameLength) * std::max(1.0, speed); }

PacedLoop::Time PacedLoop::Due(Time now) {
    pace.Shift(frames.TakeJump());
    return IsPaced() ? pace.InstantAt(now) : frames.Source().Manager().Now();
}

void PacedLoop::Anchor(Time now, Time instant) {
    frames.TakeJump();
    if (IsPaced()) pace.Anchor(now, instant, speed);
}

void PacedLoop::SetSpeed(double wanted, Time now) {
    ValidateSpeed(wanted);
    // The part of the next frame that has been waited for is kept.
    const Time reached = std::min(Due(now), frames.Source().NextEnd().value_or(frames.Source().Manager().Now()));
    speed = wanted;
    Anchor(now, reached);
}

void PacedLoop::SetPaused(bool wanted, Time now) {
    if (std::exchange(paused, wanted) && !wanted) Anchor(now, frames.Source().Manager().Now());
}

void PacedLoop::Feed(Event event, Time now) {
    frames.Feed(std::move(event), Due(now) - frames.Source().Manager().Now());
}

std::optional<FrameResult> PacedLoop::RunIfDue(Time now) {
    const std::optional<Time> end = frames.Source().NextEnd();
    if (paused || !end) return std::nullopt;
    const Time due = IsPaced() ? Due(now) : *end;
    if (due < *end) return std::nullopt;
    FrameResult frame;
    frames.Run([&](const FrameResult& result) { return frame = result, false; }, due - *end);

    if (IsPaced() && (pace.IsTooLate(due - *end) || frame.dropped > 0ns) && HasFramesLeft()) {
        const Time reached = frames.Source().Manager().Now();
        frame.dropped = std::max(frame.dropped, due - reached);
        Anchor(now, reached);
    }
    return frame;
}

std::optional<PacedLoop::Time> PacedLoop::Wait(Time now) {
    const std::optional<Time> end = frames.Source().NextEnd();
    if (paused || !end) return std::nullopt;
    return IsPaced() && Due(now) < *end ? pace.Wait(now, *end) : 0ns;
}

}  // namespace tactus::detail
