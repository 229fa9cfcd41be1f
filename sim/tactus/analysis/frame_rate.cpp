#include <algorithm>
#include <cstdlib>

#include <tactus/analysis/frame_rate.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/frames/pacing.hpp>

namespace tactus::detail {

void FrameRateFinder::Add(std::chrono::nanoseconds length) {
    // Late frames are left out, which makes the next one longer, and the end of the run may cut the last one short.
    if (last.count() > 0) shortest = std::min(shortest.value_or(last), last);
    last = length;
}

Rate FrameRateFinder::Find() const {
    const Rate usual = Pacing{}.fps;
    if (!shortest && static_cast<double>(last.count() - 1) * usual.Hertz() < 1e9) return usual;
    const std::int64_t length = shortest.value_or(last).count();
    if (length > limits::frameLength.count() || length < std::nano::den / limits::hertz) return usual;
    // The denominators that people write. A frame is within a nanosecond of the period.
    for (const std::int64_t seconds : {1, 10, 3, 1001, 100, 1000}) {
        const std::int64_t span = seconds * std::nano::den;
        const std::int64_t frames = (span + length / 2) / length;
        if (std::abs(frames * length - span) < frames) return Hz(frames, seconds);
    }
    return Hz(std::nano::den, length);
}

}  // namespace tactus::detail
