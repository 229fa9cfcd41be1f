#pragma once

#include <tactus/time/time_service.hpp>

namespace tactus {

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
