#pragma once

#include <chrono>
#include <optional>

#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// Decides where a simulation's frames end, and runs them: from a grid, or from a recording.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    [[nodiscard]] virtual SceneManager& Manager() = 0;
    /// The instant at which the next frame ends; nothing once the run is over.
    [[nodiscard]] virtual std::optional<std::chrono::nanoseconds> NextEnd() const = 0;
    /// Runs one frame. The wall clock has reached `due`, so a source that may leave frames out can go that far.
    virtual FrameResult RunNext(std::chrono::nanoseconds due) = 0;
};

}  // namespace tactus::detail
