#pragma once

#include <chrono>
#include <deque>
#include <optional>

namespace tactus::detail {

/// Tells a guest which instant to predict: the one at which a message sent now would reach the server, with a margin
/// for jitter, less the delay. It learns that from pings, and follows it by running a little faster or slower.
class LeadClock {
public:
    using Time = std::chrono::nanoseconds;

    /// `speed` is the server's. Readings of the wall clock count from 0.
    LeadClock(double speed, Time delay) : speed(speed), delay(delay) {}

    void NoteRoundTrip(Time length);
    /// A message sent at the reading `sent` reached the server at that instant of its timeline.
    void NoteArrival(Time sent, Time arrived);

    /// Nothing until one has been noted.
    [[nodiscard]] std::optional<Time> RoundTrip() const;
    /// False until an arrival has been noted; only then may the rest be called.
    [[nodiscard]] bool IsSet() const { return !transits.empty(); }
    /// Moves the clock on to that reading.
    Time InstantAt(Time reading);
    /// How long after the last reading it will reach the instant.
    [[nodiscard]] Time Wait(Time instant) const;
    /// How far it is ahead of the server, if a message takes as long each way.
    [[nodiscard]] Time Lead() const;

private:
    /// How much faster than the server it runs, as a share.
    [[nodiscard]] double Hurry() const;

    double speed;
    Time delay;
    std::deque<double> roundTrips;
    Time lastArrived{};
    Time lastReading{};
    /// These four are in nanoseconds: an instant of the timeline, less a reading times the speed.
    std::deque<double> transits;
    double usualTransit = 0;
    double wanted = 0;
    double offset = 0;
};

}  // namespace tactus::detail
