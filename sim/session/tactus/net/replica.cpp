#include <algorithm>
#include <array>
#include <cmath>

#include <tactus/core/limits.hpp>
#include <tactus/net/replica.hpp>
#include <tactus/pacing/frame_loop.hpp>

namespace tactus::detail {

Replica::Progress Replica::Step() {
    std::optional<Record> record = decoder.Next();
    if (!record) return Progress::None;
    if (auto* frame = std::get_if<RecordedFrame>(&*record)) {
        Run(std::move(*frame));
        return Progress::Frame;
    }
    if (auto* event = std::get_if<Event>(&*record)) {
        comingBytes += sizeof(Event) + event->name.size() + event->text.size();
        if (comingBytes > limits::frameEventBytes) throw FormatError("a frame has more events than the limit");
        coming.push_back(std::move(*event));
    } else if (auto* first = std::get_if<RecordingHeader>(&*record)) {
        header = std::move(*first);
        replayer.emplace(game, header, true);
    } else if (std::holds_alternative<RecordingEnd>(*record)) {
        replayer->End();
    } else {
        replayer->Take(std::move(*record));
        if (!std::exchange(hasBegun, true)) return Progress::Begun;
    }
    return Progress::Other;
}

void Replica::Run(RecordedFrame frame) {
    // An Advance can be years long.
    if (!frame.isFrame) throw FormatError("it moves the timeline without a frame");
    if (frame.length > 0ns) comingBytes = 0;
    last.events.swap(coming);
    last.hash = frame.hash;
    coming.clear();
    for (const Event& event : last.events) replayer->Take(event);
    replayer->Take(std::move(frame));
    FrameLoop{*replayer}.RunToEnd();
}

void Replica::End(const std::string& damage) {
    if (hasBegun) replayer->End(damage);
}

namespace {

/// A little over a second of pings: enough to show the jitter, and soon replaced when the route changes.
constexpr std::size_t keptPings = 24;
constexpr double mostHurry = 0.1;

// In nanoseconds of wall time.
constexpr double leastMargin = 4e6;
/// A small error would be gone in this long.
constexpr double settling = 250e6;
/// An error that would take over 5 s to correct means a stopped server or clock, so the clock jumps instead.
constexpr double hopelessError = 500e6;
/// Pings that arrive closer together than this were held up together.
constexpr double bunched = 5e6;
constexpr double shortestWait = 50e3;

double AsReal(LeadClock::Time time) { return static_cast<double>(time.count()); }

LeadClock::Time AsTime(double nanoseconds) {
    const double most = AsReal(limits::timelineEnd);
    return LeadClock::Time{static_cast<std::int64_t>(std::clamp(nanoseconds, -most, most))};
}

void KeepLatest(std::deque<double>& samples, double sample) {
    if (samples.size() == keptPings) samples.pop_front();
    samples.push_back(sample);
}

struct Quartiles {
    explicit Quartiles(const std::deque<double>& samples) {
        std::array<double, keptPings> sorted{};
        std::sort(sorted.begin(), std::ranges::copy(samples, sorted.begin()).out);
        lower = sorted[samples.size() / 4];
        median = sorted[samples.size() / 2];
        upper = sorted[3 * samples.size() / 4];
        most = sorted[samples.size() - 1];
    }

    double lower, median, upper, most;
};

}  // namespace

void LeadClock::NoteRoundTrip(Time length) { KeepLatest(roundTrips, AsReal(length)); }

void LeadClock::NoteArrival(Time sent, Time arrived) {
    const bool wasSet = IsSet();
    // Of the pings that a stall has held up, only the last measures the real latency.
    if (wasSet && AsReal(arrived - lastArrived) < bunched * speed) transits.pop_back();
    lastArrived = arrived;
    KeepLatest(transits, AsReal(arrived) - AsReal(sent) * speed);

    // Use the slowest transit, unless it is an outlier.
    const Quartiles spread{transits};
    const double slow = std::min(spread.most, spread.upper + (spread.upper - spread.lower));
    usualTransit = spread.median;
    wanted = slow + leastMargin * speed - AsReal(delay);
    if (!wasSet || std::abs(usualTransit - AsReal(delay) - offset) > hopelessError * speed + (slow - usualTransit))
        offset = wanted;
}

std::optional<LeadClock::Time> LeadClock::RoundTrip() const {
    return roundTrips.empty() ? std::nullopt : std::optional{AsTime(Quartiles{roundTrips}.median)};
}

double LeadClock::Hurry() const { return std::clamp((wanted - offset) / (settling * speed), -mostHurry, mostHurry); }

LeadClock::Time LeadClock::InstantAt(Time reading) {
    offset += Hurry() * speed * std::clamp(AsReal(reading - lastReading), 0.0, settling);
    lastReading = reading;
    return std::max(AsTime(AsReal(reading) * speed + offset), Time{});
}

LeadClock::Time LeadClock::Wait(Time instant) const {
    const double left = AsReal(instant) - (AsReal(lastReading) * speed + offset);
    return AsTime(std::max(std::ceil(left / (speed * (1 + Hurry()))), shortestWait));
}

LeadClock::Time LeadClock::Lead() const {
    return AsTime(offset - usualTransit + AsReal(RoundTrip().value_or(Time{})) * speed / 2);
}

}  // namespace tactus::detail
