#pragma once

#include <memory>
#include <string>

#include <vterm.h>

#include <tactus/canvas/canvas.hpp>

namespace tactus::test {

/// libvterm: another's reading of the bytes that are written.
class Emulator {
public:
    Emulator(int width, int height) : terminal(vterm_new(height, width), vterm_free) {
        vterm_set_utf8(terminal.get(), 1);
        vterm_screen_reset(screen, 1);
        Take("\x1b[?7l");
    }

    /// The bytes are passed on together, since libvterm joins a mark to its letter only within one write.
    void Take(std::string_view bytes) { waiting += bytes; }
    void Resize(int width, int height) {
        Settle();
        vterm_set_size(terminal.get(), height, width);
    }

    /// The first cell that is not as on the canvas; empty if there is none.
    std::string Difference(const Canvas& canvas) {
        Settle();
        for (int y = 0; y < canvas.Height(); ++y) {
            for (int x = 0; x < canvas.Width(); x += canvas.At(x, y).width) {
                VTermScreenCell shown{};
                vterm_screen_get_cell(screen, {y, x}, &shown);
                const std::string text = TextAt(x, y, canvas.At(x, y).width);
                if (text == canvas.At(x, y).Text() && Looks(shown, canvas.At(x, y))) continue;
                return std::to_string(x) + ',' + std::to_string(y) + " shows \"" + text + "\" in\n" + canvas.ToText();
            }
        }
        return {};
    }

private:
    void Settle() {
        vterm_input_write(terminal.get(), waiting.data(), waiting.size());
        waiting.clear();
    }

    std::string TextAt(int x, int y, int width) {
        std::string text(64, '\0');
        text.resize(vterm_screen_get_text(screen, text.data(), text.size(), {y, y + 1, x, x + width}));
        return text.empty() ? " " : text;
    }

    static Color ColorOf(const VTermColor& color) {
        if (VTERM_COLOR_IS_DEFAULT_FG(&color) || VTERM_COLOR_IS_DEFAULT_BG(&color)) return {};
        return {color.rgb.red, color.rgb.green, color.rgb.blue};
    }

    static bool Looks(const VTermScreenCell& shown, const Cell& cell) {
        const auto agrees = [&](unsigned flag, Attributes wanted) {
            return (flag != 0) == Has(cell.style.attributes, wanted);
        };
        const VTermScreenCellAttrs& flags = shown.attrs;
        const bool hasInk = cell.Text() != " " || flags.underline != 0 || flags.reverse != 0 || flags.strike != 0;
        // A halfwidth kana and its sound mark are one cell here and two there.
        return (static_cast<unsigned char>(shown.width) == cell.width || cell.Text() == "ｶﾞ") &&
               ColorOf(shown.bg) == cell.style.background && agrees(flags.underline, Attributes::Underline) &&
               agrees(flags.reverse, Attributes::Reverse) && agrees(flags.strike, Attributes::Strike) &&
               (!hasInk || (ColorOf(shown.fg) == cell.style.foreground && agrees(flags.bold, Attributes::Bold) &&
                            agrees(flags.italic, Attributes::Italic)));
    }

    std::unique_ptr<VTerm, void (*)(VTerm*)> terminal;
    VTermScreen* screen = vterm_obtain_screen(terminal.get());
    std::string waiting;
};

}  // namespace tactus::test
