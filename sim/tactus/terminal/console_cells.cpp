#include <utility>

#include <utf8proc.h>

#include <tactus/terminal/console_cells.hpp>
#include <tactus/terminal/palette.hpp>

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

}  // namespace tactus::detail
