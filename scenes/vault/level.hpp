#pragma once

#include <tactus/tactus.hpp>

namespace scenes::vault {

/// The tiles of a level, and where its things begin. A tile is one unit square, and y grows downwards.
struct Level {
    Level() = default;
    /// Throws InputError, with the line, for a level that cannot be played.
    Level(std::string_view text, const std::string& source);

    /// Beyond the sides there is wall, and above and below there is air.
    [[nodiscard]] char At(int x, int y) const;
    [[nodiscard]] int Height() const { return static_cast<int>(rows.size()); }

    std::vector<std::string> rows;
    int width = 0;
    tactus::Point start;
    std::vector<tactus::Point> coins, enemies;
};

}  // namespace scenes::vault
