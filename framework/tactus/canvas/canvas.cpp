#include <algorithm>
#include <array>

#include <tactus/canvas/canvas.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>

namespace tactus {
namespace {

constexpr Cell blankCell;

/// Before a cell is written: if it is half of a wide character, the other half becomes a space.
[[gnu::always_inline]] inline void BreakWide(std::vector<Cell>& cells, std::size_t index) {
    if (cells[index].width == 1) return;
    cells[cells[index].width == 0 ? index - 1 : index + 1] = Cell{.style = cells[index].style};
    cells[index] = Cell{.style = cells[index].style};
}

}  // namespace

Canvas::Canvas(int width, int height) { Resize(width, height); }

void Canvas::Resize(int width, int height) {
    if (owner != nullptr) throw Error{"a sub-canvas cannot be resized"};
    size = {std::clamp(width, 0, detail::limits::canvasSide), std::clamp(height, 0, detail::limits::canvasSide)};
    visible = Bounds();
    stride = static_cast<std::size_t>(size.width);
    cells.assign(stride * static_cast<std::size_t>(size.height), blankCell);
}

Canvas Canvas::Sub(Rect area) {
    Canvas sub{0, 0};
    sub.owner = owner != nullptr ? owner : this;
    sub.size = {std::max(area.width, 0), std::max(area.height, 0)};
    sub.stride = stride;
    sub.viewer = viewer;
    if (const Rect shown = detail::Intersection(area, visible); shown.width > 0) {
        sub.visible = {shown.x - area.x, shown.y - area.y, shown.width, shown.height};
        sub.first = IndexOf(shown.x, shown.y);
    }
    return sub;
}

std::size_t Canvas::IndexOf(int x, int y) const {
    return first + static_cast<std::size_t>(y - visible.y) * stride + static_cast<std::size_t>(x - visible.x);
}

void Canvas::Clear(Style style) {
    if (visible.width == 0) return;
    for (int y = visible.y; y < visible.y + visible.height; ++y) {
        BreakWide(Cells(), IndexOf(visible.x, y));
        BreakWide(Cells(), IndexOf(visible.x + visible.width - 1, y));
        std::fill_n(&Cells()[IndexOf(visible.x, y)], visible.width, Cell{.style = style});
    }
}

void Canvas::Put(std::int64_t x, std::int64_t y, Cell cell, Style style) {
    const std::int64_t left = std::max<std::int64_t>(x, visible.x);
    const std::int64_t right = std::min<std::int64_t>(x + cell.width, visible.x + visible.width);
    if (left >= right || y < visible.y || y >= visible.y + visible.height) return;
    if (right - left < cell.width) cell = blankCell;

    std::vector<Cell>& all = Cells();
    const std::size_t index = IndexOf(static_cast<int>(left), static_cast<int>(y));
    if (style.background.isDefault) style.background = all[index].style.background;
    BreakWide(all, index);
    if (cell.width == 2) {
        BreakWide(all, index + 1);
        all[index + 1] = {.style = style, .width = 0, .length = 0, .bytes = {}};
    }
    all[index] = cell;
    all[index].style = style;
}

void Canvas::Fade(Rect area, Color color, double amount) {
    area = detail::Intersection(area, visible);
    std::vector<Cell>& all = Cells();
    for (int y = area.y; y < area.y + area.height; ++y) {
        for (int x = area.x; x < area.x + area.width; ++x) {
            const std::size_t index = IndexOf(x, y);
            if (all[index].width == 0) continue;
            Style& style = all[index].style;
            if (style.foreground.isDefault && amount > 0) style = style.With(Attributes::Dim);
            for (Color* faded : {&style.foreground, &style.background}) {
                if (!faded->isDefault) *faded = Mix(*faded, color, amount);
            }
            if (all[index].width == 2) all[index + 1].style = style;
        }
    }
}

const Cell& Canvas::At(int x, int y) const { return visible.Contains({x, y}) ? Cells()[IndexOf(x, y)] : blankCell; }

std::span<const Cell> Canvas::Row(int y) const {
    if (!visible.Contains({visible.x, y})) return {};
    return {&Cells()[IndexOf(visible.x, y)], static_cast<std::size_t>(visible.width)};
}

std::string Canvas::ToText() const {
    std::string text;
    for (int y = visible.y; y < visible.y + visible.height; ++y) {
        for (const Cell& cell : Row(y)) text += cell.Text();
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

namespace {

/// In the order of Border: the four corners row by row, then the horizontal and the vertical edge.
constexpr std::array<std::string_view, 5> borderPieces{"╭╮╰╯─│", "┌┐└┘─│", "┏┓┗┛━┃", "╔╗╚╝═║", "++++-|"};

Cell BrushOf(std::string_view character) {
    const Cell cell = character.empty() ? Cell{} : detail::TakeCharacter(character);
    return cell.width > 0 ? cell : Cell{};
}

}  // namespace

std::int64_t Canvas::Write(std::int64_t x, std::int64_t y, std::string_view text, Style style, bool spaces) {
    while (!text.empty()) {
        const Cell cell = detail::TakeCharacter(text);
        if (spaces || cell.Text() != " ") Put(x, y, cell, style);
        x += cell.width;
    }
    return x;
}

int Canvas::Text(int x, int y, std::string_view text, Style style, Align align) {
    std::int64_t left = x;
    if (align == Align::Center) left -= TextWidth(text) / 2;
    if (align == Align::Right) left -= TextWidth(text) - 1;
    return detail::Saturate(Write(left, y, text, style));
}

int Canvas::Paragraph(Rect area, std::string_view text, Style style, Align align) {
    Canvas page = Sub(area);
    std::int64_t rows = 0;
    for (; !text.empty(); ++rows) {
        const std::string_view line = detail::TakeLine(text, page.Width());
        const int spare = align == Align::Left ? 0 : page.Width() - TextWidth(line);
        page.Write(align == Align::Center ? spare / 2 : spare, rows, line, style);
    }
    return detail::Saturate(rows);
}

void Canvas::Sprite(int x, int y, std::string_view lines, Style style) {
    for (std::int64_t row = y; !lines.empty(); ++row)
        Write(x, row, detail::TakeLine(lines, std::numeric_limits<int>::max()), style, false);
}

void Canvas::Fill(Rect area, std::string_view character, Style style) {
    const Cell brush = BrushOf(character);
    Canvas part = Sub(area);
    const Rect shown = part.visible;
    for (int y = shown.y; y < shown.y + shown.height; ++y) {
        if (brush.width == 1 && shown.width > 2) {
            // Only at the ends can it cut a wide character in half.
            for (const int x : {shown.x, shown.x + shown.width - 1}) part.Put(x, y, brush, style);
            for (Cell& cell :
                 std::span{&part.Cells()[part.IndexOf(shown.x + 1, y)], static_cast<std::size_t>(shown.width - 2)}) {
                const Color beneath = cell.style.background;
                cell = brush;
                cell.style = style;
                if (style.background.isDefault) cell.style.background = beneath;
            }
            continue;
        }
        for (std::int64_t x = shown.x - shown.x % brush.width; x < shown.x + shown.width; x += brush.width)
            part.Put(x, y, brush, style);
    }
}

void Canvas::Line(Point from, Point to, std::string_view character, Style style) {
    const Cell brush = BrushOf(character);
    detail::WalkLine(from, to, visible, [&](int x, int y) { Put(x, y, brush, style); });
}

void Canvas::Box(Rect area, Style style, std::string_view title, Border border) {
    if (area.width < 2 || area.height < 2) return;
    Canvas box = Sub(area);
    const int right = area.width - 1;
    const int bottom = area.height - 1;
    std::string_view pieces = borderPieces.at(static_cast<std::size_t>(border));

    box.Fill(box.Bounds(), " ", {style.foreground, style.background});
    for (const Point corner : {Point{0, 0}, Point{right, 0}, Point{0, bottom}, Point{right, bottom}})
        box.Put(corner.x, corner.y, detail::TakeCharacter(pieces), style);
    for (const int y : {0, bottom}) box.Fill({1, y, right - 1, 1}, pieces, style);
    detail::TakeCharacter(pieces);
    for (const int x : {0, right}) box.Fill({x, 1, 1, bottom - 1}, pieces, style);

    if (title.empty()) return;
    Canvas label = box.Sub({2, 0, area.width - 4, 1});
    label.Text(label.Text(label.Text(0, 0, " ", style), 0, title, Bold(style)), 0, " ", style);
}

}  // namespace tactus
