#pragma once

#include <tactus/analysis/archive.hpp>
#include <tactus/analysis/explore.hpp>
#include <tactus/analysis/trial.hpp>

namespace tactus::detail {

/// A few bursts of input from one state of a search, and what running them has shown.
struct Attempt {
    enum class Kind : std::uint8_t {
        /// It ends early once it finds nothing new.
        FromCell,
        FromRecord,
        /// One keystroke from a new state of a game on a grid.
        Stroke,
        /// Random play from the start.
        Plain,
        /// A variation of the attempt that has come nearest to a goal.
        Branch,
        /// From a place that may be a dead end.
        FromSpot
    };
    /// The state at the end of one burst.
    struct Stop {
        SearchNode node;
        /// Kept only if the archive wants the state.
        std::optional<StateFeatures> state{};
        std::uint64_t spot = 0;
        KeySet asked{};
    };
    struct Approach {
        double distance = Goals::unknown;
        std::size_t stop = 0;
        std::uint32_t frame = 0;
    };

    [[nodiscard]] bool IsFromArchive() const { return kind == Kind::FromCell || kind == Kind::FromRecord; }

    Kind kind = Kind::Plain;
    Rng random{};
    RandomInput::Style style = RandomInput::Style::Holding;
    std::uint32_t from = 0;
    /// The cell or the spot that it starts from, or the goal of a branch.
    std::uint32_t origin = ~std::uint32_t{0};
    /// How often its cell had been visited or tried.
    std::uint32_t visits = 0;
    /// No more strokes will start from its node.
    bool isLastOfNode = false;
    std::vector<Burst> bursts{};

    // What running it has shown. Its last burst has no stop if the game failed, quit or went back to its menu.
    std::uint64_t steps = 0;
    std::uint32_t lastFrame = 0;
    std::vector<Stop> stops{};
    std::vector<Approach> approaches{};
    std::optional<RunFailure> failure{};
    bool hasLeft = false;
    Archive::Trail trail{};
    /// Grows with each burst in a row that finds nothing new.
    std::uint32_t boredom = 0;
    std::vector<FieldModel::Change> changes{};
    std::vector<std::array<double, 2>> places{};
    std::string blocker{};
};

/// Decides where each attempt of a search starts and what it plays, and learns which input suits the game.
class Planner {
public:
    using Style = RandomInput::Style;
    /// The node that has come nearest to a goal that is not yet reached.
    struct Lead {
        std::uint32_t goal = 0, node = 0;
    };

    Planner(const Game& game, const ExploreOptions& options, Archive& archive, const FieldModel& model);

    /// An attempt with its own random stream and a style, but with no start and no input yet.
    Attempt Begin(Attempt::Kind kind);
    /// Chooses the start of the attempt that has this place in its round.
    Attempt Choose(std::size_t index, std::span<const Lead> leads);
    /// May be called on several threads at once.
    void AddInput(Attempt& attempt) const;

    void NoteFind(std::uint32_t node, Style style, Archive::News news);
    void Learn(const Attempt& attempt, bool foundNew);

private:
    /// What the attempts of a style have lately found, and the steps that they took, on average.
    struct Yield {
        double news = 1, steps = 0;
    };

    [[nodiscard]] Style ChooseStyle(Rng& random) const;
    bool TakeFromFrontier(Attempt& attempt);
    [[nodiscard]] RandomInput InputFor(std::uint32_t node, const Attempt& attempt, Rng& random) const;
    void AddBurst(Attempt& attempt, RandomInput& input, Style style) const;
    void PlanBranch(Attempt& attempt, Rng& random) const;
    void NoteKeys(const Attempt& attempt);

    const Game& game;
    const ExploreOptions& options;
    Archive& archive;
    const FieldModel& model;
    std::uint64_t attempts = 0, steps = 0, plainSteps = 0;

    /// By the digest of a scene's key, the keys that it has asked about.
    std::map<std::uint64_t, KeySet> askedKeys;
    /// For each key, in how many bursts it was held, and in how many it was the last before the game was left.
    std::map<Key, std::pair<std::uint32_t, std::uint32_t>> pressesAndExits;
    /// The keys that mostly end the game, and are therefore seldom pressed.
    std::set<Key> exitKeys;
    /// For holding, tapping and stepping.
    std::array<Yield, 3> yields{{{1, 64}, {1, 64}, {1, 4}}};
    /// The nodes that were news.
    std::vector<std::uint32_t> finds;
    /// In a game on a grid, each key is tried once from each new state. These are the states that wait for that, with
    /// the count of their strokes so far: first those that are news anywhere, and then the others.
    std::array<std::deque<std::pair<std::uint32_t, std::size_t>>, 2> frontier;
};

}  // namespace tactus::detail
