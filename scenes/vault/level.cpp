#include <fmt/format.h>

#include <scenes/vault/level.hpp>

namespace scenes::vault {

using namespace tactus;

Level::Level(std::string_view text, const std::string& source) {
    constexpr std::string_view tiles = " #@kDXceo";
    constexpr int longestSide = 2000;
    int starts = 0;
    for (const TextLine& line : SplitRows(text, source)) {
        std::string& row = rows.emplace_back(line.text.substr(0, line.text.find_last_not_of(" \t") + 1));
        if (Height() > longestSide || row.size() > longestSide)
            throw InputError(fmt::format("{}: a level can be at most {} tiles wide and high", source, longestSide));
        width = std::max(width, static_cast<int>(row.size()));
        for (int x = 0; char& tile : row) {
            const Point place{x++, Height() - 1};
            if (tiles.find(tile) == std::string_view::npos) {
                throw InputError(fmt::format("{}:{}: column {} has no tile; use a space or one of {}", source,
                                             line.number, x, tiles.substr(1)));
            }
            if (tile == '@') start = place, ++starts;
            if (tile == 'o') coins.push_back(place);
            if (tile == 'e') enemies.push_back(place);
        }
    }
    if (starts != 1)
        throw InputError(fmt::format("{}: a level needs one start, written @, and this has {}", source, starts));
}

char Level::At(int x, int y) const {
    if (x < 0 || x >= width) return '#';
    if (y < 0 || y >= Height()) return ' ';
    const std::string& row = rows[static_cast<std::size_t>(y)];
    return x < std::ssize(row) ? row[static_cast<std::size_t>(x)] : ' ';
}

}  // namespace scenes::vault
