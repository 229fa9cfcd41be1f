#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/canvas/canvas.hpp>
#include <tactus/canvas/cell.hpp>

namespace tactus::detail {

enum class ColorDepth : std::uint8_t { None, Sixteen, Indexed, Full };

/// From the values of these three environment variables; empty for one that is not set.
ColorDepth ChooseColorDepth(std::string_view term, std::string_view colorTerm, std::string_view noColor);

/// From 16 to 255: the entries below depend on the user's theme.
int NearestOf256(Color color);
/// By hue, so that a pale colour does not turn grey.
int NearestOf16(Color color);
/// From 0 to 255.
int Brightness(Color color);

/// Knows what a terminal shows, and works out the bytes that make it show a canvas. The terminal must not wrap lines.
class ScreenWriter {
public:
    explicit ScreenWriter(ColorDepth depth) : depth(depth) {}

    /// Empty if nothing has changed; good until the next call. All of it must be sent before the next frame's.
    /// Only a change of size allocates.
    std::string_view Write(const Canvas& canvas);
    /// The terminal may show anything, so the next frame is painted whole.
    void Forget() { size.reset(); }

private:
    /// A style as this terminal can show it. A colour is 0xRRGGBB, a palette's index, or `ownColor`.
    struct Pen {
        static constexpr int ownColor = -1;

        int foreground = ownColor;
        int background = ownColor;
        Attributes attributes = Attributes::None;

        bool operator==(const Pen&) const = default;
    };

    void ClearScreen(Size newSize);
    void WriteRow(int y, std::span<const Cell> row);
    void WriteCell(Point place, const Cell& cell);
    void MoveTo(Point place);
    [[nodiscard]] int CodeOf(Color color) const;
    [[nodiscard]] Pen PenFor(const Cell& cell) const;
    void Use(const Pen& wanted);
    void AppendColor(int base, int code);
    void AppendNumber(int number, char after);

    ColorDepth depth;
    std::optional<Size> size;
    std::vector<Cell> front;
    /// A coordinate is -1 when it is not known.
    Point cursor;
    Pen pen;
    std::string bytes;
};

/// Sends frames to a terminal that may be slow, without ever waiting for it. While one frame is on its way later ones
/// replace each other, so the terminal always ends on the newest.
class Screen {
public:
    /// Gives how many of the bytes the terminal took, which may be none.
    using Sink = std::function<std::size_t(std::string_view bytes)>;

    Screen(ColorDepth depth, Sink sink) : writer(depth), sink(std::move(sink)) {}

    /// A blank canvas, for the next Flush to show.
    Canvas& NewFrame(Size size);
    /// Sends what the terminal will take. If this gives false, call it again when the terminal will take more.
    bool Flush();

    /// The next Flush paints the newest frame whole.
    void Repaint();
    /// As Repaint, for when the terminal was given away with a frame half sent.
    void Restart();

private:
    ScreenWriter writer;
    Sink sink;
    Canvas back{0, 0};
    bool isDirty = false;
    std::string_view unsent;
};

}  // namespace tactus::detail
