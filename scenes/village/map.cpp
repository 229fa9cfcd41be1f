#include <algorithm>
#include <span>

#include <fmt/format.h>

#include <scenes/village/map.hpp>

namespace village {

using namespace tactus;

namespace {

constexpr std::size_t longestSide = 10'000;

/// The rows of tiles, each with the number of its line. Spaces are tiles as far as the widest row reaches, and a row of
/// nothing else is that wide, unless it lies above or below the map.
std::vector<std::pair<std::size_t, std::string>> ReadRows(std::string_view text, const std::string& source) {
    const auto visibleWidth = [](std::string_view row) { return row.find_last_not_of(" \t") + 1; };
    std::vector<std::pair<std::size_t, std::string>> rows;
    std::size_t width = 0;
    for (const TextLine& line : SplitRows(text, source)) {
        const std::size_t visible = visibleWidth(line.text);
        if (visible == 0 ? rows.empty() : line.text[line.text.find_first_not_of(" \t")] == ';') continue;
        rows.emplace_back(line.number, line.text.substr(0, line.text.find('\t', visible)));
        width = std::max(width, visible);
    }
    while (!rows.empty() && visibleWidth(rows.back().second) == 0) rows.pop_back();
    // One tile past the limit is enough to have the map refused.
    for (auto& [line, row] : std::span{rows}.first(std::min(rows.size(), longestSide + 1))) {
        if (row.size() > width || visibleWidth(row) == 0) row.resize(std::min(width, longestSide + 1), ' ');
    }
    return rows;
}

}  // namespace

Map::Map(std::string_view text, const std::string& source) {
    constexpr std::string_view tiles = "#^T~.=+@$IV1234";

    std::size_t startLine = 0;
    for (const auto& [line, tilesOfRow] : ReadRows(text, source)) {
        std::string& row = rows.emplace_back(tilesOfRow);
        if (row.size() > longestSide || rows.size() > longestSide) {
            throw InputError(source, line, fmt::format("a map can have at most {} tiles a side", longestSide));
        }
        for (Point place{0, size.height++}; char& tile : row) {
            if (tile >= 'a' && tile <= 'z') tile = static_cast<char>(tile - 'a' + 'A');
            if (tile == ' ') tile = grass;
            if (tiles.find(tile) == std::string_view::npos) {
                throw InputError(
                    source, line,
                    fmt::format("column {} is none of the tiles {}; a comment begins with ;", place.x + 1, tiles));
            }
            if (tile == '@' && startLine != 0) {
                throw InputError(source, line, fmt::format("a second start, @; the first is in line {}", startLine));
            }
            if (tile == '@') std::tie(start, startLine, tile) = std::tuple{place, line, grass};
            if (tile == villager) villagers.push_back(place);
            size.width = std::max(size.width, ++place.x);
        }
    }
    if (startLine == 0) throw InputError(source, 1, "the map has no start; mark one with @");
}

char Map::At(Point place) const {
    const auto column = static_cast<std::size_t>(place.x);
    const auto row = static_cast<std::size_t>(place.y);
    return row < rows.size() && column < rows[row].size() ? rows[row][column] : wall;
}

int Map::MonsterAt(Point place) const { return At(place) >= '1' && At(place) <= '4' ? At(place) - '1' : -1; }

bool Map::IsOpen(Point place) const {
    return At(place) == grass || At(place) == '=' || At(place) == door || MonsterAt(place) >= 0;
}

std::size_t Map::VillagerNumber(Point place) const {
    return static_cast<std::size_t>(std::ranges::find(villagers, place) - villagers.begin());
}

}  // namespace village
