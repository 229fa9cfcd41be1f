#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <vector>

#include <tactus/replay/decoder.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus::detail {

/// A guest's confirmed simulation: it replays the server's stream, and checks it. Between calls it holds no event that
/// waits for its instant, so a snapshot of it has none either.
class Replica {
public:
    struct Frame {
        std::vector<Event> events;
        std::uint32_t hash = 0;
    };
    enum class Progress : std::uint8_t { None, Begun, Frame, Other };

    explicit Replica(const Game& game) : game(game) {}

    void Push(std::string_view bytes) { decoder.Push(bytes); }
    /// Acts on one record, if a whole one has come. Throws Error for a stream that cannot be followed.
    Progress Step();
    /// No more will come; `damage` says why, unless all is well.
    void End(const std::string& damage);

    /// False until the first keyframe has come; only then may the functions below be called.
    [[nodiscard]] bool HasBegun() const { return hasBegun; }
    [[nodiscard]] const RecordingHeader& Header() const { return header; }
    [[nodiscard]] Replayer& GetReplayer() { return *replayer; }
    [[nodiscard]] const Replayer& GetReplayer() const { return *replayer; }
    [[nodiscard]] const Frame& LastFrame() const { return last; }

private:
    void Run(RecordedFrame frame);

    const Game& game;
    RecordingDecoder decoder;
    RecordingHeader header;
    std::optional<Replayer> replayer;
    std::vector<Event> coming;
    std::size_t comingBytes = 0;
    Frame last;
    bool hasBegun = false;
};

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

    /// Nothing until an arrival has been noted.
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
    /// How much faster than the server this clock runs, as a fraction.
    [[nodiscard]] double Hurry() const;

    double speed;
    Time delay;
    std::deque<double> roundTrips;
    Time lastArrived{};
    Time lastReading{};
    /// `transits` and the next three values are offsets in nanoseconds: timeline instant - wall reading * speed.
    std::deque<double> transits;
    double usualTransit = 0;
    double wanted = 0;
    double offset = 0;
};

}  // namespace tactus::detail
