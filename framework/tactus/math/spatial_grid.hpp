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
        starts.assign(ChooseSides(least, most) + 1, 0);
        SortByCell();
    }

    /// Calls `visit(index)` for each item that is at most `radius` from `center`, in an order that depends only on the
    /// arguments here and those of Build.
    template <class Visit>
    void ForEachNear(const Position& center, double radius, Visit visit) const {
        if (!(radius >= 0)) throw Error("ForEachNear needs a radius of 0 or more");
        if (entries.empty() || !center.allFinite()) return;
        ForEachRun<dimensions - 1>(center, radius, 0, [&](std::size_t firstCell, std::size_t endCell) {
            for (std::size_t at = starts[firstCell], end = starts[endCell]; at < end; ++at) {
                if (SquaredDistance(entries[at].position, center) <= radius * radius)
                    visit(std::size_t{entries[at].index});
            }
        });
    }

private:
    static constexpr std::size_t mostItems = 100'000'000;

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

    /// The table wraps around along each axis, so its size follows the number of items, however far apart they lie.
    /// Gives its number of cells.
    std::size_t ChooseSides(const Position& least, const Position& most) {
        for (int axis = 0; std::uint64_t& side : sides) {
            side = unsorted.empty() ? 1 : std::bit_ceil(CellOf(most[axis]) - CellOf(least[axis]) + 1);
            ++axis;
        }
        const auto cells = [&] {
            return std::accumulate(sides.begin(), sides.end(), 1.0, [](double product, std::uint64_t side) {
                return product * static_cast<double>(side);
            });
        };
        while (cells() > static_cast<double>(4 * unsorted.size() + 1)) *std::ranges::max_element(sides) /= 2;
        return static_cast<std::size_t>(cells());
    }

    /// A counting sort, which keeps the items of a cell in order.
    void SortByCell() {
        for (Entry& entry : unsorted) {
            std::uint64_t cell = 0;
            for (int axis = dimensions - 1; axis >= 0; --axis) {
                const std::uint64_t side = sides[static_cast<std::size_t>(axis)];
                cell = cell * side + (CellOf(entry.position[axis]) & (side - 1));
            }
            entry.cell = static_cast<std::uint32_t>(cell);
            ++starts[entry.cell];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        entries.resize(unsorted.size());
        for (auto entry = unsorted.rbegin(); entry != unsorted.rend(); ++entry) entries[--starts[entry->cell]] = *entry;
    }

    /// Visits each run of cells along the first axis that the search may reach.
    template <int axis, class VisitRun>
    void ForEachRun(const Position& center, double radius, std::size_t outer, const VisitRun& visit) const {
        // A little wider, since a distance that is rounded may count as within the radius.
        const double reach = radius * (1 + 0x1p-40);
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
    std::array<std::uint64_t, std::size_t{dimensions}> sides{};
    /// By cell, with where each cell's begin.
    std::vector<Entry> entries;
    std::vector<std::uint32_t> starts;
    /// Kept for its memory.
    std::vector<Entry> unsorted;
};

}  // namespace tactus
