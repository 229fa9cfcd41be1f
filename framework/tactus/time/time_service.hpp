#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <tactus/state/codec.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

/// Keeps a clock paused until it is released or destroyed, or the node that took it ends. It can be state.
class PauseHold {
public:
    PauseHold() = default;
    PauseHold(PauseHold&& other) noexcept;
    PauseHold& operator=(PauseHold&& other) noexcept;
    ~PauseHold() { Release(); }

    void Release() noexcept;
    /// True while it holds a clock.
    explicit operator bool() const { return Id() != 0; }

private:
    friend struct StateAs<PauseHold>;
    friend class detail::Timeline;

    /// 0 once the hold has ended.
    [[nodiscard]] std::uint64_t Id() const;

    std::weak_ptr<detail::Timeline> timeline;
    std::uint64_t id = 0;
};

template <>
struct StateAs<PauseHold> {
    static std::uint64_t Save(const PauseHold& hold) { return hold.Id(); }
    static void Load(PauseHold& hold, std::uint64_t id, const LoadContext& context);
};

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
    /// The time on the timeline, which no scale or pause affects.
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

    /// SetGlobalTimeScale, PauseAll and ResumeAll act on every clock that has no parent.
    virtual void SetGlobalTimeScale(double scale) = 0;
    virtual void PauseAll() = 0;
    /// Skips clocks whose pause count is 0.
    virtual void ResumeAll() = 0;
};

namespace detail {
class Clocks;
}

/// Plain, unscaled time: `Services().Replace<ITimeService>(std::make_unique<NullTimeService>())`.
/// While it is the time service, every clock runs at scale 1. Pauses, holds and scales that are asked for are ignored,
/// and those from before wait until it is replaced.
class NullTimeService final : public ITimeService {
public:
    [[nodiscard]] double DeltaTime(Clock clock) const override { return Real().DeltaTime(clock); }
    [[nodiscard]] double FixedDeltaTime(Clock clock) const override { return Real().FixedDeltaTime(clock); }
    [[nodiscard]] double UnscaledDeltaTime(Clock clock) const override { return Real().UnscaledDeltaTime(clock); }
    [[nodiscard]] double StepSize(Clock clock) const override { return Real().StepSize(clock); }
    [[nodiscard]] std::uint64_t Ticks(Clock clock) const override { return Real().Ticks(clock); }
    [[nodiscard]] double Alpha(Clock clock) const override { return Real().Alpha(clock); }
    [[nodiscard]] double Time(Clock clock) const override { return Real().Time(clock); }
    [[nodiscard]] double UnscaledTime(Clock clock) const override { return Real().UnscaledTime(clock); }

    using ITimeService::AddClock;
    Clock AddClock(std::string name, Rate rate, const ClockOptions& options) override {
        return Real().AddClock(std::move(name), rate, options);
    }

    [[nodiscard]] double GetTimeScale(Clock /*clock*/) const override { return 1; }
    void SetTimeScale(Clock /*clock*/, double /*scale*/) override {}
    void Pause(Clock /*clock*/) override {}
    void Resume(Clock /*clock*/) override {}
    [[nodiscard]] bool IsPaused(Clock clock) const override { return Real().IsPaused(clock); }
    [[nodiscard]] int GetPauseCount(Clock /*clock*/) const override { return 0; }
    [[nodiscard]] PauseHold Hold(Clock /*clock*/, std::string /*reason*/) override { return {}; }
    void SetGlobalTimeScale(double /*scale*/) override {}
    void PauseAll() override {}
    void ResumeAll() override {}

private:
    friend class detail::Clocks;

    [[nodiscard]] ITimeService& Real() const {
        if (real == nullptr) throw Error("this NullTimeService is not the time service of a simulation");
        return *real;
    }

    ITimeService* real = nullptr;
};

}  // namespace tactus
