#include <algorithm>
#include <array>
#include <cmath>

#include <tactus/canvas/cell.hpp>
#include <tactus/canvas/widgets.hpp>
#include <tactus/core/edition.hpp>
#include <tactus/core/error.hpp>
#include <tactus/input/event.hpp>

namespace tactus::detail {

constexpr Key StruckKey(const Event& event) {
    return event.kind == Event::Kind::Press || event.kind == Event::Kind::Repeat ? event.key : Key::None;
}

/// A repeat does not count, so a key that is held picks once.
constexpr bool Confirms(const Event& event) {
    return event.kind == Event::Kind::Press && (event.key == Key::Enter || event.key == Key::Space);
}

constexpr bool Clicks(const Event& event) { return event.kind == Event::Kind::Press && event.key == Key::MouseLeft; }

/// `count` must be above 0.
constexpr int ClampIndex(std::int64_t index, int count) {
    return static_cast<int>(std::clamp<std::int64_t>(index, 0, count - 1));
}

}  // namespace tactus::detail

namespace tactus {
namespace {

/// "[ OK ]", and a space between buttons.
constexpr int buttonFrame = 4;
constexpr int buttonGap = 1;

struct DialogLayout {
    Rect box;
    Rect text;
    /// The first button; its width is not set.
    Rect button;
};

DialogLayout LayOut(const Dialog& dialog, Size screen) {
    constexpr int usualWidth = 50;
    constexpr int margin = 3;
    int buttons = -buttonGap;
    for (const std::string& label : dialog.buttons) buttons += TextWidth(label) + buttonFrame + buttonGap;
    const int wanted = std::max({buttons, TextWidth(dialog.title), std::min(TextWidth(dialog.text), usualWidth)});
    const int width = std::max(std::min(wanted, screen.width - 2 * margin), 1);
    const int rows = Canvas{0, 0}.Paragraph({0, 0, width, 0}, dialog.text);

    const Rect box =
        Rect{0, 0, screen.width, screen.height}.Centered(width + 2 * margin, std::min(rows + 5, screen.height));
    return {box,
            {box.x + margin, box.y + 2, width, box.height - 5},
            {box.x + (box.width - buttons) / 2, box.y + box.height - 2, 0, 1}};
}

}  // namespace

std::optional<int> Dialog::Handle(const InputReader& input) {
    input.UsesKeys({Key::Left, Key::Right, Key::Enter});
    for (const Event& event : input.Events()) {
        if (const auto picked = Handle(event, input.ScreenSize())) return picked;
    }
    return std::nullopt;
}

std::optional<int> Dialog::Handle(const Event& event, Size screen) {
    const int count = static_cast<int>(buttons.size());
    if (count == 0) return std::nullopt;
    selected = detail::ClampIndex(selected, count);

    const Key key = detail::StruckKey(event);
    if (key == Key::Left || key == Key::Right || key == Key::Tab) {
        const bool back = key == Key::Left || (key == Key::Tab && Has(event.modifiers, Modifiers::Shift));
        selected = (selected + (back ? count - 1 : 1)) % count;
    }
    if (event.kind == Event::Kind::Press && key == Key::Escape) return selected = count - 1;
    if (detail::Confirms(event)) return selected;

    if (event.kind != Event::Kind::MouseMove && !detail::Clicks(event)) return std::nullopt;
    Rect button = LayOut(*this, screen).button;
    for (int index = 0; index < count; ++index, button.x += button.width + buttonGap) {
        button.width = TextWidth(buttons[static_cast<std::size_t>(index)]) + buttonFrame;
        if (!button.Contains(event.position)) continue;
        selected = index;
        if (detail::Clicks(event)) return selected;
    }
    return std::nullopt;
}

void Dialog::Draw(Canvas& canvas, const WidgetStyle& style) const {
    const auto [box, words, button] = LayOut(*this, {canvas.Width(), canvas.Height()});
    canvas.Box(box, style.normal, title);
    canvas.Paragraph(words, text, style.normal);
    const int count = static_cast<int>(buttons.size());
    for (int index = 0, x = button.x; index < count; ++index, x += buttonGap) {
        const bool chosen = index == detail::ClampIndex(selected, count);
        const Style look = chosen ? Bold(style.accent) : style.normal;
        x = canvas.Text(x, button.y, chosen ? "[ " : "  ", look);
        x = canvas.Text(x, button.y, buttons[static_cast<std::size_t>(index)], look);
        x = canvas.Text(x, button.y, chosen ? " ]" : "  ", look);
    }
}

std::optional<int> Menu::Handle(const InputReader& input, Rect area) {
    input.UsesKeys({Key::Up, Key::Down, Key::Enter});
    for (const Event& event : input.Events()) {
        if (const auto picked = Handle(event, area)) return picked;
    }
    return std::nullopt;
}

std::optional<int> Menu::Handle(const Event& event, Rect area) {
    const int count = static_cast<int>(items.size());
    if (count == 0) return std::nullopt;
    selected = detail::ClampIndex(selected, count);
    const std::int64_t page = area.height > 0 ? area.height : count;

    switch (detail::StruckKey(event)) {
        case Key::Up:
        case Key::W: selected = (selected + count - 1) % count; break;
        case Key::Down:
        case Key::S: selected = (selected + 1) % count; break;
        case Key::PageUp: selected = detail::ClampIndex(selected - page, count); break;
        case Key::PageDown: selected = detail::ClampIndex(selected + page, count); break;
        case Key::Home: selected = 0; break;
        case Key::End: selected = count - 1; break;
        default: break;
    }
    if (detail::Confirms(event)) return selected;

    if (!detail::HasPosition(event) || !area.Contains(event.position)) return std::nullopt;
    if (event.kind == Event::Kind::Wheel) selected = detail::ClampIndex(std::int64_t{selected} + event.notches, count);
    const std::int64_t pointed = selected - selected % page + (event.position.y - area.y);
    if (pointed >= count || (event.kind != Event::Kind::MouseMove && !detail::Clicks(event))) return std::nullopt;
    selected = static_cast<int>(pointed);
    return detail::Clicks(event) ? std::optional{selected} : std::nullopt;
}

void Menu::Draw(Canvas& canvas, Rect area, const WidgetStyle& style) const {
    const int count = static_cast<int>(items.size());
    if (count == 0 || area.height <= 0 || area.width <= 0) return;
    const int chosen = detail::ClampIndex(selected, count);
    const int top = chosen - chosen % area.height;
    const int rows = std::min(area.height, count - top);

    Canvas list = canvas.Sub(area);
    for (int row = 0; row < rows; ++row) {
        const int index = top + row;
        const std::string_view item = items[static_cast<std::size_t>(index)];
        const std::size_t tab = item.find('\t');
        const Style look = index == chosen ? Bold(style.accent) : style.normal;
        list.Fill({0, row, area.width, 1}, " ", look);
        if (index == chosen) list.Text(0, row, "▸", look);
        list.Text(2, row, item.substr(0, tab), look);
        if (tab != std::string_view::npos)
            list.Text(area.width - 2, row, item.substr(tab + 1), index == chosen ? look : style.muted, Align::Right);
    }
    if (top > 0) list.Text(area.width - 1, 0, "↑", style.muted);
    if (top + rows < count) list.Text(area.width - 1, rows - 1, "↓", style.muted);
}

namespace {

/// `low` plus so many steps. Where both are short decimals the sum is made in whole numbers, and rounded only once.
double ValueAfter(double low, double step, double steps) {
    constexpr double largestExact = 0x1p53;
    for (double scale = 1; detail::rules::SlidersCountInDecimals() && scale <= 1e22; scale *= 10) {
        const double wholeLow = std::round(low * scale);
        const double wholeStep = std::round(step * scale);
        if (std::fabs(wholeLow) + std::max(std::fabs(steps), 10.0) * wholeStep >= largestExact) break;
        if (wholeLow / scale == low && wholeStep / scale == step) return (wholeLow + steps * wholeStep) / scale + 0.0;
    }
    // For a step such as a third, dividing reaches whole numbers where multiplying falls short.
    return low + (step < 1 ? steps / (1 / step) : steps * step);
}

/// NaN gives 0.
double UnitFraction(double fraction) { return fraction > 0 ? std::min(fraction, 1.0) : 0; }

}  // namespace

bool Slider::Handle(const InputReader& input, Rect area, bool focused) {
    if (focused) input.UsesKeys({Key::Left, Key::Right});
    const double before = value;
    for (const Event& event : input.Events()) Handle(event, area, focused);
    // A paused clock, or a covered scene, misses the release.
    dragging = dragging && input.Held(Key::MouseLeft);
    return value != before;
}

bool Slider::Handle(const Event& event, Rect area, bool focused) {
    const bool valid = step > 0 && low <= high && std::isfinite(step) && std::isfinite(high - low);
    if (!valid) throw Error("a Slider needs finite numbers, with step above 0 and low at most high");
    const double before = value;
    const auto snap = [&](double wanted) {
        value = wanted >= high ? high : std::clamp(ValueAfter(low, step, std::round((wanted - low) / step)), low, high);
    };

    switch (focused ? detail::StruckKey(event) : Key::None) {
        case Key::Left: snap(value - step); break;
        case Key::Right: snap(value + step); break;
        case Key::Home: value = low; break;
        case Key::End: value = high; break;
        default: break;
    }
    if (event.kind == Event::Kind::Wheel && area.Contains(event.position)) snap(value - event.notches * step);
    if (event.key == Key::MouseLeft) dragging = detail::Clicks(event) && area.Contains(event.position);
    if (detail::LosesKeys(event) && detail::rules::BlurLetsGoOfKeys(detail::runningEdition)) dragging = false;
    if (dragging && area.width > 1 && (event.kind == Event::Kind::MouseMove || detail::Clicks(event)))
        snap(low + (high - low) * ((static_cast<double>(event.position.x) - area.x) / (area.width - 1)));
    return value != before;
}

void Slider::Draw(Canvas& canvas, Rect area, const WidgetStyle& style) const {
    if (area.width <= 0) return;
    const auto handle = static_cast<int>(std::round(UnitFraction((value - low) / (high - low)) * (area.width - 1)));
    Canvas track = canvas.Sub(area);
    track.Fill({0, 0, area.width, 1}, "─", style.muted);
    track.Fill({0, 0, handle, 1}, "━", style.accent.foreground);
    track.Text(handle, 0, "●", style.accent.foreground);
}

void DrawBar(Canvas& canvas, Rect area, double fraction, Color full, Color empty) {
    constexpr std::array<std::string_view, 8> parts{" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (area.width <= 0) return;
    const auto eighths = static_cast<std::int64_t>(std::round(UnitFraction(fraction) * area.width * 8));
    const auto whole = static_cast<int>(eighths / 8);
    Canvas bar = canvas.Sub(area);
    bar.Fill(bar.Bounds(), " ", {full, empty});
    bar.Fill({0, 0, whole, area.height}, "█", {full, empty});
    bar.Fill({whole, 0, 1, area.height}, parts[static_cast<std::size_t>(eighths % 8)], {full, empty});
}

namespace {

int CountCharacters(std::string_view text) {
    int count = 0;
    for (; !text.empty(); ++count) detail::TakeCharacter(text);
    return count;
}

std::string_view FirstCharacters(std::string_view text, int count) {
    std::string_view rest = text;
    for (; count > 0 && !rest.empty(); --count) detail::TakeCharacter(rest);
    return text.substr(0, text.size() - rest.size());
}

/// No more of a character than a cell holds, but with a joiner at its end, which waits for what is typed next.
std::string_view Kept(const Cell& cell, std::string_view character) {
    return character.size() <= detail::CellBytes() ? character : cell.Text();
}

std::string OnOneLine(std::string_view typed) {
    typed = typed.substr(0, typed.find_last_not_of("\r\n") + 1);
    std::string line;
    while (!typed.empty()) {
        if (typed.starts_with("\r\n")) typed.remove_prefix(1);
        const std::string_view before = typed;
        const Cell cell = detail::TakeCharacter(typed);
        if (before[0] == '\t' || before[0] == '\n' || before[0] == '\r') {
            line += ' ';
        } else if (cell.Text() != "\uFFFD") {
            line += Kept(cell, before.substr(0, before.size() - typed.size()));
        }
    }
    return line;
}

/// The first characters that take room.
std::string Shown(std::string_view text, int most) {
    std::string shown;
    while (!text.empty() && most > 0) {
        const std::string_view before = text;
        const Cell cell = detail::TakeCharacter(text);
        if (cell.width == 0) continue;
        shown += Kept(cell, before.substr(0, before.size() - text.size()));
        --most;
    }
    return shown;
}

}  // namespace

bool TextField::Handle(const InputReader& input) {
    input.UsesText();
    input.UsesKeys({Key::Enter});
    return std::ranges::any_of(input.Events(), [&](const Event& event) { return Handle(event); });
}

bool TextField::Handle(const Event& event) {
    const int length = CountCharacters(text);
    afterCaret = std::clamp(afterCaret, 0, length);
    const int caret = length - afterCaret;
    const auto offset = [&](int characters) { return FirstCharacters(text, characters).size(); };
    const auto erase = [&](int from, int to) { text.erase(offset(from), offset(to) - offset(from)); };

    if (event.kind == Event::Kind::Text) {
        const std::string before = detail::Composed(text.substr(0, offset(caret)) + OnOneLine(event.text));
        text = Shown(before, std::max(maxLength, length) - afterCaret) + text.substr(offset(caret));
    }
    switch (detail::StruckKey(event)) {
        case Key::Left: afterCaret = std::min(afterCaret + 1, length); break;
        case Key::Right: afterCaret = std::max(afterCaret - 1, 0); break;
        case Key::Home: afterCaret = length; break;
        case Key::End: afterCaret = 0; break;
        case Key::Backspace: erase(caret - 1, caret); break;
        case Key::Delete:
            erase(caret, caret + 1);
            afterCaret = std::max(afterCaret - 1, 0);
            break;
        case Key::U:
            if (Has(event.modifiers, Modifiers::Ctrl)) erase(0, caret);
            break;
        default: break;
    }
    return event.kind == Event::Kind::Press && event.key == Key::Enter;
}

void TextField::Draw(Canvas& canvas, Rect area, const WidgetStyle& style, bool focused) const {
    const int length = CountCharacters(text);
    const int caret = length - std::clamp(afterCaret, 0, length);
    const auto columns = [&](int characters) {
        return masked ? std::min(characters, length) : TextWidth(FirstCharacters(text, characters));
    };
    const Style plain = style.normal.With(Attributes::Underline);
    const Style marked = focused ? style.accent.With(Attributes::Reverse) : plain;

    Canvas field = canvas.Sub(area);
    field.Fill({0, 0, area.width, 1}, " ", style.muted.With(Attributes::Underline));
    int x = std::min(0, field.Width() - std::max(columns(caret + 1), columns(caret) + 1));
    std::string_view rest = text;
    for (int index = 0; index < length; ++index) {
        const Cell cell = detail::TakeCharacter(rest);
        x = field.Text(x, 0, masked ? "•" : cell.Text(), index == caret ? marked : plain);
    }
    if (focused && caret == length) field.Text(x, 0, "▏", style.accent.With(Attributes::Underline));
}

}  // namespace tactus
