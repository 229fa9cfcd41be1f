#include <cmath>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/math/curve.hpp>

namespace tactus {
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
