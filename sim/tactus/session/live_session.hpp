#pragma once

#include <functional>
#include <utility>

#include <tactus/frames/frame_grid.hpp>
#include <tactus/frames/paced_loop.hpp>
#include <tactus/session/overlay.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// A simulation that someone plays. F3 shows its clocks, and no scene sees that key.
class LiveSession final : public Session {
public:
    /// `processorTime` tells the overlay how much work the frames take.
    LiveSession(SceneManager& manager, Rate fps, std::function<Time()> processorTime)
        : grid(manager, {.fps = fps}), processorTime(std::move(processorTime)) {}

    std::optional<Time> Advance(Time now) override;
    void Take(const Event& event, Time now) override;
    void SetSuspended(bool away, Time now) override { frames.SetPaused(suspended = away, now); }
    void Leave() override { hasLeft = true; }

    bool TakeChange(Time /*now*/) override { return std::exchange(changed, false); }
    [[nodiscard]] bool IsOver() const override { return hasLeft || !frames.HasFramesLeft(); }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] const SceneManager& Manager() override { return grid.Manager(); }

private:
    FrameGrid grid;
    PacedLoop frames{grid, 1};
    std::function<Time()> processorTime;
    Time worked = processorTime();
    FrameMeter meter;
    bool showsClocks = false;
    bool suspended = false;
    bool changed = false;
    bool hasLeft = false;
};

}  // namespace tactus::detail
