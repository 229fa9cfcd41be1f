#include <cmath>
#include <numbers>
#include <string>

#include <boost/describe/enum_to_string.hpp>
#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/math/easing.hpp>
#include <tactus/math/functions.hpp>

namespace tactus {
namespace {

// In the order of Ease, which lists the three forms of each family after Linear.
enum class EaseFamily : std::uint8_t { Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce };
enum class EaseForm : std::uint8_t { In, Out, InOut };
constexpr int easeForms = 3;

/// A fall and three bounces, each a quarter as high as the last.
double Bounces(double t) {
    const double x = t * 2.75;
    const auto arc = [x](double top, double height) { return (x - top) * (x - top) + 1 - height; };
    if (x < 1) return x * x;
    if (x < 2) return arc(1.5, 1.0 / 4);
    if (x < 2.5) return arc(2.25, 1.0 / 16);
    return arc(2.625, 1.0 / 64);
}

/// Back and Elastic are stretched when they are half of an InOut, so that they overshoot as far as they do alone.
double EaseIn(EaseFamily family, double t, bool isHalf) {
    using std::numbers::pi;
    switch (family) {
        case EaseFamily::Sine: return 1 - Cos(t * pi / 2);
        case EaseFamily::Quad: return t * t;
        case EaseFamily::Cubic: return t * t * t;
        case EaseFamily::Quart: return t * t * t * t;
        case EaseFamily::Quint: return t * t * t * t * t;
        case EaseFamily::Expo: return Pow(2, 10 * t - 10);
        case EaseFamily::Circ: return 1 - std::sqrt(1 - t * t);
        case EaseFamily::Back: {
            const double pull = isHalf ? 1.70158 * 1.525 : 1.70158;
            return t * t * (t + pull * (t - 1));
        }
        case EaseFamily::Elastic: return Pow(2, 10 * t - 10) * Cos((t - 1) * 2 * pi / (isHalf ? 0.45 : 0.3));
        case EaseFamily::Bounce: return 1 - Bounces(1 - t);
    }
    return t;
}

}  // namespace

double Eased(Ease ease, double progress) {
    if (progress <= 0) return 0;
    if (progress >= 1) return 1;
    if (ease == Ease::Linear || ease > Ease::InOutBounce) return progress;
    const int index = static_cast<int>(ease) - 1;
    const auto family = static_cast<EaseFamily>(index / easeForms);
    const auto form = static_cast<EaseForm>(index % easeForms);
    if (form == EaseForm::In) return EaseIn(family, progress, false);
    if (form == EaseForm::Out) return 1 - EaseIn(family, 1 - progress, false);
    return progress < 0.5 ? EaseIn(family, 2 * progress, true) / 2 : 1 - EaseIn(family, 2 - 2 * progress, true) / 2;
}

std::string_view EaseName(Ease ease) { return boost::describe::enum_to_string(ease, "Linear"); }

Ease ParseEase(std::string_view name) {
    std::string plain = detail::Lower(name);
    std::erase_if(plain, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
    if (plain.starts_with("ease")) plain.erase(0, 4);
    std::vector<std::string> names;
    for (int index = 0; index <= static_cast<int>(Ease::InOutBounce); ++index) {
        const auto ease = static_cast<Ease>(index);
        if (detail::Lower(names.emplace_back(EaseName(ease))) == plain) return ease;
    }
    throw InputError(detail::UnknownName("easing", name, names));
}

namespace {

void CheckCurveKeys(const std::vector<CurveKey>& keys) {
    if (keys.empty()) throw Error("a curve needs at least one key");
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const CurveKey& key = keys[index];
        for (const double number : {key.time, key.value, key.slopeIn.value_or(0), key.slopeOut.value_or(0)}) {
            if (!std::isfinite(number)) throw Error(fmt::format("key {} of a curve holds {}", index + 1, number));
        }
        if (index > 0 && key.time <= keys[index - 1].time) {
            throw Error(
                fmt::format("the times of a curve must rise, but {} follows {}", key.time, keys[index - 1].time));
        }
    }
}

/// Level at the ends and at a peak. Elsewhere the harmonic mean of the two chords: it is at most twice either, and a
/// cubic overshoots only beyond three times.
double SmoothSlope(const std::vector<CurveKey>& keys, std::size_t index) {
    if (index == 0 || index + 1 == keys.size()) return 0;
    const auto chord = [&](std::size_t first) {
        return (keys[first + 1].value - keys[first].value) / (keys[first + 1].time - keys[first].time);
    };
    const double before = chord(index - 1);
    const double after = chord(index);
    return before * after > 0 ? 2 / (1 / before + 1 / after) : 0;
}

}  // namespace

Curve::Curve(const std::vector<CurveKey>& keys) {
    CheckCurveKeys(keys);
    knots.reserve(keys.size());
    for (const CurveKey& key : keys) {
        const double slopeIn = key.slopeIn.value_or(key.slopeOut.value_or(SmoothSlope(keys, knots.size())));
        knots.push_back({key.time, key.value, slopeIn, key.slopeOut.value_or(slopeIn)});
    }
}

double Curve::At(double time) const {
    if (knots.empty()) return Eased(ease, time);
    if (knots.size() == 1 || time <= knots.front().time) return knots.front().value;
    if (time >= knots.back().time) return knots.back().value;

    // Unlike the standard searches, this stays in bounds for NaN, and for keys that were loaded out of order.
    std::size_t low = 0;
    std::size_t high = knots.size() - 1;
    while (high - low > 1) {
        const std::size_t middle = (low + high) / 2;
        (time < knots[middle].time ? high : low) = middle;
    }
    const Knot& from = knots[low];
    const Knot& to = knots[high];
    const double span = to.time - from.time;
    const double t = (time - from.time) / span;
    const double rest = 1 - t;
    return from.value + (to.value - from.value) * t * t * (3 - 2 * t) +
           span * t * rest * (from.slopeOut * rest - to.slopeIn * t);
}

}  // namespace tactus
