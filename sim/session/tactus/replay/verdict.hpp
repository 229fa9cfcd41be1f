#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include <tactus/state/image.hpp>
#include <tactus/time/clock.hpp>

namespace tactus {

/// What replaying a recording has shown so far.
struct Verdict {
    enum class Kind : std::uint8_t {
        Same,
        Differs,
        /// The simulation threw: as it did when it was recorded, unless the replay was not being checked.
        Failed,
        /// The recording is cut short or damaged, and the same up to there.
        Damaged,
    };

    Kind kind = Kind::Same;
    /// The first frame that differs, from 1, or 0 for the state after Start. Otherwise the last frame that ran.
    std::uint64_t frame = 0;
    /// The end of that frame.
    std::chrono::nanoseconds now{};
    /// The replay's scene and clocks at a frame that differs.
    std::string scene{};
    std::vector<ClockInfo> clocks{};
    /// What differs at the next keyframe: `left` is recorded, `right` replayed.
    std::vector<FieldDifference> fields{};
    std::chrono::nanoseconds fieldsAt{};
    /// Causes and hints, a sentence each.
    std::vector<std::string> notes{};

    /// The whole verdict for a person to read, safe to show on a terminal.
    [[nodiscard]] std::string ToText() const;
};

namespace detail {

/// `scene "lander": fuel: 3 recorded, 4 replayed`, with the given words for the two sides.
std::string DescribeDifference(const FieldDifference& field, std::string_view left, std::string_view right);

}  // namespace detail
}  // namespace tactus
