#include <algorithm>
#include <cmath>
#include <utility>

#include <tactus/core/limits.hpp>
#include <tactus/pacing/pace.hpp>

namespace tactus::detail {
namespace {

/// Short enough to add to any instant.
Pace::Nanoseconds Saturated(double nanoseconds) {
    constexpr auto most = static_cast<double>(limits::timelineEnd.count()) / 2;
    return Pace::Nanoseconds{static_cast<std::int64_t>(std::clamp(nanoseconds, -most, most))};
}

double Real(Pace::Nanoseconds duration) { return static_cast<double>(duration.count()); }

}  // namespace

void Pace::Anchor(Nanoseconds reading, Nanoseconds instant, double newSpeed) {
    anchorReading = lastReading = reading;
    anchorInstant = instant;
    speed = newSpeed;
}

void Pace::Follow(Nanoseconds now) {
    if (now == lastNow) return;
    anchorInstant += now - std::exchange(lastNow, now);
    lastStamp = {};
}

Pace::Nanoseconds Pace::InstantAt(Nanoseconds reading) {
    if (reading < lastReading) anchorReading -= lastReading - reading;
    lastReading = reading;
    return anchorInstant + Saturated(Real(reading - anchorReading) * speed);
}

Pace::Nanoseconds Pace::Wait(Nanoseconds reading, Nanoseconds instant) {
    if (InstantAt(reading) >= instant) return {};
    const Nanoseconds sinceAnchor = Saturated(std::ceil(Real(instant - anchorInstant) / speed));
    return std::max(sinceAnchor - (reading - anchorReading), Nanoseconds{1});
}

FrameResult Pace::RunFrame(FrameSource& source, Nanoseconds reading) {
    const Nanoseconds due = InstantAt(reading);
    // Measured in wall time at high speeds, where a moment's delay is many frames and is soon made up.
    const bool tooLate = Real(due - *source.NextEnd()) > Real(limits::frameLength) * std::max(1.0, speed);
    FrameResult frame = source.RunNext(due);
    lastNow = source.Manager().Now();
    if ((tooLate || frame.dropped.count() > 0) && source.NextEnd()) {
        const Nanoseconds now = source.Manager().Now();
        frame.dropped = std::max(frame.dropped, due - now);
        Anchor(reading, now, speed);
    }
    return frame;
}

Pace::Nanoseconds Pace::Stamp(Nanoseconds reading, Nanoseconds now) {
    // Anything later would wait for time that is about to be dropped.
    lastStamp = std::max(lastStamp, std::min(InstantAt(reading), now + limits::frameLength));
    return lastStamp;
}

}  // namespace tactus::detail
