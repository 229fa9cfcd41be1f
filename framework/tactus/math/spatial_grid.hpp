#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <tactus/core/error.hpp>
#include <tactus/math/eigen.hpp>

namespace tactus {

/// Finds the points that lie near a place, in a world of any size. It is derived data: build it in the step that uses
/// it, and leave it out of TACTUS_STATE. Any number of threads may search it at once.
template <int dimensions>
class SpatialGrid {
public:
    using Position = Eigen::Matrix<double, dimensions, 1>;

    /// Takes a copy of each item's position. A search is fastest when `cellSize` is about its radius. An item with a
    /// coordinate that is not finite is near nothing.
    template <class Items, class PositionOf = std::identity>
    void Build(const Items& items, double cellSize, PositionOf positionOf = {}) {
        if (!std::isnormal(cellSize) || cellSize < 0) throw Error("a SpatialGrid's cells need a finite size above 0");
        if (std::size(items) > mostItems) throw Error("a SpatialGrid holds at most 100,000,000 items");
        cellsInUnit = 1 / cellSize;
        unsorted.resize(std::size(items));
        Position least = Position::Constant(std::numeric_limits<double>::max()), most = -least;
        std::size_t kept = 0;
        for (std::uint32_t index = 0; const auto& item : items) {
            const Position position = std::invoke(positionOf, item);
            unsorted[kept] = {position, index++};
            if (!position.allFinite()) continue;
            least = least.cwiseMin(position);
            most = most.cwiseMax(position);
            ++kept;
        }
        unsorted.resize(kept);
        starts.resize(ChooseSides(least, most) + 1);
        const std::uint64_t crowding = CountByCell([&](const Cell& cell) { return WrappedPlace(cell, {}); });
        // Far cells that share a place in the table make a search slow. A lattice can put all of them in one.
        isScattered = isWrapped && crowding > 16 * kept;
        if (isScattered) {
            isScattered = 4 * CountByCell([&](const Cell& cell) { return ScatteredPlace(cell); }) < crowding;
            if (!isScattered) CountByCell([&](const Cell& cell) { return WrappedPlace(cell, {}); });
        }
        SortByCell();
    }

    /// Calls `visit(index)` for each item that is at most `radius` from `center`, in an order that depends only on the
    /// arguments here and those of Build.
    template <class Visit>
    void ForEachNear(const Position& center, double radius, Visit visit) const {
        if (!(radius >= 0)) throw Error("ForEachNear needs a radius of 0 or more");
        if (entries.empty() || !center.allFinite()) return;
        if (isScattered) [[unlikely]] {
            for (const std::uint64_t found : FindScattered(center, radius))
                visit(static_cast<std::size_t>(found & 0xFFFF'FFFF));
            return;
        }
        ForEachRun<dimensions - 1>(center, radius, 0, [&](std::size_t firstCell, std::size_t endCell) {
            for (std::size_t at = starts[firstCell], end = starts[endCell]; at < end; ++at) {
                if (SquaredDistance(entries[at].position, center) <= radius * radius)
                    visit(std::size_t{entries[at].index});
            }
        });
    }

private:
    static constexpr std::size_t mostItems = 100'000'000;

    using Cell = std::array<std::uint64_t, std::size_t{dimensions}>;
    /// Each holds the rank of an item's cell in the order of a search, and below that the item's index.
    using Found = boost::container::small_vector<std::uint64_t, 64>;

    struct Entry {
        Position position;
        std::uint32_t index = 0;
        std::uint32_t cell = 0;
    };

    /// Not Eigen's, whose order of adding depends on its version.
    static double SquaredDistance(const Position& from, const Position& to) {
        double sum = (from[0] - to[0]) * (from[0] - to[0]);
        for (int axis = 1; axis < dimensions; ++axis) sum += (from[axis] - to[axis]) * (from[axis] - to[axis]);
        return sum;
    }

    /// The cell along an axis, counted from far below 0 so that cutting off the fraction rounds down.
    [[nodiscard]] std::uint64_t CellOf(double coordinate) const {
        constexpr double farthest = 0x1p44;
        return static_cast<std::uint64_t>(
            static_cast<std::int64_t>(std::clamp(coordinate * cellsInUnit, -farthest, farthest) + farthest));
    }

    [[nodiscard]] Cell CellAt(const Position& position, double shift = 0) const {
        Cell cell{};
        for (int axis = 0; std::uint64_t& coordinate : cell) coordinate = CellOf(position[axis++] + shift);
        return cell;
    }

    /// A little wider than the radius, since a distance that is rounded may count as within that.
    static double ReachOf(double radius) { return radius * (1 + 0x1p-40); }

    /// The table wraps around along each axis, so its size follows the number of items, however far apart they lie.
    /// Gives its number of cells.
    std::size_t ChooseSides(const Position& least, const Position& most) {
        lowest = CellAt(least);
        highest = CellAt(most);
        for (std::size_t axis = 0; axis < sides.size(); ++axis)
            sides[axis] = unsorted.empty() ? 1 : std::bit_ceil(highest[axis] - lowest[axis] + 1);
        const auto cells = [&] {
            return std::accumulate(sides.begin(), sides.end(), 1.0, [](double product, std::uint64_t side) {
                return product * static_cast<double>(side);
            });
        };
        const auto mostCells = static_cast<double>(4 * unsorted.size() + 1);
        isWrapped = cells() > mostCells;
        while (cells() > mostCells) *std::ranges::max_element(sides) /= 2;
        return static_cast<std::size_t>(cells());
    }

    /// The cell's place in a table that wraps around, and begins at `origin`.
    [[nodiscard]] std::uint64_t WrappedPlace(const Cell& cell, const Cell& origin) const {
        std::uint64_t place = 0;
        for (std::size_t axis = sides.size(); axis-- > 0;)
            place = place * sides[axis] + ((cell[axis] - origin[axis]) & (sides[axis] - 1));
        return place;
    }

    /// A hash of the cell, under which a few neighbours along the first axis stay together.
    [[nodiscard]] std::uint64_t ScatteredPlace(const Cell& cell) const {
        std::uint64_t bits = 0;
        for (std::size_t axis = 0; axis < cell.size(); ++axis)
            bits = ((bits ^ (bits >> 32U)) + (cell[axis] >> (axis == 0 ? 3U : 0U))) * 0x9E37'79B9'7F4A'7C15U;
        return ((bits >> 32U) + (cell[0] & 7U)) & (starts.size() - 2);
    }

    /// Gives each item its place in the table, and counts them there. Returns how many pairs of items share a place.
    template <class PlaceOf>
    std::uint64_t CountByCell(PlaceOf placeOf) {
        std::ranges::fill(starts, 0);
        std::uint64_t pairs = 0;
        for (Entry& entry : unsorted) {
            entry.cell = static_cast<std::uint32_t>(placeOf(CellAt(entry.position)));
            pairs += starts[entry.cell]++;
        }
        return pairs;
    }

    /// Finds the items in a scattered table, and puts them in the order that a wrapped one would give.
    [[nodiscard]] Found FindScattered(const Position& center, double radius) const {
        Found found;
        const Cell origin = CellAt(center, -ReachOf(radius));
        const auto search = [&](std::size_t first, std::size_t end) {
            for (; first < end; ++first) {
                const Entry& entry = entries[first];
                if (SquaredDistance(entry.position, center) <= radius * radius)
                    found.push_back(WrappedPlace(CellAt(entry.position), origin) << 32U | entry.index);
            }
        };
        Cell low = origin, high = CellAt(center, ReachOf(radius));
        double cells = 1;
        for (std::size_t axis = 0; axis < low.size(); ++axis) {
            low[axis] = std::max(low[axis], lowest[axis]);
            high[axis] = std::min(high[axis], highest[axis]);
            if (low[axis] > high[axis]) return found;
            cells *= static_cast<double>(high[axis] - low[axis] + 1);
        }
        if (cells > static_cast<double>(entries.size())) search(0, entries.size());
        for (Cell cell = low; cells <= static_cast<double>(entries.size());) {
            const auto place = static_cast<std::size_t>(ScatteredPlace(cell));
            search(starts[place], starts[place + 1]);
            std::size_t axis = 0;
            for (; axis < cell.size() && cell[axis]++ == high[axis]; ++axis) cell[axis] = low[axis];
            if (axis == cell.size()) break;
        }
        if (found.size() < 2) return found;
        // Two of the cells may have one hash.
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
        return found;
    }

    /// The rest of a counting sort, which keeps the items of a cell in order.
    void SortByCell() {
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        entries.resize(unsorted.size());
        for (auto entry = unsorted.rbegin(); entry != unsorted.rend(); ++entry) entries[--starts[entry->cell]] = *entry;
    }

    /// Visits each run of cells along the first axis that the search may reach.
    template <int axis, class VisitRun>
    void ForEachRun(const Position& center, double radius, std::size_t outer, const VisitRun& visit) const {
        const double reach = ReachOf(radius);
        const auto side = static_cast<std::size_t>(sides[axis]);
        const std::uint64_t low = CellOf(center[axis] - reach);
        const auto count =
            static_cast<std::size_t>(std::min<std::uint64_t>(CellOf(center[axis] + reach) - low + 1, side));
        const auto first = static_cast<std::size_t>(low & (side - 1));
        if constexpr (axis > 0) {
            for (std::size_t cell = first; cell < first + count; ++cell)
                ForEachRun<axis - 1>(center, radius, outer * side + (cell & (side - 1)), visit);
        } else {
            for (std::size_t from = first, left = count; left > 0; from = 0) {
                const std::size_t length = std::min(left, side - from);
                visit(outer * side + from, outer * side + from + length);
                left -= length;
            }
        }
    }

    double cellsInUnit = 1;
    /// Each is a power of two.
    Cell sides{};
    /// The corners of the box of cells that holds every item.
    Cell lowest{}, highest{};
    /// The table is smaller than that box. Its places come from a hash if it is scattered too.
    bool isWrapped = false, isScattered = false;
    /// By cell, with where each cell's begin.
    std::vector<Entry> entries;
    std::vector<std::uint32_t> starts;
    /// Kept for its memory.
    std::vector<Entry> unsorted;
};

}  // namespace tactus
