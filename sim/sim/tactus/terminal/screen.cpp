#include <algorithm>
#include <array>
#include <charconv>

#include <tactus/terminal/screen.hpp>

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

namespace {

constexpr std::string_view beginFrame = "\x1b[?2026h";
constexpr std::string_view endFrame = "\x1b[?2026l";
/// So few bytes arrive together, and cannot tear.
constexpr std::size_t unsynchronizedBytes = 64;
/// Room for a screen in which every cell has two colours of its own.
constexpr std::size_t reservedPerCell = 48;

constexpr std::array<std::pair<Attributes, int>, 6> attributeCodes{{{Attributes::Bold, 1},
                                                                    {Attributes::Dim, 2},
                                                                    {Attributes::Italic, 3},
                                                                    {Attributes::Underline, 4},
                                                                    {Attributes::Reverse, 7},
                                                                    {Attributes::Strike, 9}}};

/// Terminals disagree on the width of an emoji made of several code points.
bool MaySpill(const Cell& cell) { return cell.width == 2 && cell.length > 4; }

bool MarksASpace(Attributes attributes) {
    return Has(attributes, Attributes::Underline) || Has(attributes, Attributes::Reverse) ||
           Has(attributes, Attributes::Strike);
}

}  // namespace

std::string_view ScreenWriter::Write(const Canvas& canvas) {
    bytes = beginFrame;
    if (const Size wanted{canvas.Width(), canvas.Height()}; size != wanted) ClearScreen(wanted);
    for (int y = 0; y < canvas.Height(); ++y) WriteRow(y, canvas.Row(y));
    if (bytes.size() <= beginFrame.size() + unsynchronizedBytes)
        return std::string_view{bytes}.substr(beginFrame.size());
    return bytes += endFrame;
}

void ScreenWriter::ClearScreen(Size newSize) {
    size = newSize;
    front.assign(static_cast<std::size_t>(newSize.width) * static_cast<std::size_t>(newSize.height), Cell{});
    bytes.reserve((front.size() + 1) * reservedPerCell);
    bytes += "\x1b[m\x1b[2J";
    pen = {};
    cursor = {-1, -1};
}

void ScreenWriter::WriteRow(int y, std::span<const Cell> row) {
    if (row.empty()) return;
    Cell* shown = &front[static_cast<std::size_t>(y) * row.size()];
    if (std::memcmp(shown, row.data(), row.size_bytes()) == 0) return;
    bool spilled = false;
    for (std::size_t x = 0; x < row.size(); ++x) {
        if (row[x] == shown[x] && !spilled) continue;
        shown[x] = row[x];
        if (row[x].width > 0) WriteCell({static_cast<int>(x), y}, row[x]);
        spilled = spilled || MaySpill(row[x]);
    }
}

void ScreenWriter::WriteCell(Point place, const Cell& cell) {
    MoveTo(place);
    Use(PenFor(cell));
    const bool widthIsSure = cell.length <= 3;
    // Where the terminal makes it narrow, its second column must not keep what was there.
    if (!widthIsSure && cell.width == 2) bytes += "\x1b[2X";
    bytes += cell.Text();
    cursor.x = widthIsSure && place.x + cell.width < size->width ? place.x + cell.width : -1;
}

void ScreenWriter::MoveTo(Point place) {
    if (place == cursor) return;
    bytes += "\x1b[";
    if (place.y != cursor.y) AppendNumber(place.y + 1, ';');
    AppendNumber(place.x + 1, place.y != cursor.y ? 'H' : 'G');
    cursor = place;
}

int ScreenWriter::CodeOf(Color color) const {
    if (color.isDefault || depth == ColorDepth::None) return Pen::ownColor;
    if (depth == ColorDepth::Full) return color.red << 16 | color.green << 8 | color.blue;
    return depth == ColorDepth::Indexed ? NearestOf256(color) : NearestOf16(color);
}

ScreenWriter::Pen ScreenWriter::PenFor(const Cell& cell) const {
    const auto& [foreground, background, attributes] = cell.style;
    Pen wanted{CodeOf(foreground), CodeOf(background), attributes};
    // A highlight must show without colour, and text must not sink into its background with few colours.
    if (depth == ColorDepth::None && !background.isDefault && Brightness(background) >= 128) {
        wanted.attributes = attributes | Attributes::Reverse;
    }
    const bool isBlock = cell.Text().starts_with("\xE2\x96");
    if (depth == ColorDepth::Sixteen && wanted.foreground == wanted.background && foreground != background &&
        !isBlock) {
        wanted.foreground = wanted.background == 0 ? 8 : 0;
    }
    if (cell.Text() == " " && !MarksASpace(wanted.attributes) && !MarksASpace(pen.attributes)) {
        return {pen.foreground, wanted.background, pen.attributes};
    }
    return wanted;
}

void ScreenWriter::Use(const Pen& wanted) {
    if (wanted == pen) return;
    bytes += "\x1b[";
    if (!Has(wanted.attributes, pen.attributes)) {
        AppendNumber(0, ';');
        pen = {};
    }
    for (const auto& [attribute, code] : attributeCodes) {
        if (Has(wanted.attributes, attribute) && !Has(pen.attributes, attribute)) AppendNumber(code, ';');
    }
    if (wanted.foreground != pen.foreground) AppendColor(30, wanted.foreground);
    if (wanted.background != pen.background) AppendColor(40, wanted.background);
    bytes.back() = 'm';
    pen = wanted;
}

void ScreenWriter::AppendColor(int base, int code) {
    if (code == Pen::ownColor) return AppendNumber(base + 9, ';');
    if (depth == ColorDepth::Sixteen) return AppendNumber(code < 8 ? base + code : base + 60 + code - 8, ';');
    if (depth == ColorDepth::Indexed) {
        for (const int number : {base + 8, 5, code}) AppendNumber(number, ';');
    } else {
        for (const int number : {base + 8, 2, code >> 16, code >> 8 & 255, code & 255}) AppendNumber(number, ';');
    }
}

void ScreenWriter::AppendNumber(int number, char after) {
    std::array<char, 12> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    bytes.append(digits.data(), static_cast<std::size_t>(end - digits.data())) += after;
}

Canvas& Screen::NewFrame(Size size) {
    back.Resize(size.width, size.height);
    isDirty = true;
    return back;
}

bool Screen::Flush() {
    while (!unsent.empty() || isDirty) {
        if (unsent.empty()) {
            unsent = writer.Write(back);
            isDirty = false;
        } else if (const std::size_t taken = sink(unsent); taken > 0) {
            unsent.remove_prefix(taken);
        } else {
            return false;
        }
    }
    return true;
}

void Screen::Repaint() {
    writer.Forget();
    isDirty = true;
}

void Screen::Restart() {
    unsent = {};
    Repaint();
}

}  // namespace tactus::detail
