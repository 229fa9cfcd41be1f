#include <fmt/format.h>

#include <scenes/common/look.hpp>
#include <scenes/orbits/chart.hpp>

namespace scenes {
namespace {

using namespace tactus;

template <class Item>
void KeepLatest(std::vector<Item>& history, const Item& item, std::size_t most) {
    if (history.size() >= most) history.erase(history.begin());
    history.push_back(item);
}

Color ColorOfBody(std::size_t index) {
    constexpr std::array colors{palette::gold, palette::orange, palette::green, palette::cyan,
                                palette::blue, palette::violet, palette::red};
    return colors[index % colors.size()];
}

}  // namespace

void Chart::Add(const std::vector<Body>& bodies, double energy) {
    constexpr std::size_t mostTrails = 16, trailLength = 100, mostErrors = 160;
    if (errors.empty()) firstEnergy = energy;
    const double error = (energy - firstEnergy) / std::fabs(firstEnergy);
    KeepLatest(errors, std::fabs(error) < 1e30 ? static_cast<float>(error) : 0.0F, mostErrors);
    trails.resize(std::min(bodies.size(), mostTrails));
    for (std::size_t index = 0; index < trails.size(); ++index) {
        KeepLatest<Eigen::Vector2f>(trails[index], bodies[index].position.head<2>().cast<float>(), trailLength);
    }
}

void Chart::DrawSky(Canvas& canvas, const std::vector<Body>& bodies, double reach) const {
    Pixels dots{canvas};
    const auto toDot = [&](const Vector2d& position) -> std::optional<Point> {
        const Vector2d offset = position * (dots.Height() / (2 * reach));
        if (!(offset.norm() < 1e5)) return std::nullopt;
        return Point{dots.Width() / 2 + static_cast<int>(std::round(offset.x())),
                     dots.Height() / 2 - static_cast<int>(std::round(offset.y()))};
    };
    for (std::size_t index = 0; index < trails.size(); ++index) {
        for (double age = 1; const Eigen::Vector2f& position : trails[index]) {
            const Color color = Mix(ColorOfBody(index), palette::night, 0.2 + 0.6 * age);
            if (const auto dot = toDot(position.cast<double>())) dots.Set(dot->x, dot->y, color);
            age -= 1.0 / static_cast<double>(trails[index].size());
        }
    }
    for (const bool names : {true, false}) {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            const auto dot = toDot(bodies[index].position.head<2>());
            if (!dot || dot->x < 0 || dot->y < 0 || (names && index == 0)) continue;
            canvas.Text(dot->x / 2 + (names ? 2 : 0), dot->y / 4, names ? bodies[index].name : "●", ColorOfBody(index));
        }
    }
}

void Chart::DrawErrors(Canvas& canvas, Rect area) const {
    Canvas panel = DrawPanel(canvas, area, "Energy error");
    float most = 1e-12F;
    for (const float error : errors) most = std::max(most, std::fabs(error));
    panel.Text(0, 0, fmt::format("{:+.1e}", most), palette::muted);
    panel.Text(0, panel.Height() - 1, fmt::format("{:+.1e}", -most), palette::muted);

    Canvas plot = panel.Sub(panel.Bounds().Inset(0, 1));
    Pixels dots{plot};
    const int middle = (dots.Height() - 1) / 2;
    dots.Line({0, middle}, {dots.Width(), middle}, palette::faint);
    const auto point = [&](int x) {
        const float error = *(errors.end() - dots.Width() + x);
        return Point{x, middle - static_cast<int>(std::round(error / most * static_cast<float>(middle)))};
    };
    for (int x = std::max(dots.Width() - static_cast<int>(errors.size()), 0) + 1; x < dots.Width(); ++x) {
        dots.Line(point(x - 1), point(x), palette::red);
    }
}

}  // namespace scenes
