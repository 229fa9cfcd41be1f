#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <tactus/time/clock.hpp>
#include <tactus/time/pause_hold.hpp>

namespace tactus {

/// What `Time()` gives. Times are seconds. In Start and Stop every delta is the step; docs/time.md has the full table.
class ITimeService {
public:
    virtual ~ITimeService() = default;

    /// How much of `clock`'s time passes in this step or frame; 0 while it is paused.
    [[nodiscard]] virtual double DeltaTime(Clock clock) const = 0;
    /// As DeltaTime in a step; elsewhere the step times the scale.
    [[nodiscard]] virtual double FixedDeltaTime(Clock clock) const = 0;
    /// How much of the timeline this step or frame stands for.
    [[nodiscard]] virtual double UnscaledDeltaTime(Clock clock) const = 0;
    /// 1 / rate, whatever the scale.
    [[nodiscard]] virtual double StepSize(Clock clock) const = 0;
    /// 1 in the clock's first step.
    [[nodiscard]] virtual std::uint64_t Ticks(Clock clock) const = 0;
    /// How far the clock is towards its next step, from 0 to 1: for drawing between steps.
    [[nodiscard]] virtual double Alpha(Clock clock) const = 0;
    /// (Ticks + Alpha) × StepSize.
    [[nodiscard]] virtual double Time(Clock clock) const = 0;
    /// The timeline.
    [[nodiscard]] virtual double UnscaledTime(Clock clock) const = 0;

    /// The clock ends with the node that adds it. A name is unique or empty. With options, it is called as
    /// `AddClock("control", Hz(50), {.order = -1, .phase = 2ms})`.
    virtual Clock AddClock(std::string name, Rate rate, const ClockOptions& options) = 0;
    Clock AddClock(std::string name, Rate rate) { return AddClock(std::move(name), rate, ClockOptions{}); }
    /// A child also follows its parent's scale and pause, and ends with it.
    Clock AddClock(std::string name, Rate rate, Clock parent) {
        return AddClock(std::move(name), rate, ClockOptions{.parent = parent});
    }

    /// The clock's own scale, without its parent's.
    [[nodiscard]] virtual double GetTimeScale(Clock clock) const = 0;
    /// Changes how often the clock steps, never the size of its step. From 0 to 1000, rounded to millionths.
    virtual void SetTimeScale(Clock clock, double scale) = 0;
    /// Pauses are counted: each needs a Resume.
    virtual void Pause(Clock clock) = 0;
    /// Throws if the count is 0.
    virtual void Resume(Clock clock) = 0;
    /// True for any cause: a counted pause, a hold, a parent, or a scene pushed over the clock's own.
    [[nodiscard]] virtual bool IsPaused(Clock clock) const = 0;
    [[nodiscard]] virtual int GetPauseCount(Clock clock) const = 0;
    /// Pauses apart from the count, so Resume cannot undo it. Tools show the reason.
    [[nodiscard]] virtual PauseHold Hold(Clock clock, std::string reason) = 0;

    /// These three act on every clock that has no parent.
    virtual void SetGlobalTimeScale(double scale) = 0;
    virtual void PauseAll() = 0;
    /// Passes over clocks whose count is 0.
    virtual void ResumeAll() = 0;
};

}  // namespace tactus
