#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <utf8proc.h>

#include <tactus/core/limits.hpp>
#include <tactus/terminal/console.hpp>
#include <tactus/terminal/screen.hpp>

namespace tactus::detail {
namespace {

/// The console has blue in the lowest bit, where a terminal has red.
unsigned ConsoleColor(Color color) {
    const auto index = static_cast<unsigned>(NearestOf16(color));
    return (index & 0b1010U) | (index & 1U) << 2U | (index >> 2U & 1U);
}

/// Marks are left off, and a character that needs two units is replaced.
char16_t UnitOf(const Cell& cell) {
    utf8proc_int32_t code = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(cell.bytes.data()), cell.length, &code);
    if (code <= 0xFFFF) return static_cast<char16_t>(code);
    return cell.width == 2 ? u'\uFF1F' : u'?';
}

}  // namespace

std::uint16_t ConsoleCells::AttributesOf(const Cell& cell) const {
    constexpr unsigned intense = 0x8, underscore = 0x8000;
    const auto& [foreground, background, attributes] = cell.style;
    unsigned ink = options.hasColor && !foreground.isDefault ? ConsoleColor(foreground) : options.plain & 0xFU;
    unsigned paper = options.hasColor && !background.isDefault ? ConsoleColor(background) : options.plain >> 4U & 0xFU;
    if (Has(attributes, Attributes::Bold) && ink != 0) ink |= intense;
    // A highlight must show without colour, and text must not sink into its background with few colours.
    const bool isHighlight = !options.hasColor && !background.isDefault && Brightness(background) >= 128;
    if (ink == paper && foreground != background && !cell.Text().starts_with("\xE2\x96"))
        ink = paper == 0 ? intense : 0;
    if (isHighlight || Has(attributes, Attributes::Reverse)) std::swap(ink, paper);
    return static_cast<std::uint16_t>(ink | paper << 4U | (Has(attributes, Attributes::Underline) ? underscore : 0));
}

std::vector<ConsoleCells::Run> ConsoleCells::Write(const Canvas& canvas) {
    constexpr std::uint16_t leading = 0x100, trailing = 0x200;
    const Size wanted{canvas.Width(), canvas.Height()};
    const bool isWhole = std::exchange(size, wanted) != wanted;
    front.resize(static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height));

    std::vector<Run> runs;
    auto shown = front.begin();
    for (int y = 0; y < size.height; ++y) {
        bool isInRun = false;
        for (int x = -1; const Cell& cell : canvas.Row(y)) {
            ++x;
            const bool isSame = std::exchange(*shown++, cell) == cell && !isWhole;
            if (cell.width == 0) continue;
            if (!std::exchange(isInRun, !isSame) && !isSame) runs.push_back({{x, y}, {}});
            if (isSame) continue;
            std::vector<ConsoleCell>& cells = runs.back().cells;
            cells.push_back({UnitOf(cell), AttributesOf(cell)});
            if (cell.width == 1) continue;
            ConsoleCell second = cells.back();
            cells.back().attributes |= leading;
            second.attributes |= trailing;
            if (!options.repeatsWideCharacters) second.unit = u'\u200B';
            cells.push_back(second);
        }
    }
    return runs;
}

namespace {

constexpr std::uint32_t rightAltBit = 0x1, leftAltBit = 0x2, rightCtrlBit = 0x4, leftCtrlBit = 0x8, shiftBit = 0x10;
constexpr unsigned virtualAlt = 0x12;

Modifiers ModifiersOfControlKeys(std::uint32_t bits) {
    const auto when = [bits](std::uint32_t any, Modifiers held) { return (bits & any) != 0 ? held : Modifiers::None; };
    return when(shiftBit, Modifiers::Shift) | when(leftAltBit | rightAltBit, Modifiers::Alt) |
           when(leftCtrlBit | rightCtrlBit, Modifiers::Ctrl);
}

/// The keys that are the same in every layout.
Key KeyOfVirtualKey(unsigned code) {
    using enum Key;
    constexpr std::array moving{Space, PageUp, PageDown, End, Home, Left, Up, Right, Down};
    constexpr std::array keypad{Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7,
                                Digit8, Digit9, None,   Equal,  Comma,  Minus,  Period, Slash};
    constexpr std::array modifiers{Shift, Ctrl, Alt};
    if (code == 0x08 || code == 0x09 || code == 0x0D || code == 0x1B) return static_cast<Key>(code);
    if (code >= 0x10 && code <= 0x12) return modifiers[code - 0x10];
    if (code >= 0x20 && code <= 0x28) return moving[code - 0x20];
    if (code == 0x2D || code == 0x2E) return code == 0x2D ? Insert : Delete;
    if (code >= 0x60 && code <= 0x6F) return keypad[code - 0x60];
    return code >= 0x70 && code <= 0x7B ? static_cast<Key>(static_cast<unsigned>(F1) + code - 0x70) : None;
}

/// The keys that print, by their place. A keyboard numbers them row by row.
Key KeyOfScanCode(unsigned code) {
    constexpr std::string_view places = R"(  1234567890-=  qwertyuiop[]  asdfghjkl;'` \zxcvbnm,./)";
    return code < places.size() && places[code] != ' ' ? static_cast<Key>(places[code]) : Key::None;
}

Key KeyOfRecord(const ConsoleKey& record) {
    constexpr std::uint32_t enhancedBit = 0x100;
    const Key key = KeyOfVirtualKey(record.virtualKey);
    // The keys for volume and media are enhanced, and have the scan codes of letters.
    return key != Key::None || (record.controlKeys & enhancedBit) != 0 ? key : KeyOfScanCode(record.scanCode);
}

Event TextOf(char32_t character) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    return Event::Text({bytes.begin(), bytes.begin() + length});
}

}  // namespace

char32_t ConsoleInput::Complete(char16_t unit) {
    if (unit == 0) return 0;
    const char32_t first = std::exchange(firstHalf, u'\0');
    if (unit < 0xD800 || unit > 0xDFFF) return unit;
    if (unit < 0xDC00) firstHalf = unit;
    return unit >= 0xDC00 && first != 0 ? 0x10000 + ((first - 0xD800) << 10U) + (unit - 0xDC00U) : 0;
}

std::vector<Event> ConsoleInput::Take(const ConsoleKey& record) {
    std::vector<Event> events;
    const Key key = KeyOfRecord(record);
    Modifiers modifiers = ModifiersOfControlKeys(record.controlKeys);
    // A character that is typed as Alt and a number, or pasted though no key has it, comes as Alt goes up.
    const bool types = record.isDown || record.virtualKey == virtualAlt;
    const char32_t character = types ? Complete(record.unit) : 0;
    const bool prints = character >= ' ' && (character < 0x7F || character > 0x9F);
    // AltGr comes as Ctrl and Alt together.
    if (prints && Has(modifiers, Modifiers::Ctrl | Modifiers::Alt))
        modifiers = ModifiersOfControlKeys(record.controlKeys & shiftBit);
    const bool isText = prints && (!record.isDown || Has(Modifiers::Shift, modifiers));

    for (unsigned stroke = 0; stroke < (record.isDown ? std::max(record.repeats, 1U) : 1); ++stroke) {
        if (key != Key::None) {
            // HeldKeys turns the first repeat into a press.
            keys.Report(record.isDown ? Event::Repeat(key, modifiers) : Event::Release(key, modifiers), events);
        } else if (character != 0 && record.scanCode == 0) {
            // An input method gives only what it has composed, and keeps the keys to itself.
            for (const Chord& chord : KeysThatType(character)) {
                keys.Report(Event::Press(chord.key, chord.modifiers), events);
                keys.Report(Event::Release(chord.key, chord.modifiers), events);
            }
        }
        if (isText) events.push_back(TextOf(character));
    }
    return events;
}

std::vector<Event> ConsoleInput::Take(const ConsoleMouse& record) {
    constexpr std::uint32_t wheelFlag = 0x4, sideWheelFlag = 0x8;
    constexpr int notch = 120;
    const int x = std::clamp(record.position.x, 0, limits::coordinate);
    const int y = std::clamp(record.position.y, 0, limits::coordinate);
    if ((record.flags & sideWheelFlag) != 0) return {};
    if ((record.flags & wheelFlag) != 0) {
        // The high half is the turn, which is positive away from the user.
        wheelRest -= static_cast<std::int16_t>(record.buttons >> 16U);
        const int notches = wheelRest / notch;
        wheelRest %= notch;
        if (notches == 0) return {};
        return {Event::Wheel(notches, x, y)};
    }

    std::vector<Event> events;
    const std::uint32_t changed = std::exchange(buttons, record.buttons) ^ record.buttons;
    constexpr std::array buttonOfBit{Key::MouseLeft, Key::MouseRight, Key::MouseMiddle};
    for (unsigned bit = 0; bit < buttonOfBit.size(); ++bit) {
        if ((changed >> bit & 1U) == 0) continue;
        const auto make = (buttons >> bit & 1U) != 0 ? Event::MousePress : Event::MouseRelease;
        keys.Report(make(buttonOfBit[bit], x, y, ModifiersOfControlKeys(record.controlKeys)), events);
    }
    if (std::exchange(pointer, {x, y}) != Point{x, y} && events.empty()) events.push_back(Event::MouseMove(x, y));
    return events;
}

std::vector<Event> ConsoleInput::TakeFocus(bool hasFocus) {
    if (hasFocus) return {Event::Focus()};
    // The releases would go to another window.
    std::vector<Event> events;
    keys.ReleaseAll(events);
    buttons = 0;
    events.push_back(Event::Blur());
    return events;
}

}  // namespace tactus::detail
