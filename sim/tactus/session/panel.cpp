#include <algorithm>

#include <fmt/format.h>

#include <tactus/session/panel.hpp>

namespace tactus::detail {

void DrawPanel(Canvas& canvas, std::string_view title, const std::vector<PanelRow>& rows) {
    constexpr int gap = 2, margin = 2, widestColumn = 48;
    const auto room = static_cast<std::size_t>(std::max(canvas.Height() - 2, 1));
    const std::span shown{rows.data(), rows.size() <= room ? rows.size() : room - 1};
    const std::string more = shown.size() < rows.size() ? fmt::format("and {} more", rows.size() - shown.size()) : "";

    std::vector<int> widths;
    int width = std::max(TextWidth(title) + gap, TextWidth(more));
    for (const PanelRow& row : shown) {
        if (row.columns.size() == 1) {
            width = std::max(width, TextWidth(row.columns[0]));
            continue;
        }
        widths.resize(std::max(widths.size(), row.columns.size()));
        for (std::size_t column = 0; column < row.columns.size(); ++column) {
            widths[column] = std::clamp(TextWidth(row.columns[column]), widths[column], widestColumn);
        }
    }
    int tableWidth = -gap;
    for (const int columnWidth : widths) tableWidth += columnWidth + gap;
    width = std::min(std::max(width, tableWidth) + 2 * margin, canvas.Width());

    const Rect box{canvas.Width() - width, 0, width, static_cast<int>(std::min(rows.size(), room)) + 2};
    canvas.Box(box, look::faint, title);
    Canvas inside = canvas.Sub(box.Inset(margin, 1));
    int y = 0;
    for (const PanelRow& row : shown) {
        for (int x = 0; const std::string& text : row.columns) {
            const int columnWidth =
                row.columns.size() == 1 ? width : widths[static_cast<std::size_t>(&text - row.columns.data())];
            const int end = std::min(x + columnWidth, inside.Width());
            inside.Sub({x, y, columnWidth, 1}).Text(0, 0, text, row.style);
            if (x < end && TextWidth(text) > end - x) inside.Text(end - 1, y, "…", row.style);
            x += columnWidth + gap;
        }
        ++y;
    }
    inside.Text(0, y, more, look::faint);
}

}  // namespace tactus::detail
