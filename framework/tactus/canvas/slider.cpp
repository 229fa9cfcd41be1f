#include <array>
#include <cmath>

#include <tactus/canvas/widget_input.hpp>
#include <tactus/canvas/widgets.hpp>
#include <tactus/core/edition.hpp>
#include <tactus/core/error.hpp>

namespace tactus {
namespace {

/// `low` plus so many steps. Where both are short decimals the sum is made in whole numbers, and rounded only once.
double ValueAfter(double low, double step, double steps) {
    constexpr double largestExact = 0x1p53;
    for (double scale = 1; detail::rules::SlidersCountInDecimals() && scale <= 1e22; scale *= 10) {
        const double wholeLow = std::round(low * scale);
        const double wholeStep = std::round(step * scale);
        if (std::fabs(wholeLow) + std::max(std::fabs(steps), 10.0) * wholeStep >= largestExact) break;
        if (wholeLow / scale == low && wholeStep / scale == step) return (wholeLow + steps * wholeStep) / scale + 0.0;
    }
    // For a step such as a third, dividing reaches whole numbers where multiplying falls short.
    return low + (step < 1 ? steps / (1 / step) : steps * step);
}

/// NaN gives 0.
double UnitFraction(double fraction) { return fraction > 0 ? std::min(fraction, 1.0) : 0; }

}  // namespace

bool Slider::Handle(const InputReader& input, Rect area, bool focused) {
    const double before = value;
    for (const Event& event : input.Events()) Handle(event, area, focused);
    // A paused clock, or a covered scene, misses the release.
    dragging = dragging && input.Held(Key::MouseLeft);
    return value != before;
}

bool Slider::Handle(const Event& event, Rect area, bool focused) {
    const bool valid = step > 0 && low <= high && std::isfinite(step) && std::isfinite(high - low);
    if (!valid) throw Error("a Slider needs finite numbers, with step above 0 and low at most high");
    const double before = value;
    const auto snap = [&](double wanted) {
        value = wanted >= high ? high : std::clamp(ValueAfter(low, step, std::round((wanted - low) / step)), low, high);
    };

    switch (focused ? detail::StruckKey(event) : Key::None) {
        case Key::Left: snap(value - step); break;
        case Key::Right: snap(value + step); break;
        case Key::Home: value = low; break;
        case Key::End: value = high; break;
        default: break;
    }
    if (event.kind == Event::Kind::Wheel && area.Contains(event.position)) snap(value - event.notches * step);
    if (event.key == Key::MouseLeft) dragging = detail::Clicks(event) && area.Contains(event.position);
    if (detail::LosesKeys(event) && detail::rules::BlurLetsGoOfKeys(detail::runningEdition)) dragging = false;
    if (dragging && area.width > 1 && (event.kind == Event::Kind::MouseMove || detail::Clicks(event)))
        snap(low + (high - low) * ((static_cast<double>(event.position.x) - area.x) / (area.width - 1)));
    return value != before;
}

void Slider::Draw(Canvas& canvas, Rect area, const WidgetStyle& style) const {
    if (area.width <= 0) return;
    const auto handle = static_cast<int>(std::round(UnitFraction((value - low) / (high - low)) * (area.width - 1)));
    Canvas track = canvas.Sub(area);
    track.Fill({0, 0, area.width, 1}, "─", style.muted);
    track.Fill({0, 0, handle, 1}, "━", style.accent.foreground);
    track.Text(handle, 0, "●", style.accent.foreground);
}

void DrawBar(Canvas& canvas, Rect area, double fraction, Color full, Color empty) {
    constexpr std::array<std::string_view, 8> parts{" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (area.width <= 0) return;
    const auto eighths = static_cast<std::int64_t>(std::round(UnitFraction(fraction) * area.width * 8));
    const auto whole = static_cast<int>(eighths / 8);
    Canvas bar = canvas.Sub(area);
    bar.Fill(bar.Bounds(), " ", {full, empty});
    bar.Fill({0, 0, whole, area.height}, "█", {full, empty});
    bar.Fill({whole, 0, 1, area.height}, parts[static_cast<std::size_t>(eighths % 8)], {full, empty});
}

}  // namespace tactus
