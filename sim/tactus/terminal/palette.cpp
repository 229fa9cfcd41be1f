#include <algorithm>
#include <array>

#include <tactus/terminal/palette.hpp>

namespace tactus::detail {

ColorDepth ChooseColorDepth(std::string_view term, std::string_view colorTerm, std::string_view noColor) {
    const auto termHas = [&](std::string_view part) { return term.find(part) != std::string_view::npos; };
    // DEC's terminals, such as vt100; GNOME's is vte.
    const bool isDec = term.starts_with("vt") && term.find_first_of("0123456789") == 2;
    if (!noColor.empty() || term == "dumb" || isDec || term.ends_with("-mono") || term.ends_with("-m"))
        return ColorDepth::None;
    // ssh passes TERM on, but not COLORTERM.
    constexpr std::array fullTerms{"-direct", "kitty", "alacritty", "foot", "ghostty", "wezterm"};
    if (colorTerm == "truecolor" || colorTerm == "24bit" || std::ranges::any_of(fullTerms, termHas)) {
        return ColorDepth::Full;
    }
    return termHas("256color") ? ColorDepth::Indexed : ColorDepth::Sixteen;
}

int NearestOf256(Color color) {
    const auto distanceTo = [&](int red, int green, int blue) {
        const auto square = [](int value) { return value * value; };
        return square(color.red - red) + square(color.green - green) + square(color.blue - blue);
    };
    // A cube with the levels 0, 95, 135, 175, 215 and 255, and then 24 greys from 8 to 238.
    const auto stepOf = [](int value) { return value < 48 ? 0 : std::max(1, (value - 35) / 40); };
    const auto levelOf = [](int step) { return step == 0 ? 0 : 55 + 40 * step; };
    const int red = stepOf(color.red), green = stepOf(color.green), blue = stepOf(color.blue);
    const int greyStep = std::clamp((color.red + color.green + color.blue - 9) / 30, 0, 23);
    const int grey = 8 + 10 * greyStep;
    if (distanceTo(grey, grey, grey) < distanceTo(levelOf(red), levelOf(green), levelOf(blue))) return 232 + greyStep;
    return 16 + 36 * red + 6 * green + blue;
}

int NearestOf16(Color color) {
    const int least = std::min({color.red, color.green, color.blue});
    const int most = std::max({color.red, color.green, color.blue});
    if (most < 64) return 0;
    if (most - least < 48) return most < 160 ? 8 : most < 232 ? 7 : 15;
    const auto lit = [&](int value) { return 2 * value > least + most ? 1 : 0; };
    return lit(color.red) + 2 * lit(color.green) + 4 * lit(color.blue) + (most >= 224 ? 8 : 0);
}

int Brightness(Color color) { return (299 * color.red + 587 * color.green + 114 * color.blue) / 1000; }

}  // namespace tactus::detail
