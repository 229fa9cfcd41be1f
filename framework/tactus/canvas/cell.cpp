#include <algorithm>
#include <cmath>

#include <tactus/canvas/cell.hpp>
#include <tactus/canvas/raster.hpp>

namespace tactus {

bool Rect::Contains(Point point) const {
    return point.x >= x && point.y >= y && std::int64_t{point.x} - x < width && std::int64_t{point.y} - y < height;
}

Rect Rect::Inset(int columns, int rows) const {
    using detail::Saturate;
    return {Saturate(std::int64_t{x} + columns), Saturate(std::int64_t{y} + rows),
            std::max(Saturate(width - std::int64_t{2} * columns), 0),
            std::max(Saturate(height - std::int64_t{2} * rows), 0)};
}

Rect Rect::Centered(int otherWidth, int otherHeight) const {
    return {detail::Saturate(x + (std::int64_t{width} - otherWidth) / 2),
            detail::Saturate(y + (std::int64_t{height} - otherHeight) / 2), otherWidth, otherHeight};
}

Rect detail::Intersection(Rect first, Rect second) {
    const int x = std::max(first.x, second.x);
    const int y = std::max(first.y, second.y);
    const std::int64_t right = std::min(std::int64_t{first.x} + first.width, std::int64_t{second.x} + second.width);
    const std::int64_t bottom = std::min(std::int64_t{first.y} + first.height, std::int64_t{second.y} + second.height);
    if (right <= x || bottom <= y) return {};
    return {x, y, Saturate(right - x), Saturate(bottom - y)};
}

Color Mix(Color from, Color to, double amount) {
    amount = amount > 0 ? std::min(amount, 1.0) : 0;
    if (from.isDefault || to.isDefault) return amount < 0.5 ? from : to;
    const auto mix = [&](int low, int high) {
        return static_cast<std::uint8_t>(std::round(low + (high - low) * amount));
    };
    return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

}  // namespace tactus
