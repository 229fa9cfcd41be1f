#pragma once

#include <tactus/analysis/planner.hpp>

namespace tactus::detail {

/// Which goals can be reached from each spot of a game, by the moves between spots that a search has seen. A spot is
/// one place with one progress.
class ReachGraph {
public:
    struct Spot {
        std::uint32_t node = 0;
        std::uint64_t place = 0;
        std::uint64_t progress = 0;
        GoalSet reaches{};
        std::uint32_t tries = 0;
        std::vector<std::uint32_t> from{}, to{};
    };
    /// A spot is given up on after so many attempts from it.
    static constexpr std::uint32_t effort = 100;

    /// Begins with the states that the archive has kept.
    ReachGraph(Archive& archive, const FieldModel& model);

    [[nodiscard]] std::uint64_t KeyOf(const SearchNode& node, const StateFeatures& state) const {
        return JoinKeys(state.progress, PlaceOf(node, state));
    }
    [[nodiscard]] bool Has(std::uint64_t key) const { return spotOf.contains(key); }
    /// Gives the node's spot, which it adds if that is new.
    std::uint32_t Add(std::uint32_t node, const StateFeatures& state);
    /// Call once the spots of the attempt's stops have been added.
    void Merge(const Attempt& attempt);

    /// The spots from which some of these goals have not been reached yet, and which have not had the whole effort.
    [[nodiscard]] std::vector<std::uint32_t> Undecided(const GoalSet& wanted) const;
    /// One spot of each region that cannot be left, and from which one of these goals cannot be reached.
    [[nodiscard]] std::vector<std::uint32_t> DeadEnds(const GoalSet& wanted) const;

    std::vector<Spot> spots;

private:
    [[nodiscard]] std::uint64_t PlaceOf(const SearchNode& node, const StateFeatures& state) const;
    void Link(std::uint32_t from, std::uint32_t to);
    void NoteReach(std::uint32_t spot, const GoalSet& goals);

    Archive& archive;
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> spotOf;
};

}  // namespace tactus::detail
