#include <cmath>

#include <fmt/format.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/time/timeline_service.hpp>

namespace tactus::detail {
namespace {

std::uint32_t ToMillionths(double scale) {
    if (std::isnan(scale) || scale < 0 || scale > limits::scale) {
        throw Error(fmt::format("a time scale must be from 0 to {}, not {}", limits::scale, scale));
    }
    return static_cast<std::uint32_t>(std::round(scale * unitScale));
}

}  // namespace

double TimelineService::ScaledStep(std::uint32_t millionths) const {
    const ClockRecord& stepping = timeline.Get(timeline.Stepping());
    return stepping.step * (static_cast<double>(millionths) / timeline.ScaleAsStepBegan(stepping));
}

double TimelineService::DeltaTime(Clock clock) const {
    const ClockRecord& record = timeline.Get(clock);
    if (clock == timeline.Stepping() || caller.startingOrStopping) return record.step;
    if (record.paused) return 0;
    if (InStep()) return ScaledStep(timeline.ScaleAsStepBegan(record));
    return static_cast<double>(timeline.GainInLastFrame(record)) / (1e9 * unitScale);
}

double TimelineService::FixedDeltaTime(Clock clock) const {
    if (InStep() || caller.startingOrStopping) return DeltaTime(clock);
    const ClockRecord& record = timeline.Get(clock);
    return record.step * (static_cast<double>(record.RunningScale()) / unitScale);
}

double TimelineService::UnscaledDeltaTime(Clock clock) const {
    const ClockRecord& record = timeline.Get(clock);
    if (caller.startingOrStopping) return record.step;
    return InStep() ? ScaledStep(unitScale) : ToSeconds(std::chrono::nanoseconds{timeline.LastFrameLength()});
}

double TimelineService::Alpha(Clock clock) const {
    // A covered scene takes no steps, so following a running clock would move it back and forth between its last two.
    return caller.drawsCovered && timeline.Get(clock).RunningScale() > 0 ? 0 : ShareOfStep(clock);
}

double TimelineService::ShareOfStep(Clock clock) const {
    const Accumulator& accumulator = timeline.Get(clock).accumulator;
    if (clock == timeline.Stepping()) return 0;
    return std::min(
        1.0, static_cast<double>(accumulator.Progress(timeline.Now())) / static_cast<double>(accumulator.Full()));
}

double TimelineService::Time(Clock clock) const {
    const ClockRecord& record = timeline.Get(clock);
    // Dividing last makes whole seconds exact.
    return (static_cast<double>(record.ticks) + ShareOfStep(clock)) * record.rate.Denominator() /
           record.rate.Numerator();
}

double TimelineService::UnscaledTime(Clock clock) const {
    static_cast<void>(timeline.Get(clock));
    return ToSeconds(std::chrono::nanoseconds{timeline.Now()});
}

Clock TimelineService::AddClock(std::string name, Rate rate, const ClockOptions& options) {
    return timeline.Add(std::move(name), rate, options, caller.node);
}

double TimelineService::GetTimeScale(Clock clock) const {
    return static_cast<double>(timeline.Get(clock).scale) / unitScale;
}

void TimelineService::SetTimeScale(Clock clock, double scale) { timeline.SetScale(clock, ToMillionths(scale)); }

PauseHold TimelineService::Hold(Clock clock, std::string reason) {
    return timeline.AddHold(clock, std::move(reason), caller.node);
}

void TimelineService::SetGlobalTimeScale(double scale) {
    for (const Clock root : timeline.Roots()) SetTimeScale(root, scale);
}

void TimelineService::PauseAll() {
    for (const Clock root : timeline.Roots()) Pause(root);
}

void TimelineService::ResumeAll() {
    for (const Clock root : timeline.Roots()) {
        if (GetPauseCount(root) > 0) Resume(root);
    }
}

}  // namespace tactus::detail
