#include <algorithm>
#include <cmath>

#include <tactus/core/intrinsics.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/tasks/tween.hpp>

namespace tactus::detail {
namespace {

/// `distance` times a factor of 0 or more, rounded. A double alone would lose the last 11 bits of the distance.
UInt128 ScaleDistance(std::uint64_t distance, double factor) {
    constexpr double unit = 0x1p64;
    if (factor >= unit) return UInt128{distance} << 64U;
    const double units = std::floor(factor);
    const UInt128 rest = UInt128{distance} * static_cast<std::uint64_t>((factor - units) * unit);
    return UInt128{distance} * static_cast<std::uint64_t>(units) + ((rest + (UInt128{1} << 63U)) >> 64U);
}

}  // namespace

Phase::Phase(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds length, const Curve& curve)
    : fraction(curve.At(static_cast<double>(elapsed.count()) / static_cast<double>(length.count()))) {
    if (curve.IsLinear()) {
        part = static_cast<std::uint64_t>(elapsed.count());
        whole = static_cast<std::uint64_t>(length.count());
    }
}

std::uint64_t MixWhole(std::uint64_t from, std::uint64_t to, std::uint64_t most, const Phase& phase) {
    if (std::isnan(phase.fraction)) return from;
    const std::uint64_t distance = std::max(from, to) - std::min(from, to);
    const UInt128 covered = phase.whole > 0 ? (UInt128{distance} * phase.part + phase.whole / 2) / phase.whole
                                            : ScaleDistance(distance, std::fabs(phase.fraction));
    const bool rises = (to > from) == (phase.fraction > 0);
    const auto step = static_cast<std::uint64_t>(std::min<UInt128>(covered, rises ? most - from : from));
    return rises ? from + step : from - step;
}

std::chrono::nanoseconds AdvanceUpTo(std::chrono::nanoseconds& elapsed, std::chrono::nanoseconds length,
                                     Duration time) {
    const std::chrono::nanoseconds used = std::min(time.Nanoseconds(), length - elapsed);
    elapsed += used;
    return time.Nanoseconds() - used;
}

void CheckLoadedTimes(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds length) {
    if (elapsed < 0ns || elapsed > length || length > limits::timelineEnd) {
        throw FormatError("a tween or a motion has a time that it cannot have");
    }
}

}  // namespace tactus::detail
