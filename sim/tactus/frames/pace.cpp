#include <algorithm>
#include <cmath>

#include <tactus/core/limits.hpp>
#include <tactus/frames/pace.hpp>

namespace tactus::detail {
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

}  // namespace tactus::detail
