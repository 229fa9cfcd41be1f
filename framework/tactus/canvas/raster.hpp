#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>

#include <tactus/canvas/cell.hpp>

namespace tactus::detail {

constexpr int Saturate(std::int64_t value) {
    using Limits = std::numeric_limits<int>;
    return static_cast<int>(std::clamp<std::int64_t>(value, Limits::min(), Limits::max()));
}

Rect Intersection(Rect first, Rect second);

/// Calls `plot(x, y)` for the points of a line that lie in `clip`, in a time that depends on the size of `clip` alone.
/// The points are the same from either end.
template <class Plot>
void WalkLine(Point from, Point to, Rect clip, const Plot& plot) {
    const bool steep = std::abs(std::int64_t{to.y} - from.y) > std::abs(std::int64_t{to.x} - from.x);
    if (steep) {
        from = {from.y, from.x};
        to = {to.y, to.x};
        clip = {clip.y, clip.x, clip.height, clip.width};
    }
    if (from.x > to.x) std::swap(from, to);
    const auto run = static_cast<std::uint64_t>(std::max<std::int64_t>(std::int64_t{to.x} - from.x, 1));
    const auto rise = static_cast<std::uint64_t>(std::abs(std::int64_t{to.y} - from.y));
    const std::int64_t last = std::min<std::int64_t>(to.x, std::int64_t{clip.x} + clip.width - 1);
    for (std::int64_t x = std::max(from.x, clip.x); x <= last; ++x) {
        const auto risen = static_cast<std::int64_t>((static_cast<std::uint64_t>(x - from.x) * rise + run / 2) / run);
        const Point point{static_cast<int>(x), static_cast<int>(to.y < from.y ? from.y - risen : from.y + risen)};
        if (clip.Contains(point)) steep ? plot(point.y, point.x) : plot(point.x, point.y);
    }
}

}  // namespace tactus::detail
