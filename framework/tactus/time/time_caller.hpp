#pragma once

#include <cstdint>

#include <tactus/time/clock.hpp>

namespace tactus::detail {

/// Who is calling, as far as time is concerned.
struct TimeCaller {
    /// The node that owns the clocks and holds that are made; 0 for the host.
    std::uint64_t node = 0;
    /// In Awake, Start or Stop.
    bool startingOrStopping = false;
    /// A scene that lies under another is being drawn.
    bool drawsCovered = false;
    /// The running step, so that Dt() in it needs no call. Empty outside one, and under a time service of the game's.
    Clock stepping;
    double step = 0;
};

}  // namespace tactus::detail
