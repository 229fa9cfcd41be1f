#pragma once

#include <tactus/frames/pacing.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// When one run ends: after some time, after some steps of its first scene's clock, or whichever comes first.
class RunLength {
public:
    /// Throws InputError if neither is given.
    RunLength(std::optional<std::chrono::nanoseconds> time, std::optional<std::uint64_t> ticks);

    /// Call once the scene is loaded. Gives the pacing with its end.
    Pacing Begin(const SceneManager& manager, Pacing pacing);
    [[nodiscard]] std::optional<std::chrono::nanoseconds> Time() const { return time; }
    [[nodiscard]] std::optional<std::uint64_t> Ticks() const { return ticks; }
    /// Call after each frame, if it counts ticks. Throws InputError once the last tick looks as if it will never come.
    void Watch(const SceneManager& manager);
    [[nodiscard]] std::uint64_t TicksSeen() const { return ticksSeen; }

private:
    std::optional<std::chrono::nanoseconds> time;
    std::optional<std::uint64_t> ticks;
    Clock clock;
    std::string clockName;
    std::uint64_t ticksSeen = 0;
    std::chrono::nanoseconds lastMoving{};
};

}  // namespace tactus::detail
