

#include <tactus/canvas/unicode.hpp>
#include <tactus/canvas/widget_input.hpp>
#include <tactus/canvas/widgets.hpp>

namespace tactus {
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
