#pragma once

// The words of a search. A *burst* is a short stretch of input, and an *attempt* plays a few from a kept state. A
// *fact* is a field that seldom changes, and all of them together are the state's *progress*. A *feature* is any other
// field, rounded. A *record* is a feature's best value so far, and has nothing to do with a recording. The archive has
// *levels*, such as one for each progress; a level has a *row* for each feature, and a row has a *cell* for each value.

#include <deque>

#include <boost/unordered/unordered_flat_set.hpp>

#include <tactus/analysis/goals.hpp>
#include <tactus/analysis/novelty.hpp>
#include <tactus/analysis/random_input.hpp>

namespace tactus::detail {

/// A state that a search has reached, at the end of a burst of input. Nodes make a tree, whose root is the start.
struct SearchNode {
    std::uint32_t parent = 0;
    Burst burst{};
    /// Counted from the start.
    std::uint32_t frame = 0;
    /// The goals that were reached on the way here.
    GoalSet goals{};
    /// The digest of the current scene's key, and the id of the scene at the bottom of the stack.
    std::uint64_t scene = 0, sceneId = 0;
    /// The current scene lies over another, as a pause menu does.
    bool isOverlay = false;
    /// Stands for its places. If they are as they were a burst ago, the game may be over, so it sets no record.
    std::uint64_t places = 0;
    bool isStill = false;
    /// The value of --cells, and of --prefer.
    std::optional<std::uint64_t> hint{};
    double preferred = 0;
    /// Nothing if it could not be taken, or is not needed. The state is then reached by replaying from an ancestor.
    std::optional<Snapshot> snapshot{};
    /// In place of the snapshot, for describing the state again.
    std::vector<FieldReading> readings{};
    /// How many cells and others need the two above.
    std::uint32_t users = 0;
};

/// The states that a search has kept. A cell holds one state for each value of each feature, with each progress.
/// Its const functions may be called on several threads at once.
class Archive {
public:
    struct Choice {
        std::uint32_t node = 0, cell = 0;
        /// How often the cell has been visited or tried.
        std::uint32_t visits = 0;
        bool isRecord = false;
    };
    /// Where one attempt has been: the cells that exist, and the keys of those that would be news.
    struct Trail {
        std::vector<std::uint32_t> cells{};
        std::vector<std::uint64_t> news{};
    };
    struct Appraisal {
        /// Offer would keep the node.
        bool isWanted = false;
        /// How often the rarest of its places has been visited or tried; 0 if it is news.
        std::uint32_t visits = ~std::uint32_t{0};
    };
    /// How new a state is. A new value of a counter, or of a single number, is no news.
    enum class News : std::uint8_t { None, WithItsProgress, Anywhere };

    [[nodiscard]] const SearchNode& Node(std::uint32_t index) const { return nodes[index]; }
    [[nodiscard]] std::size_t States() const { return states; }
    [[nodiscard]] bool IsFull() const { return bytes > limits::searchBytes; }
    /// From the root's child down to this node.
    [[nodiscard]] std::vector<std::uint32_t> PathTo(std::uint32_t node) const;

    /// The caller holds the new node until it calls Release.
    std::uint32_t AddNode(SearchNode node);
    void Hold(std::uint32_t node) { ++nodes[node].users; }
    void Release(std::uint32_t node);

    /// Describes the state of a node, with what the node itself knows: its scene, its goals and its time.
    static void Describe(const FieldModel& model, const std::vector<FieldReading>& readings, const SearchNode& node,
                         StateFeatures& state);
    /// The same for a node that has its snapshot or its readings.
    static void DescribeKept(const FieldModel& model, const SearchNode& node, StateFeatures& state);
    /// Adds the cells that the node is in to the trail.
    Appraisal Appraise(const SearchNode& node, const StateFeatures& state, Trail& trail) const;
    [[nodiscard]] bool KnowsProgress(const StateFeatures& state) const { return levelOf.contains(state.progress); }
    /// Keeps the node in each cell that is new, or that it suits better.
    News Offer(std::uint32_t node, const StateFeatures& state);
    /// Makes the cells again from the states that they hold, after the model has changed.
    void Rebuild(const FieldModel& model);

    /// Call before each round of choices.
    void Weigh();
    /// Chooses a progress first, and then a state that has been tried little, so that a new part of a game gets its
    /// share.
    Choice Choose(Rng& random);
    void NoteVisits(const Trail& trail);
    /// An attempt that counts as several `tries` keeps others from its cell for longer.
    void NoteAttempt(std::uint32_t cell, bool foundNew, std::uint32_t tries);

    /// The node that has made the most progress, and among those the latest found.
    [[nodiscard]] std::uint32_t Deepest() const { return deepest; }
    /// Of the vectors of this scene, the one that has had the most values: most likely, where the player is.
    [[nodiscard]] std::optional<std::uint64_t> MainPlace(std::uint64_t scene) const;
    /// The nodes that cells hold, oldest first.
    [[nodiscard]] std::vector<std::uint32_t> Kept() const;

private:
    struct Cell {
        std::uint32_t node = 0, row = 0;
        std::uint32_t visits = 0, tries = 0;
        /// The tries of its present node.
        std::uint32_t ownTries = 0;
    };
    /// The cells of one feature, with one progress.
    struct Row {
        std::uint32_t level = 0;
        std::uint64_t field = 0;
        std::vector<std::uint32_t> cells{};
        double record = 0;
    };
    struct Level {
        enum class Kind : std::uint8_t {
            /// All the facts of a state together.
            Progress,
            /// One fact, with only places as features, so that a key that has just been found is carried everywhere
            /// whatever else has been picked up.
            Fact,
            /// A scene, with each place where any run has been.
            Scene,
            /// The states that have set the records of a scene.
            Records
        };

        Kind kind = Kind::Progress;
        std::uint64_t key = 0;
        /// How many attempts from it in a row have found nothing.
        std::uint32_t barren = 0;
        /// By the group of their feature.
        std::array<std::vector<std::uint32_t>, 6> rows{};
        /// The cells of all its rows, in the order in which they were found, if they are records.
        std::vector<std::uint32_t> records{};
    };

    /// Calls `visit(level's key, level's kind, feature)`.
    template <class Visit>
    void ForEachCell(const SearchNode& node, const StateFeatures& state, Visit visit) const;
    /// Gives a cell that is made again the visits and the tries that its state had.
    void Inherit(Cell& cell, std::uint64_t key) const;
    [[nodiscard]] bool SuitsBetter(const SearchNode& node, const Cell& cell) const;
    [[nodiscard]] bool HasRoom(std::uint64_t level, const Feature& feature) const;
    [[nodiscard]] std::uint32_t ChooseRecord(const Level& level, Rng& random) const;
    [[nodiscard]] std::uint32_t ChooseCell(const Level& level, Rng& random) const;

    std::deque<SearchNode> nodes;
    std::vector<Cell> cells;
    std::vector<Row> rows;
    std::vector<Level> levels;
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> cellOf, rowOf, levelOf;
    /// The keys of the rows of places that have few values beside the scene's greatest, such as a velocity.
    boost::unordered_flat_set<std::uint64_t> minorPlaces;
    /// While the cells are made again: the visits and the tries of the old ones, by their node and field.
    boost::unordered_flat_map<std::uint64_t, std::pair<std::uint32_t, std::uint32_t>> inherited;
    /// The running sum of the levels' weights.
    std::vector<double> weights;
    std::size_t bytes = 0, states = 0;
    std::uint32_t deepest = 0;
    /// When a long series of records stalls, its runs may all be doomed, so the records are set afresh.
    std::uint32_t recordRound = 0;
    std::size_t mostFacts = 0;
};

}  // namespace tactus::detail
