#include <algorithm>
#include <map>

#include <tactus/analysis/dead_ends.hpp>

namespace tactus::detail {

ReachGraph::ReachGraph(Archive& archive, const FieldModel& model) : archive(archive) {
    const SearchNode& root = archive.Node(0);
    StateFeatures state;
    std::map<std::uint32_t, std::uint32_t> spotOfNode;
    for (const std::uint32_t index : archive.Kept()) {
        const SearchNode& node = archive.Node(index);
        // The pause menu and the like are neither where the player is stuck nor a way out.
        if (node.isOverlay && node.scene != root.scene) continue;
        Archive::DescribeKept(model, node, state);
        const std::uint32_t spot = spotOfNode[index] = Add(index, state);
        // The moves that led here are known already.
        std::uint32_t ancestor = node.parent;
        while (ancestor != 0 && !spotOfNode.contains(ancestor)) ancestor = archive.Node(ancestor).parent;
        if (archive.Node(ancestor).sceneId == node.sceneId) Link(spotOfNode[ancestor], spot);
    }
}

std::uint64_t ReachGraph::PlaceOf(const SearchNode& node, const StateFeatures& state) const {
    const auto feature =
        std::ranges::find(state.features, archive.MainPlace(node.scene).value_or(Feature::layout), &Feature::field);
    return JoinKeys(node.scene, feature != state.features.end() ? feature->value : 0);
}

std::uint32_t ReachGraph::Add(std::uint32_t node, const StateFeatures& state) {
    const SearchNode& own = archive.Node(node);
    const auto [spot, isNew] = spotOf.try_emplace(KeyOf(own, state), static_cast<std::uint32_t>(spots.size()));
    if (isNew) {
        archive.Hold(node);
        spots.push_back({node, PlaceOf(own, state), state.progress, own.goals});
    }
    return spot->second;
}

void ReachGraph::Merge(const Attempt& attempt) {
    std::uint32_t spot = attempt.origin;
    ++spots[spot].tries;
    GoalSet goals;
    for (std::size_t goal = 0; goal < attempt.approaches.size(); ++goal)
        goals[goal] = attempt.approaches[goal].distance == Goals::reached;
    bool hasEnded = attempt.hasLeft || attempt.failure;
    for (const Attempt::Stop& stop : attempt.stops) {
        hasEnded = hasEnded || stop.node.sceneId != archive.Node(attempt.from).sceneId;
        if (stop.node.sceneId != archive.Node(attempt.from).sceneId) break;
        const std::uint32_t next = spotOf.at(stop.spot);
        Link(std::exchange(spot, next), next);
    }
    NoteReach(attempt.origin, goals);
    // Once the scene has ended, the player is not stuck in it.
    if (hasEnded) NoteReach(spot, ~GoalSet{});
}

void ReachGraph::Link(std::uint32_t from, std::uint32_t to) {
    if (from == to || std::ranges::count(spots[from].to, to) > 0) return;
    spots[from].to.push_back(to);
    spots[to].from.push_back(from);
    NoteReach(from, spots[to].reaches);
}

void ReachGraph::NoteReach(std::uint32_t spot, const GoalSet& goals) {
    for (std::vector<std::uint32_t> waiting{spot}; !waiting.empty();) {
        Spot& own = spots[waiting.back()];
        waiting.pop_back();
        if ((goals & ~own.reaches).none()) continue;
        own.reaches |= goals;
        waiting.insert(waiting.end(), own.from.begin(), own.from.end());
    }
}

std::vector<std::uint32_t> ReachGraph::Undecided(const GoalSet& wanted) const {
    std::vector<std::uint32_t> undecided;
    for (std::uint32_t spot = 0; spot < spots.size(); ++spot) {
        if ((wanted & ~spots[spot].reaches).any() && spots[spot].tries < effort) undecided.push_back(spot);
    }
    return undecided;
}

std::vector<std::uint32_t> ReachGraph::DeadEnds(const GoalSet& wanted) const {
    // A spot is in doubt if it leads to one that is undecided.
    std::vector<bool> isDone(spots.size());
    const auto flood = [&](std::vector<std::uint32_t> waiting, auto addNext) {
        while (!waiting.empty()) {
            const std::uint32_t spot = waiting.back();
            waiting.pop_back();
            if (isDone[spot] || (wanted & ~spots[spot].reaches).none()) continue;
            isDone[spot] = true;
            addNext(spots[spot], waiting);
        }
    };
    flood(Undecided(wanted),
          [](const Spot& spot, auto& next) { next.insert(next.end(), spot.from.begin(), spot.from.end()); });

    // One pit is one dead end, whatever the player has brought into it.
    std::multimap<std::uint64_t, std::uint32_t> byPlace;
    for (std::uint32_t spot = 0; spot < spots.size(); ++spot) byPlace.emplace(spots[spot].place, spot);
    std::vector<std::uint32_t> firsts;
    for (std::uint32_t first = 0; first < spots.size(); ++first) {
        if (isDone[first] || (wanted & ~spots[first].reaches).none()) continue;
        std::uint32_t& busiest = firsts.emplace_back(first);
        flood({first}, [&](const Spot& spot, auto& next) {
            if (spot.from.size() > spots[busiest].from.size())
                busiest = static_cast<std::uint32_t>(&spot - spots.data());
            next.insert(next.end(), spot.from.begin(), spot.from.end());
            next.insert(next.end(), spot.to.begin(), spot.to.end());
            for (auto [same, end] = byPlace.equal_range(spot.place); same != end; ++same) next.push_back(same->second);
        });
    }
    return firsts;
}

}  // namespace tactus::detail
