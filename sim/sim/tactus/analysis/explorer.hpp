#pragma once

#include <tactus/analysis/search.hpp>

namespace tactus::detail {

struct SearchProgress {
    std::uint64_t steps = 0, states = 0, goals = 0;
};

struct ExploreHooks {
    /// Writes a recording, and gives its path.
    std::function<std::string(const std::string& name, std::string_view bytes)> keep{};
    /// Called several times a second. Once it gives false, the search ends with what it has, and nothing is shrunk.
    std::function<bool(const SearchProgress&)> goesOn{};
    std::function<void(const std::string& name)> onShrink{};
};

/// A scenario with no frames, for a new run of a scene.
Scenario StartOf(const Game& game, const std::string& scene, const Settings& settings);
/// The start, and then the path.
Scenario Follow(Scenario start, const SearchPath& path, Rate fps);

/// Runs a Search in child processes, so that it goes on after a crash or a hang. The scene must be known to start.
SearchResult RunSearch(const Game& game, const Scenario& start, const ExploreOptions& options,
                       const ExploreHooks& hooks);
/// Searches from the end of `start`, and replays, shrinks and records each thing that it finds.
ExploreReport Explore(const Game& game, const Scenario& start, const ExploreOptions& options,
                      const ExploreHooks& hooks);

}  // namespace tactus::detail
