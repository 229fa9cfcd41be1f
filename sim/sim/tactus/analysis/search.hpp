#pragma once

#include <tactus/analysis/dead_ends.hpp>
#include <tactus/analysis/planner.hpp>

namespace tactus::detail {

/// What a search reads of a simulation besides its state. Each thread has a copy.
struct SearchProbes {
    /// Throws InputError for options that do not fit the game.
    SearchProbes(const SceneManager& start, const std::string& scene, const ExploreOptions& options);

    Goals goals;
    std::vector<std::pair<NumberField, double>> cells;
    std::optional<NumberField> preferred;
    double signOfPreferred = 1;
    std::vector<NumberField> map;
};

/// A way from the search's start to something that it has found.
struct SearchPath {
    std::string name;
    /// How many steps the search had run by then.
    std::uint64_t steps = 0;
    std::uint32_t frames = 0;
    std::vector<Event> events{};
};
BOOST_DESCRIBE_STRUCT(SearchPath, (), (name, steps, frames, events))

struct SearchResult {
    std::uint64_t steps = 0, states = 0;
    /// In the order of the goals; nothing for one that was not reached.
    std::vector<std::optional<SearchPath>> goals;
    std::vector<SearchPath> failures, deadEnds;
    /// The way to the most progress, and the hash that the search had at its end.
    SearchPath deepest;
    std::optional<std::uint64_t> deepestHash;
    std::vector<std::string> notes;
    std::vector<std::array<double, 2>> places;
    bool isUnfinished = false;
};
BOOST_DESCRIBE_STRUCT(SearchResult, (),
                      (steps, states, goals, failures, deadEnds, deepest, deepestHash, notes, places, isUnfinished))

/// Returns to states that have been tried little, plays on from them at random, and keeps what is new. It goes in
/// rounds of attempts. Each attempt is planned from the archive as the round began, and their results are merged in
/// order, so the outcome does not depend on the threads.
class Search {
public:
    static constexpr std::size_t mostAttemptsInRound = 64;

    /// The game, the start and the options must outlive it.
    Search(const Game& game, const Scenario& start, const ExploreOptions& options);
    ~Search();

    [[nodiscard]] bool IsOver() const;
    /// `onBurst` is called on the worker's thread before each burst, with the attempt's place in the round.
    void RunRound(Workers* threads, const std::function<void(std::size_t attempt)>& onBurst);
    /// That attempt of the next round ends the process, so it is not to be run. `cause` is alike for one fault.
    void NoteCrash(std::size_t attempt, const std::string& cause);

    [[nodiscard]] std::uint64_t Rounds() const { return rounds; }
    [[nodiscard]] std::uint64_t Steps() const { return steps; }
    [[nodiscard]] std::size_t States() const { return archive.States(); }
    [[nodiscard]] std::size_t GoalsReached() const { return reached.count(); }
    [[nodiscard]] SearchResult Result() const;

private:
    class Runner;
    /// The attempt that has come nearest to a goal.
    struct Best {
        double distance = Goals::unknown;
        std::uint32_t node = 0;
    };

    [[nodiscard]] std::vector<Attempt> PlanRound();
    void Merge(Attempt& attempt);
    /// Gives the goals that the attempt has come nearer to than any before it.
    std::vector<std::size_t> MergeGoals(const Attempt& attempt);
    /// True if a state was new.
    bool MergeStates(Attempt& attempt, const std::vector<std::size_t>& improved);

    [[nodiscard]] std::chrono::nanoseconds EndOfFrame(std::uint32_t frame) const;
    void AddEvents(const Burst& before, const Burst& burst, std::uint32_t firstFrame, std::vector<Event>& events) const;
    /// To a node, and on through more bursts.
    [[nodiscard]] SearchPath PathTo(std::string name, std::uint32_t node, std::span<const Burst> more = {}) const;

    const Game& game;
    const Scenario& start;
    const ExploreOptions& options;
    std::vector<std::unique_ptr<Runner>> runners;
    /// What the first frame begins with: keys that a resumed recording held go up, and missing players join.
    std::vector<Event> opening;
    FieldModel model;
    Archive archive;
    Planner planner{game, options, archive, model};
    std::uint64_t rounds = 0, steps = 0;
    std::map<std::size_t, std::string> crashes;

    GoalSet reached;
    std::vector<Best> best;
    std::set<std::string> causes;
    SearchResult result;

    /// Set once the search has gone on to dead ends.
    std::optional<ReachGraph> graph;
    std::vector<std::uint32_t> undecided;
    std::uint64_t lastStep;
};

}  // namespace tactus::detail
