#include <algorithm>

#include <tactus/analysis/archive.hpp>
#include <tactus/engine/snapshots.hpp>

namespace tactus::detail {
namespace {

using Group = Feature::Group;

struct GroupLimits {
    /// Of the choices.
    int share;
    /// How many values of one feature are kept.
    std::size_t mostCells;
};
constexpr std::array<GroupLimits, 6> limitsOfGroup{{
    {50, 8192},     // Place
    {14, 16'384},   // Layout
    {16, 256},      // Single
    {20, 2048},     // Counter
    {150, 65'536},  // Hint
    {0, 1024},      // Record
}};
constexpr std::size_t mostLevels = 20'000, mostSingleFacts = 16;
constexpr std::uint32_t framesInTimeCell = 60;
/// Records have stalled after so many attempts in vain.
constexpr std::uint32_t stalled = 80;

std::size_t IndexOf(Group group) { return static_cast<std::size_t>(group); }

std::size_t BytesOfState(const SearchNode& node) {
    constexpr std::size_t overhead = 1024;
    if (!node.snapshot) return node.readings.size() * sizeof(FieldReading);
    const StateImage& image = Snapshots::ImageOf(*node.snapshot);
    return overhead + 2 * (image.bytes.Bytes().size() + image.parts.size() * sizeof(Part));
}

bool IsNews(const Feature& feature, const StateFeatures& state) {
    if (feature.group == Group::Layout) return state.isLayoutPlace;
    return feature.group != Group::Single && feature.group != Group::Counter;
}

template <class Items>
auto PickFrom(Rng& random, const Items& items) {
    return items[random.Int<std::size_t>(0, items.size() - 1)];
}

}  // namespace

std::vector<std::uint32_t> Archive::PathTo(std::uint32_t node) const {
    std::vector<std::uint32_t> path;
    for (; node != 0; node = nodes[node].parent) path.push_back(node);
    std::ranges::reverse(path);
    return path;
}

std::uint32_t Archive::AddNode(SearchNode node) {
    // Fixed figures, and not sizeof, so that the cap falls at the same place on every machine.
    constexpr std::size_t nodeBytes = 256, eventBytes = 160;
    if (IsFull() && !nodes.empty()) {
        node.snapshot.reset();
        node.readings.clear();
    }
    bytes += nodeBytes + eventBytes * node.burst.events.size() + BytesOfState(node);
    ++states;
    node.users = 1;
    if (!node.snapshot && !node.readings.empty() && !nodes.empty()) {
        std::uint32_t ancestor = node.parent;
        while (ancestor != 0 && !nodes[ancestor].snapshot) ancestor = nodes[ancestor].parent;
        Hold(ancestor);
    }
    nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(nodes.size() - 1);
}

void Archive::Release(std::uint32_t node) {
    SearchNode& own = nodes[node];
    if (--own.users > 0) return;
    bytes -= BytesOfState(own);
    --states;
    own.snapshot.reset();
    own.readings = std::vector<FieldReading>{};
}

void Archive::Describe(const FieldModel& model, const std::vector<FieldReading>& readings, const SearchNode& node,
                       StateFeatures& state) {
    model.Describe(readings, state);
    for (std::size_t goal = 0; node.goals.any() && goal < node.goals.size(); ++goal) {
        if (node.goals[goal]) state.progress += state.changedFacts.emplace_back(JoinKeys(1, goal));
    }
    state.progress = JoinKeys(state.progress, node.scene);
    state.features.push_back({Feature::time, node.frame / framesInTimeCell, Group::Counter});
    if (node.hint) state.features.push_back({Feature::hint, *node.hint, Group::Hint});
}

void Archive::DescribeKept(const FieldModel& model, const SearchNode& node, StateFeatures& state) {
    std::vector<FieldReading> readings;
    if (node.snapshot) model.Read(Snapshots::ImageOf(*node.snapshot), readings);
    Describe(model, node.snapshot ? readings : node.readings, node, state);
}

template <class Visit>
void Archive::ForEachCell(const SearchNode& node, const StateFeatures& state, Visit visit) const {
    const std::span facts = std::span{state.changedFacts}.last(std::min(state.changedFacts.size(), mostSingleFacts));
    for (Feature feature : state.features) {
        if (feature.group == Group::Record) {
            if (!node.isStill) visit(JoinKeys(node.scene, recordRound), Level::Kind::Records, feature);
            continue;
        }
        const bool isPlace = feature.group == Group::Place;
        if (isPlace || feature.group == Group::Hint) visit(node.scene, Level::Kind::Scene, feature);
        if (isPlace && minorPlaces.contains(JoinKeys(node.scene, feature.field))) continue;
        if (isPlace) feature.value = feature.coarse;
        visit(state.progress, Level::Kind::Progress, feature);
        if (!isPlace && feature.group != Group::Hint) continue;
        for (const std::uint64_t fact : facts) visit(JoinKeys(node.scene, fact), Level::Kind::Fact, feature);
    }
}

// A state that was reached much sooner suits better. One that has been tried in vain may be doomed, so another that is
// not much later then gets its chance.
bool Archive::SuitsBetter(const SearchNode& node, const Cell& cell) const {
    const SearchNode& old = nodes[cell.node];
    if (IsFull() || node.preferred != old.preferred) return !IsFull() && node.preferred > old.preferred;
    return node.frame + 30 < old.frame * 3 / 4 || (cell.ownTries >= 3 && node.frame <= old.frame + 240);
}

bool Archive::HasRoom(std::uint64_t level, const Feature& feature) const {
    if (!levelOf.contains(level)) return levels.size() < mostLevels;
    const auto row = rowOf.find(JoinKeys(level, feature.field));
    if (feature.height && row != rowOf.end() && *feature.height <= rows[row->second].record) return false;
    return !IsFull() &&
           (row == rowOf.end() || rows[row->second].cells.size() < limitsOfGroup[IndexOf(feature.group)].mostCells);
}

Archive::Appraisal Archive::Appraise(const SearchNode& node, const StateFeatures& state, Trail& trail) const {
    Appraisal appraisal;
    ForEachCell(node, state, [&](std::uint64_t level, Level::Kind /*kind*/, const Feature& feature) {
        const std::uint64_t key = JoinKeys(JoinKeys(level, feature.field), feature.value);
        if (const auto known = cellOf.find(key); known != cellOf.end()) {
            const Cell& cell = cells[trail.cells.emplace_back(known->second)];
            appraisal.isWanted = appraisal.isWanted || SuitsBetter(node, cell);
            if (IsNews(feature, state)) appraisal.visits = std::min(appraisal.visits, cell.visits + cell.tries + 1);
        } else if (HasRoom(level, feature)) {
            appraisal.isWanted = true;
            if (!IsNews(feature, state) || std::ranges::count(trail.news, key) > 0) return;
            trail.news.push_back(key);
            appraisal.visits = 0;
        }
    });
    return appraisal;
}

void Archive::Inherit(Cell& cell, std::uint64_t key) const {
    const auto old = inherited.find(key);
    if (old == inherited.end()) return;
    cell.visits = std::max(cell.visits, old->second.first);
    cell.tries = std::max(cell.tries, old->second.second);
}

Archive::News Archive::Offer(std::uint32_t node, const StateFeatures& state) {
    constexpr std::size_t cellBytes = 64;
    News news = News::None;
    if (!KnowsProgress(state) && state.changedFacts.size() >= mostFacts) {
        mostFacts = state.changedFacts.size();
        deepest = node;
    }
    ForEachCell(nodes[node], state, [&](std::uint64_t levelKey, Level::Kind kind, const Feature& feature) {
        const std::uint64_t rowKey = JoinKeys(levelKey, feature.field), cellKey = JoinKeys(rowKey, feature.value);
        const std::uint64_t heir = JoinKeys(JoinKeys(node, feature.field), static_cast<std::uint64_t>(kind));
        if (const auto known = cellOf.find(cellKey); known != cellOf.end()) {
            Cell& cell = cells[known->second];
            Inherit(cell, heir);
            if (cell.node == node || !SuitsBetter(nodes[node], cell)) return;
            // A state that the user prefers is as good as new.
            if (nodes[node].preferred > nodes[cell.node].preferred) cell.visits = cell.tries = 0;
            Hold(node);
            Release(std::exchange(cell.node, node));
            cell.ownTries = 0;
            return;
        }
        if (!HasRoom(levelKey, feature)) return;
        const auto [level, isNewLevel] = levelOf.try_emplace(levelKey, static_cast<std::uint32_t>(levels.size()));
        if (isNewLevel) levels.push_back({kind, levelKey});
        const auto [row, isNewRow] = rowOf.try_emplace(rowKey, static_cast<std::uint32_t>(rows.size()));
        if (isNewRow) {
            rows.push_back({level->second, feature.field});
            levels[level->second].rows[IndexOf(feature.group)].push_back(row->second);
        }
        cellOf[cellKey] = rows[row->second].cells.emplace_back(static_cast<std::uint32_t>(cells.size()));
        cells.push_back({node, row->second});
        Inherit(cells.back(), heir);
        rows[row->second].record = feature.height.value_or(0);
        if (kind == Level::Kind::Records) levels[level->second].records.push_back(cellOf[cellKey]);
        Hold(node);
        bytes += cellBytes;
        if (isNewLevel || IsNews(feature, state))
            news = std::max(news, kind == Level::Kind::Progress ? News::WithItsProgress : News::Anywhere);
    });
    return news;
}

std::vector<std::uint32_t> Archive::Kept() const {
    std::vector<bool> isKept(nodes.size());
    for (const Cell& cell : cells) isKept[cell.node] = true;
    std::vector<std::uint32_t> kept;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (isKept[node] || node == 0) kept.push_back(node);
    }
    return kept;
}

void Archive::Rebuild(const FieldModel& model) {
    const std::vector<std::uint32_t> kept = Kept();
    const std::vector<Cell> old = std::exchange(cells, {});
    for (const Cell& cell : old) {
        const Row& row = rows[cell.row];
        const std::uint64_t key =
            JoinKeys(JoinKeys(cell.node, row.field), static_cast<std::uint64_t>(levels[row.level].kind));
        auto& [visits, tries] = inherited.try_emplace(key, cell.visits, cell.tries).first->second;
        visits = std::min(visits, cell.visits);
        tries = std::min(tries, cell.tries);
    }
    rows.clear();
    levels.clear();
    for (auto* map : {&cellOf, &rowOf, &levelOf}) map->clear();
    mostFacts = 0;
    StateFeatures state;
    for (const std::uint32_t index : kept) {
        DescribeKept(model, nodes[index], state);
        Offer(index, state);
    }
    for (const Cell& cell : old) Release(cell.node);
    inherited.clear();
}

void Archive::Weigh() {
    minorPlaces.clear();
    for (const Level& level : levels) {
        const std::vector<std::uint32_t>& places = level.rows[IndexOf(Group::Place)];
        if (level.kind != Level::Kind::Scene || places.empty()) continue;
        const auto count = [&](std::uint32_t row) { return rows[row].cells.size(); };
        const std::size_t most = count(std::ranges::max(places, {}, count));
        for (const std::uint32_t row : places) {
            if (4 * count(row) < most) minorPlaces.insert(JoinKeys(level.key, rows[row].field));
        }
    }

    // Each kind of level gets a share, however many levels it has.
    const auto kindOf = [](const Level& level) { return static_cast<std::size_t>(level.kind); };
    const auto weightOf = [](const Level& level) { return 1 / ((3.0 + level.barren) * (3.0 + level.barren)); };
    constexpr std::array<double, 4> shareOfKind{/*Progress*/ 1, /*Fact*/ 1.5, /*Scene*/ 1, /*Records*/ 2};
    std::array<double, 4> sums{}, greatest{};
    for (const Level& level : levels) {
        sums[kindOf(level)] += weightOf(level);
        greatest[kindOf(level)] = std::max(greatest[kindOf(level)], weightOf(level));
    }
    weights.clear();
    for (double sum = 0; const Level& level : levels) {
        const std::size_t kind = kindOf(level);
        const double least =
            level.kind == Level::Kind::Records && greatest[kind] > weightOf({.barren = stalled}) ? 0.3 : 0.02;
        weights.push_back(sum +=
                          shareOfKind[kind] * weightOf(level) / sums[kind] * (least + std::sqrt(greatest[kind])));
    }
}

// The latest record may have been set by a doomed run, so earlier ones get their turn.
std::uint32_t Archive::ChooseRecord(const Level& level, Rng& random) const {
    std::uint32_t best = 0, leastUse = ~std::uint32_t{0};
    for (std::uint32_t last = 3; last < 200; last *= 4) {
        const std::uint32_t cell =
            PickFrom(random, std::span{level.records}.last(std::min<std::size_t>(level.records.size(), last)));
        const std::uint32_t use = cells[cell].tries + last / 2;
        if (use < leastUse) std::tie(best, leastUse) = std::pair{cell, use};
    }
    return best;
}

std::uint32_t Archive::ChooseCell(const Level& level, Rng& random) const {
    if (level.kind == Level::Kind::Records) return ChooseRecord(level, random);
    constexpr int featuresTried = 3, cellsTried = 8;
    int total = 0;
    for (std::size_t group = 0; group < level.rows.size(); ++group)
        total += level.rows[group].empty() ? 0 : limitsOfGroup[group].share;
    std::uint32_t best = 0, leastUse = ~std::uint32_t{0};
    for (int feature = 0; feature < featuresTried; ++feature) {
        std::size_t group = 0;
        for (int roll = random.Int(0, total - 1);
             level.rows[group].empty() || (roll -= limitsOfGroup[group].share) >= 0;)
            ++group;
        const std::vector<std::uint32_t>& row = rows[PickFrom(random, level.rows[group])].cells;
        for (int count = 0; count < cellsTried; ++count) {
            // The newest cells are the frontier, so one of them always takes part.
            const std::uint32_t cell =
                PickFrom(random, std::span{row}.last(count == 0 ? std::min<std::size_t>(row.size(), 8) : row.size()));
            // Counters are always new, so they start behind.
            const std::uint32_t use = cells[cell].visits + 3 * cells[cell].tries +
                                      (group == IndexOf(Group::Counter)  ? 40
                                       : group == IndexOf(Group::Single) ? 4
                                                                         : 0);
            if (use < leastUse) std::tie(best, leastUse) = std::pair{cell, use};
        }
    }
    return best;
}

// The cell counts as tried at once, so that the attempts of one round spread out.
Archive::Choice Archive::Choose(Rng& random) {
    const auto weight = std::ranges::lower_bound(weights, random.Real() * weights.back());
    const Level& level = levels[static_cast<std::size_t>(weight - weights.begin())];
    const std::uint32_t cell = ChooseCell(level, random);
    return {cells[cell].node, cell, cells[cell].visits + ++cells[cell].tries, level.kind == Level::Kind::Records};
}

void Archive::NoteVisits(const Trail& trail) {
    for (const std::uint32_t cell : trail.cells) ++cells[cell].visits;
}

void Archive::NoteAttempt(std::uint32_t cell, bool foundNew, std::uint32_t tries) {
    cells[cell].tries += tries - 1;
    cells[cell].ownTries += tries;
    Level& level = levels[rows[cells[cell].row].level];
    level.barren = foundNew ? level.barren / 2 : level.barren + 1;
    if (level.barren == stalled && level.records.size() > 32 &&
        level.key == JoinKeys(nodes[cells[cell].node].scene, recordRound))
        ++recordRound;
}

std::optional<std::uint64_t> Archive::MainPlace(std::uint64_t scene) const {
    const auto level = levelOf.find(scene);
    if (level == levelOf.end() || levels[level->second].rows[IndexOf(Group::Place)].empty()) return std::nullopt;
    const auto count = [&](std::uint32_t row) { return rows[row].cells.size(); };
    return rows[std::ranges::max(levels[level->second].rows[IndexOf(Group::Place)], {}, count)].field;
}

}  // namespace tactus::detail
