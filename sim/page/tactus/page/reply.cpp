#include <algorithm>
#include <utility>

#include <tactus/page/reply.hpp>

namespace tactus::detail {

Canvas CanvasFor(Size screen) {
    constexpr Size largest{500, 250};
    return {std::clamp(screen.width, 1, largest.width), std::clamp(screen.height, 1, largest.height)};
}

PageReply PictureOf(const Canvas& canvas) {
    constexpr Color defaultText{0xDDE3F4}, defaultGround{0x0E1220};
    PageReply reply;
    std::string texts;
    const auto put = [&](Color color, std::uint8_t last) {
        for (const std::uint8_t byte : {color.red, color.green, color.blue, last})
            reply.bytes += static_cast<char>(byte);
    };
    for (int y = 0; y < canvas.Height(); ++y) {
        for (const Cell& cell : canvas.Row(y)) {
            Color text = cell.style.foreground.isDefault ? defaultText : cell.style.foreground;
            Color ground = cell.style.background.isDefault ? defaultGround : cell.style.background;
            if (Has(cell.style.attributes, Attributes::Dim)) text = Mix(text, ground, 0.5);
            if (Has(cell.style.attributes, Attributes::Reverse)) std::swap(text, ground);
            put(text, static_cast<std::uint8_t>(cell.style.attributes));
            put(ground, cell.width);
            texts.append(cell.Text()) += '\n';
        }
    }
    reply.bytes += texts;
    reply.facts.Add("columns", canvas.Width()).Add("rows", canvas.Height());
    return reply;
}

}  // namespace tactus::detail
