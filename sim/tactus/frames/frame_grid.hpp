#pragma once

#include <tactus/frames/frame_source.hpp>
#include <tactus/frames/pacing.hpp>
#include <tactus/time/accumulator.hpp>

namespace tactus::detail {

/// Where that many frames end, each cut into `parts`: `count / parts / fps`, rounded up to a nanosecond.
inline std::chrono::nanoseconds EndOfFrames(Rate fps, UInt128 count, std::uint64_t parts = 1) {
    return std::chrono::nanoseconds{static_cast<Instant>(
        DivideRoundingUp(count * std::nano::den * fps.Denominator(), UInt128{fps.Numerator()} * parts))};
}

/// How many frames have ended by that instant.
inline std::uint64_t FramesBy(Rate fps, std::chrono::nanoseconds instant) {
    return static_cast<std::uint64_t>(UInt128{static_cast<std::uint64_t>(instant.count())} * fps.Numerator() /
                                      (UInt128{std::nano::den} * fps.Denominator()));
}

/// The frames of a live run, which end where EndOfFrames says. Late ones are left out.
class FrameGrid final : public FrameSource {
public:
    /// Throws InputError if the pacing is not valid.
    FrameGrid(SceneManager& manager, const Pacing& pacing);

    [[nodiscard]] SceneManager& Manager() override { return manager; }
    [[nodiscard]] std::optional<std::chrono::nanoseconds> NextEnd() const override;
    FrameResult RunNext(std::chrono::nanoseconds due) override;
    /// Where RunNext would end the frame, unless the budget of steps cuts it.
    [[nodiscard]] std::chrono::nanoseconds EndFor(std::chrono::nanoseconds due) const;

private:
    /// The first instant of the grid after `now`.
    [[nodiscard]] Instant After(Instant now) const {
        if (now != cursorAt) MoveCursor(now);
        return cursor.Due();
    }
    void MoveCursor(Instant now) const;

    SceneManager& manager;
    Rate fps;
    Instant until;
    FrameLimits frameLimits;

    /// Follows the grid without dividing while frames run one after another; it is next due after `cursorAt`.
    mutable Accumulator cursor;
    mutable Instant cursorAt = -1;
};

}  // namespace tactus::detail
