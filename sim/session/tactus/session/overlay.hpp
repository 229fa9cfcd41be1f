#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tactus/canvas/canvas.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// The look of what tactus itself draws over a scene.
namespace look {
inline constexpr Color ground{0x1C2030};
inline constexpr Style plain{Color{0xD8DEE9}, ground};
inline constexpr Style faint{Color{0x8890A4}, ground};
inline constexpr Style accent{Color{0x6CB6FF}, ground};
inline constexpr Style warning{Color{0xFFC857}, ground};
}  // namespace look

struct PanelRow {
    std::vector<std::string> columns;
    Style style = look::plain;
};

/// A table in a box, in the top right corner. A row of one column spans them all. Rows that do not fit are counted.
void DrawPanel(Canvas& canvas, std::string_view title, const std::vector<PanelRow>& rows);

/// Draws every clock: its rate, scale and ticks, and why it is paused. With `notes` above them, a line each.
void DrawClocks(Canvas& canvas, const SceneManager& manager, const std::vector<std::string>& notes);

/// True for F3, which no scene sees; a press of it toggles `showsClocks`.
bool TakeClocksKey(const Event& event, bool& showsClocks);

/// Tells a player of a network game who they are, and whom the game waits for.
void DrawSeat(Canvas& canvas, const std::string& seat, const std::optional<Lobby>& lobby);
/// Text of any length across the bottom of the picture.
void DrawFooter(Canvas& canvas, const std::string& text);

/// A sentence that is shown at the bottom of the picture, for a few seconds of timeline.
class Notice {
public:
    void Set(std::string line) {
        text = std::move(line);
        since.reset();
    }
    void Draw(Canvas& canvas, std::chrono::nanoseconds now);

private:
    std::string text;
    std::optional<std::chrono::nanoseconds> since;
};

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
