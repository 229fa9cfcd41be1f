#pragma once

#include <optional>
#include <string>

#include <tactus/page/reply.hpp>
#include <tactus/page/state_tree.hpp>
#include <tactus/replay/player.hpp>

namespace tactus::detail {

/// Reads one number in every frame of a recording.
class PagePlot {
public:
    /// The run is cut into this many stretches. Of each it keeps the least and the greatest value, and any gap.
    static constexpr std::int64_t mostStretches = 250'000;

    PagePlot(Player& player, std::string path, PageClock clock);

    /// Runs on for a slice of time. Gives the new points as pairs of doubles: seconds, and the number or else NaN.
    PageReply Continue();

private:
    struct Sample {
        std::chrono::nanoseconds at{};
        double value = 0;
    };

    void TakeSample();
    void EndStretch();

    Player& player;
    std::string path;
    PageClock clock;
    StateTree state;
    std::chrono::nanoseconds stretchLength = 1ns;
    std::int64_t stretch = 0;
    std::optional<Sample> least, greatest, gap;
    std::string points;
};

}  // namespace tactus::detail
