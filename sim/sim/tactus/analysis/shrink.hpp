#pragma once

#include <tactus/analysis/trial.hpp>

namespace tactus::detail {

struct Shrunk {
    Scenario scenario;
    /// The run of the shrunk scenario, with its recording.
    Trial trial;
    /// The scenario fails only if it is drawn.
    bool needsRender = false;
    /// The --fps whose frames it has; nothing if it fails only with the uneven frames that were recorded.
    std::optional<Rate> fps;
    std::size_t trials = 0;
};

/// The fewest events, as early as they can be, that fail as the scenario does. `onProgress` is given the best so far.
/// Throws InputError if the scenario does not fail.
Shrunk Shrink(const Game& game, Scenario scenario, std::chrono::nanoseconds patience,
              const std::function<void(const Scenario&)>& onProgress);

/// Shrinks a scenario that ends as `ending` does, within a fixed amount of work. Events up to `fixedUntil` stay.
Scenario ShrinkWithin(const Game& game, Scenario scenario, const TrialOptions& options, const Trial& ending,
                      std::chrono::nanoseconds fixedUntil, const std::function<bool()>& goesOn);

}  // namespace tactus::detail
