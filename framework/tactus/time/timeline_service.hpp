#pragma once

#include <string>

#include <tactus/time/gate.hpp>
#include <tactus/time/time_service.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {

/// The usual ITimeService: reads and controls a Timeline.
class TimelineService final : public ITimeService {
public:
    TimelineService(Timeline& timeline, const TimeCaller& caller) : timeline(timeline), caller(caller) {}

    [[nodiscard]] double DeltaTime(Clock clock) const override;
    [[nodiscard]] double FixedDeltaTime(Clock clock) const override;
    [[nodiscard]] double UnscaledDeltaTime(Clock clock) const override;
    [[nodiscard]] double StepSize(Clock clock) const override { return timeline.Get(clock).step; }
    [[nodiscard]] std::uint64_t Ticks(Clock clock) const override { return timeline.Get(clock).ticks; }
    [[nodiscard]] double Alpha(Clock clock) const override;
    [[nodiscard]] double Time(Clock clock) const override;
    [[nodiscard]] double UnscaledTime(Clock clock) const override;

    using ITimeService::AddClock;
    Clock AddClock(std::string name, Rate rate, const ClockOptions& options) override;

    [[nodiscard]] double GetTimeScale(Clock clock) const override;
    void SetTimeScale(Clock clock, double scale) override;
    void Pause(Clock clock) override { timeline.ChangePauses(clock, 1); }
    void Resume(Clock clock) override { timeline.ChangePauses(clock, -1); }
    [[nodiscard]] bool IsPaused(Clock clock) const override { return timeline.Get(clock).paused; }
    [[nodiscard]] int GetPauseCount(Clock clock) const override { return timeline.Get(clock).pauses; }
    [[nodiscard]] PauseHold Hold(Clock clock, std::string reason) override;

    void SetGlobalTimeScale(double scale) override;
    void PauseAll() override;
    void ResumeAll() override;

private:
    [[nodiscard]] double ShareOfStep(Clock clock) const;
    [[nodiscard]] bool InStep() const { return timeline.Stepping() != Clock{}; }
    /// The stretch of the timeline that the running step stands for, times a scale.
    [[nodiscard]] double ScaledStep(std::uint32_t millionths) const;

    Timeline& timeline;
    const TimeCaller& caller;
};

}  // namespace tactus::detail
