#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/session/overlay.hpp>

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

namespace {

std::string WhyPaused(const ClockInfo& clock) {
    std::vector<std::string> reasons = clock.holds;
    if (clock.pauseCount > 0) reasons.push_back(fmt::format("Pause ×{}", clock.pauseCount));
    return clock.paused && reasons.empty() ? "its parent or scene" : Join(reasons);
}

void DrawBanner(Canvas& canvas, int row, const std::string& text) {
    const int left = std::max((canvas.Width() - TextWidth(text)) / 2 - 1, 0);
    canvas.Text(left, row, ' ' + text + ' ', Style{}.With(Attributes::Reverse));
}

}  // namespace

bool TakeClocksKey(const Event& event, bool& showsClocks) {
    if (event.key == Key::F3 && event.kind == Event::Kind::Press) showsClocks = !showsClocks;
    return event.key == Key::F3;
}

void DrawSeat(Canvas& canvas, const std::string& seat, const std::optional<Lobby>& lobby) {
    const std::string waiting =
        lobby ? fmt::format("waiting for players, {} of {} · ", lobby->present, lobby->needed) : "";
    DrawBanner(canvas, 0, fmt::format("you are {} · {}ctrl-c leaves", seat, waiting));
}

void DrawFooter(Canvas& canvas, const std::string& text) {
    if (TextWidth(text) + 2 <= canvas.Width()) return DrawBanner(canvas, canvas.Height() - 1, text);
    const int rows = std::min(canvas.Sub({}).Paragraph({0, 0, canvas.Width(), 1}, text), canvas.Height() / 2);
    Canvas footer = canvas.Sub({0, canvas.Height() - rows, canvas.Width(), rows});
    footer.Clear(Style{}.With(Attributes::Reverse));
    footer.Paragraph(footer.Bounds(), text, Style{}.With(Attributes::Reverse));
}

void Notice::Draw(Canvas& canvas, std::chrono::nanoseconds now) {
    if (!since) since = now;
    if (!text.empty() && now - *since < (TextWidth(text) > canvas.Width() ? 10s : 5s)) DrawFooter(canvas, text);
}

void DrawClocks(Canvas& canvas, const SceneManager& manager, const std::vector<std::string>& notes) {
    std::vector<PanelRow> rows;
    rows.reserve(notes.size());
    for (const std::string& note : notes) rows.push_back({{note}});
    rows.push_back({{"clock", "rate", "scale", "ticks", "paused by"}, look::accent});
    for (const ClockInfo& clock : manager.Clocks()) {
        // Rows past the screen are only counted.
        if (std::ssize(rows) > canvas.Height()) {
            rows.emplace_back();
            continue;
        }
        rows.push_back({{clock.name.empty() ? "(no name)" : clock.name, fmt::format("{:g} Hz", clock.rate.Hertz()),
                         fmt::format("{:g}", clock.scale), std::to_string(clock.ticks), WhyPaused(clock)},
                        clock.paused ? look::warning : look::plain});
    }
    DrawPanel(canvas, manager.GetCurrentSceneKey(), rows);
}

void FrameMeter::Add(const FrameResult& frame, std::chrono::nanoseconds work) {
    ++current.frames;
    current.length += frame.length;
    current.longest = std::max(current.longest, frame.length);
    current.work += work;
    dropped += frame.dropped;
    if (current.length >= 1s) last = std::exchange(current, {});
}

std::vector<std::string> FrameMeter::Describe() const {
    const Span& span = last.frames > 0 ? last : current;
    const auto average = [&](std::chrono::nanoseconds sum) { return 1000 * ToSeconds(sum) / std::max(span.frames, 1); };
    return {fmt::format("frame {:.1f} ms, longest {:.1f} ms", average(span.length), 1000 * ToSeconds(span.longest)),
            fmt::format("work {:.2f} ms a frame, dropped {:.2f} s", average(span.work), ToSeconds(dropped))};
}

}  // namespace tactus::detail
