#include "screen.hpp"

#include <array>
#include <bit>

#include <tactus/canvas/canvas.hpp>
#include <tactus/engine/simulation.hpp>

#include "objects.hpp"

namespace tactus::python {
namespace {

Canvas Draw(const SceneManager& manager) {
    const Size size = detail::SimulationOf(manager).ScreenSize();
    Canvas canvas{size.width, size.height};
    manager.Render(canvas);
    return canvas;
}

std::string CodesOf(const Style& style) {
    std::string codes = "\x1b[0";
    for (unsigned bit = 1; const char* code : {";1", ";2", ";3", ";4", ";7", ";9"}) {
        if (Has(style.attributes, static_cast<Attributes>(std::exchange(bit, 2 * bit)))) codes += code;
    }
    for (const auto& [lead, color] : {std::pair{";38;2", style.foreground}, {";48;2", style.background}}) {
        if (color.isDefault) continue;
        codes += lead;
        for (const int part : {color.red, color.green, color.blue}) codes += ';' + std::to_string(part);
    }
    return codes + 'm';
}

std::int32_t FirstCodePoint(std::string_view text) {
    if (text.empty()) return 0;
    const auto lead = static_cast<unsigned char>(text[0]);
    const int length = std::countl_one(lead);
    std::int32_t point = lead & (0x7f >> length);
    for (int place = 1; place < length; ++place) point = point << 6 | (text[static_cast<std::size_t>(place)] & 0x3f);
    return point;
}

std::int32_t Packed(Color color) { return color.isDefault ? -1 : color.red << 16 | color.green << 8 | color.blue; }

}  // namespace

nb::object ScreenText(const SceneManager& manager, bool color) {
    const Canvas canvas = Draw(manager);
    if (!color) return ToText(canvas.ToText());
    std::string text;
    for (int y = 0; y < canvas.Height(); ++y) {
        Style style;
        for (const Cell& cell : canvas.Row(y)) {
            if (cell.style != style) text += CodesOf(style = cell.style);
            text += cell.Text();
        }
        text += style == Style{} ? "\n" : "\x1b[0m\n";
    }
    return ToText(text);
}

nb::object ScreenCells(const SceneManager& manager) {
    const Canvas canvas = Draw(manager);
    const std::array shape{static_cast<std::size_t>(canvas.Height()), static_cast<std::size_t>(canvas.Width()),
                           std::size_t{4}};
    const NewArray made{detail::NumberType::Int32, shape};
    auto* out = static_cast<std::int32_t*>(made.data);
    for (int y = 0; y < canvas.Height(); ++y) {
        for (const Cell& cell : canvas.Row(y)) {
            *out++ = FirstCodePoint(cell.Text());
            *out++ = Packed(cell.style.foreground);
            *out++ = Packed(cell.style.background);
            *out++ = static_cast<std::int32_t>(cell.style.attributes);
        }
    }
    return made.array;
}

}  // namespace tactus::python
