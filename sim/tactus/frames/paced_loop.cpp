#include <algorithm>

#include <tactus/frames/paced_loop.hpp>

namespace tactus::detail {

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
