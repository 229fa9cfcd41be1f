#pragma once

#include <string>
#include <vector>

#include <tactus/canvas/canvas.hpp>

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

}  // namespace tactus::detail
