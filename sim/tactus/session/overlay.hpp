#pragma once

#include <tactus/canvas/canvas.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// Draws every clock: its rate, scale and ticks, and why it is paused. With `notes` above them, a line each.
void DrawClocks(Canvas& canvas, const SceneManager& manager, const std::vector<std::string>& notes);

/// Sums up the frames of a live run, a second of timeline at a time.
class FrameMeter {
public:
    /// `work` is the processor time that the frame took.
    void Add(const FrameResult& frame, std::chrono::nanoseconds work);
    [[nodiscard]] std::vector<std::string> Describe() const;

private:
    struct Span {
        int frames = 0;
        std::chrono::nanoseconds length{}, longest{}, work{};
    };

    Span current;
    Span last;
    std::chrono::nanoseconds dropped{};
};

}  // namespace tactus::detail
