#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include <tactus/canvas/style.hpp>

namespace tactus {

/// One column of one row. A wide character fills two: a cell of width 2, and then, in the same style, one of width 0.
struct Cell {
    /// One character as a reader sees it, with its marks, in UTF-8. Never a control code; empty at width 0.
    [[nodiscard]] std::string_view Text() const { return {bytes.data(), length}; }

    bool operator==(const Cell& other) const { return std::memcmp(this, &other, sizeof(Cell)) == 0; }

    Style style{};
    std::uint8_t width = 1;
    std::uint8_t length = 1;
    /// Zero past `length`. The longest emoji has 35 bytes; marks that do not fit are left off.
    std::array<char, 37> bytes{' '};
};
static_assert(std::is_trivially_copyable_v<Cell> && std::has_unique_object_representations_v<Cell>);

}  // namespace tactus
