#pragma once

#include <chrono>
#include <exception>
#include <limits>
#include <string>

#include <tactus/core/limits.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

/// The speed at which nothing waits for the wall clock, and no frame is left out.
inline constexpr double flatOut = std::numeric_limits<double>::infinity();

/// How a simulation follows the wall clock, and for how long.
struct Pacing {
    /// Seconds of timeline in a second of wall time: from 0.001 to 1,000,000, or flatOut.
    double speed = 1;
    /// Frames in a second of timeline; at least 4.
    Rate fps = Hz(60);
    /// Busy-wait this long before a frame: less jitter, more CPU.
    std::chrono::nanoseconds spin{};
    /// The run ends at this instant of the timeline, at `limits.lastTick`, or when the simulation quits.
    std::chrono::nanoseconds until = detail::limits::timelineEnd;
    FrameLimits limits{};
};

/// How a run ended.
struct RunResult {
    bool cancelled = false;
    /// From the simulation, an observer or the frame hook.
    std::exception_ptr error{};
    /// All the time that overload left out.
    std::chrono::nanoseconds dropped{};
};

namespace detail {

/// The Validate functions throw InputError.
void ValidateSpeed(double speed);
void Validate(const Pacing& pacing);

/// The instant that much later, or else the end of the timeline.
inline std::chrono::nanoseconds InstantAfter(std::chrono::nanoseconds instant, std::chrono::nanoseconds length) {
    return instant + std::min(length, limits::timelineEnd - instant);
}

struct Launch {
    /// Throws InputError if the settings give a rate to a clock that the scene does not have.
    void LoadInto(SceneManager& manager) const;

    std::string scene;
    Settings settings;
    Rate fps = Hz(60);
};

/// When one run ends: after some time, after some steps of its first scene's clock, or whichever comes first.
class RunLength {
public:
    /// Throws InputError if neither is given.
    RunLength(std::optional<std::chrono::nanoseconds> time, std::optional<std::uint64_t> ticks);

    /// Call once the scene is loaded. Gives the pacing with its end, which counts from where the simulation is.
    Pacing Begin(const SceneManager& manager, Pacing pacing);
    [[nodiscard]] std::optional<std::chrono::nanoseconds> Time() const { return time; }
    [[nodiscard]] std::optional<std::uint64_t> Ticks() const { return ticks; }
    /// Call after each frame, if it counts ticks. Throws InputError once the last tick looks as if it will never come.
    void Watch(const SceneManager& manager);
    [[nodiscard]] std::uint64_t TicksSeen() const { return ticksSeen - firstTick; }

private:
    std::optional<std::chrono::nanoseconds> time;
    std::optional<std::uint64_t> ticks;
    Clock clock;
    std::string clockName;
    std::uint64_t firstTick = 0, ticksSeen = 0;
    std::chrono::nanoseconds lastMoving{};
};

}  // namespace detail
}  // namespace tactus
