#include <cmath>
#include <limits>

#include <tactus/core/error.hpp>
#include <tactus/core/intrinsics.hpp>
#include <tactus/math/functions.hpp>
#include <tactus/math/rng.hpp>

namespace tactus {

Rng::Rng(std::uint64_t seed) {
    for (std::uint64_t& word : state) {
        word = seed += 0x9E3779B97F4A7C15U;
        word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9U;
        word = (word ^ (word >> 27U)) * 0x94D049BB133111EBU;
        word ^= word >> 31U;
    }
}

Rng Rng::FromState(const State& state) {
    if (state == State{}) throw Error("the state of an Rng cannot be all zeros");
    Rng rng;
    rng.state = state;
    return rng;
}

void Rng::RefuseRange() { throw Error("Rng::Int(low, high) needs low <= high, in a type that holds both"); }

// Lemire's method: the high word of draw × count, with the few draws that would bias it drawn again.
std::uint64_t Rng::UpTo(std::uint64_t most) {
    if (most == std::numeric_limits<std::uint64_t>::max()) return Next();
    const std::uint64_t count = most + 1;
    for (;;) {
        const detail::UInt128 product = detail::UInt128{Next()} * count;
        const auto low = static_cast<std::uint64_t>(product);
        if (low >= count || low >= (0 - count) % count) return static_cast<std::uint64_t>(product >> 64U);
    }
}

double Rng::Unit() { return static_cast<double>(Next() >> 11U) * 0x1p-53; }

double Rng::Real(double low, double high) {
    if (low > high || !std::isfinite(high - low)) throw Error("Rng::Real(low, high) needs a finite range, low <= high");
    for (;;) {
        const double value = low + (high - low) * Unit();
        if (value < high || low == high) return value;
    }
}

// Kinderman and Monahan's ratio of uniforms. The logarithm only accepts or rejects a draw, and is no part of its value.
double Rng::Normal(double mean, double deviation) {
    if (!std::isfinite(mean) || !std::isfinite(deviation) || deviation < 0) {
        throw Error("Rng::Normal(mean, deviation) needs finite numbers, deviation >= 0");
    }
    constexpr double width = 1.7156;  // just over sqrt(8 / e)
    for (;;) {
        const double height = 1 - Unit();
        const double value = width * (Unit() - 0.5) / height;
        if (value * value <= -4 * Log(height)) return mean + deviation * value;
    }
}

bool Rng::Chance(double probability) {
    if (std::isnan(probability)) throw Error("Rng::Chance needs a probability, not NaN");
    return Unit() < probability;
}

}  // namespace tactus
