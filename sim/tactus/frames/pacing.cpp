#include <fmt/format.h>

#include <tactus/frames/pacing.hpp>

namespace tactus::detail {

void ValidateSpeed(double speed) {
    constexpr double slowest = 0.001;
    constexpr double fastest = 1'000'000;
    if (speed == flatOut || (speed >= slowest && speed <= fastest)) return;
    throw InputError(fmt::format("a speed must be from {} to {}, not {}", slowest, fastest, speed));
}

void Validate(const Pacing& pacing) {
    ValidateSpeed(pacing.speed);
    const double leastFps = std::chrono::duration<double>{1} / limits::frameLength;
    if (pacing.fps.Hertz() < leastFps) {
        throw InputError(fmt::format("the frame rate must be at least {}, not {}", leastFps, FormatRate(pacing.fps)));
    }
    if (pacing.spin.count() < 0 || pacing.spin > limits::frameLength) {
        throw InputError("the spin before a frame must be from 0 to 250 ms");
    }
    if (pacing.until.count() < 0 || pacing.until > limits::timelineEnd) {
        throw InputError("a run must end on the timeline, from 0 to 2^62 ns");
    }
}

}  // namespace tactus::detail
