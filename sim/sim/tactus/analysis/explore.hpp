#pragma once

#include <functional>
#include <iosfwd>
#include <optional>

#include <tactus/core/limits.hpp>
#include <tactus/scene/game.hpp>

namespace tactus {

/// The members are the options of the `explore` command, which docs/explore.md describes.
struct ExploreOptions {
    /// The seed is that of the game and of the search.
    Settings settings{};
    Rate fps = Hz(60);
    /// The budget. A step of the search is one frame.
    std::uint64_t steps = 1'000'000;
    /// Conditions such as "outcome=Won". The search ends once it has reached them all.
    std::vector<std::string> until{};
    /// Whether it ends once it has reached every declared goal, or has found a failure.
    bool stopsAtGoals = false, stopsAtFailure = false;
    int players = 1;
    /// Hints: "position.x/2" for each of `cells`, and "lives" or "-damage" for `prefer`.
    std::vector<std::string> cells{};
    std::string prefer{};
    /// The paths of two numbers, for ExploreReport::map.
    std::vector<std::string> map{};
    bool findsDeadEnds = false;
    /// No run is longer than this many frames.
    std::uint32_t mostFrames = 1'000'000;
    /// How many threads search. No result depends on it.
    std::size_t jobs = 1;
    /// Where the recordings are written; nothing to write none, and so shrink none.
    std::optional<std::string> folder = ".";
    /// Up to 32 frames that take longer than this together, in wall time, count as a hang.
    std::chrono::nanoseconds patience = std::chrono::seconds{10};
};

/// A failure, a goal or a dead end.
struct Discovery {
    std::string name;
    /// How many steps the search had run when it got there; nothing for a goal that it never reached.
    std::optional<std::uint64_t> steps{};
    /// The path of a recording from the start to there; empty if there is none.
    std::string recording{};
    /// How long that recording is, and how many events it has.
    std::chrono::nanoseconds length{};
    std::size_t events = 0;
};

struct ExploreReport {
    /// True if nothing failed, every goal was reached, there is no dead end, and the search was finished.
    [[nodiscard]] bool Passed() const;
    /// For a person to read, and safe to show on a terminal.
    [[nodiscard]] std::string ToText() const;

    std::uint64_t steps = 0, states = 0;
    std::vector<Discovery> failures, goals, deadEnds;
    /// What held the search back, a sentence each.
    std::vector<std::string> notes;
    /// Where the search has been, drawn as text.
    std::string map;
    /// The search was stopped early, or it ended before it had decided whether each place is a dead end.
    bool isUnfinished = false;
};

std::ostream& operator<<(std::ostream& out, const ExploreReport& report);

/// Does what the `explore` command does. The game's code runs in child processes, so a crash is a finding; call it
/// before starting threads. Throws InputError for options that do not fit the game.
///
///     const ExploreReport report = Explore(game, "level", {.stopsAtGoals = true});
///     BOOST_TEST(report.Passed(), report);
ExploreReport Explore(const Game& game, const std::string& scene, const ExploreOptions& options = {});

}  // namespace tactus
