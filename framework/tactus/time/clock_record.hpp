#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include <tactus/state/containers.hpp>
#include <tactus/time/accumulator.hpp>
#include <tactus/time/clock.hpp>

namespace tactus::detail {

/// Numbers nodes from 1, in order of age. 0 stands for the host.
using NodeId = std::uint64_t;

inline constexpr std::uint32_t unitScale = 1'000'000;
static_assert(unitScale == Accumulator::delayScale);

enum class Motion : std::uint8_t { Running, ScaledToZero, Paused };

/// The part of a clock that is stored; all else follows from it.
struct ClockFacts {
    Clock handle;
    std::string name;
    Rate rate;
    Clock parent;
    NodeId owner = 0;
    std::uint32_t scale = unitScale;
    std::int32_t pauses = 0;
    /// Its owner lies under another scene.
    bool covered = false;
    std::uint64_t ticks = 0;
};
BOOST_DESCRIBE_STRUCT(ClockFacts, (), (handle, name, rate, parent, owner, scale, pauses, covered, ticks))

struct ClockRecord : ClockFacts {
    // The fields that every step reads come first, to share a cache line with `ticks`.
    /// The frame ends at this tick; 0 for none.
    std::uint64_t lastTick = 0;
    double step = 0;
    /// The revision of the input when the clock last read it. It is kept here so that a step need not look at the
    /// input.
    mutable std::uint64_t inputRead = ~std::uint64_t{0};
    Accumulator accumulator;

    std::uint32_t effectiveScale = unitScale;
    std::uint32_t holds = 0;
    bool paused = false;
    std::uint8_t depth = 0;
    std::int8_t order = 0;

    /// The effective scale as step number `changedInStep` began.
    std::uint32_t scaleAtStep = 0;
    std::uint64_t changedInStep = 0;

    /// In frame number `gainFrame`, up to `gainUntil`, it gained this many millionths of a nanosecond.
    std::uint64_t gain = 0;
    std::uint64_t gainFrame = 0;
    Instant gainUntil = 0;

    std::set<Clock> children;

    [[nodiscard]] std::uint32_t RunningScale() const { return paused ? 0 : effectiveScale; }
    [[nodiscard]] Motion GetMotion() const {
        if (paused) return Motion::Paused;
        return effectiveScale == 0 ? Motion::ScaledToZero : Motion::Running;
    }
};

struct HoldRecord {
    Clock clock;
    NodeId owner = 0;
    std::string reason;
};
BOOST_DESCRIBE_STRUCT(HoldRecord, (), (clock, owner, reason))

}  // namespace tactus::detail
