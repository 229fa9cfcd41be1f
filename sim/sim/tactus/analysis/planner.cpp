#include <algorithm>

#include <tactus/analysis/planner.hpp>

namespace tactus::detail {
namespace {

constexpr std::size_t burstsInAttempt = 6, burstsFromRecord = 12, strokesInAttempt = 16, burstsInPlainRun = 32;
/// One step in so many goes to plain random play from the start, so that the search is never much worse than that.
constexpr std::uint64_t plainStepEvery = 25;
/// From a state that has had so many visits, only a style that suits the game still finds anything.
constexpr std::uint32_t wellVisited = 12;

}  // namespace

Planner::Planner(const Game& game, const ExploreOptions& options, Archive& archive, const FieldModel& model)
    : game(game), options(options), archive(archive), model(model) {}

// Each style gets a share of the steps by what it has lately found in a step.
Planner::Style Planner::ChooseStyle(Rng& random) const {
    constexpr double leastShare = 0.03;
    const std::span styles = std::span{yields}.first(model.IsDiscrete() ? 3 : 2);
    const auto rateOf = [](const Yield& yield) { return yield.news / yield.steps + 1e-9; };
    const double most = rateOf(std::ranges::max(styles, {}, rateOf));
    const auto weightOf = [&](const Yield& yield) {
        return std::max(rateOf(yield) / most * rateOf(yield) / most, leastShare) / yield.steps;
    };
    double roll = 0;
    for (const Yield& yield : styles) roll += weightOf(yield);
    roll *= random.Real();
    std::size_t style = 0;
    while (style + 1 < styles.size() && (roll -= weightOf(styles[style])) > 0) ++style;
    return static_cast<Style>(style);
}

Attempt Planner::Begin(Attempt::Kind kind) {
    Attempt attempt{kind, Rng{JoinKeys(options.settings.seed, attempts++)}};
    attempt.style = ChooseStyle(attempt.random);
    return attempt;
}

Attempt Planner::Choose(std::size_t index, std::span<const Lead> leads) {
    Attempt attempt = Begin(Attempt::Kind::FromCell);
    if (index == 1 && plainSteps * plainStepEvery < steps) {
        attempt.kind = Attempt::Kind::Plain;
        attempt.style = Style::Frantic;
    } else if (!leads.empty() && index % 3 == 0) {
        const Lead& lead = leads[attempt.random.Int<std::size_t>(0, leads.size() - 1)];
        attempt.kind = Attempt::Kind::Branch;
        attempt.origin = lead.goal;
        attempt.from = lead.node;
    } else if (attempt.style != Style::Stepping || attempt.random.Chance(0.05) || !TakeFromFrontier(attempt)) {
        const Archive::Choice choice = archive.Choose(attempt.random);
        attempt.from = choice.node;
        attempt.origin = choice.cell;
        attempt.visits = choice.visits;
        if (choice.isRecord) attempt.kind = Attempt::Kind::FromRecord;
    }
    return attempt;
}

bool Planner::TakeFromFrontier(Attempt& attempt) {
    auto& waiting = frontier[frontier[0].empty() ? 1 : 0];
    if (waiting.empty()) return false;
    auto& [node, tried] = waiting.front();
    attempt.kind = Attempt::Kind::Stroke;
    attempt.from = node;
    const std::vector<Key> keys = InputFor(node, attempt, attempt.random).KeysToTry();
    const Key key = keys[tried % keys.size()];
    const int player = static_cast<int>(tried / keys.size()) % options.players + 1;
    attempt.bursts.push_back({1, {}, {{0, Event::Press(key).From(player)}, {0, Event::Release(key).From(player)}}});
    attempt.isLastOfNode = ++tried >= keys.size() * static_cast<std::size_t>(options.players);
    if (attempt.isLastOfNode) waiting.pop_front();
    return true;
}

RandomInput Planner::InputFor(std::uint32_t node, const Attempt& attempt, Rng& random) const {
    // A key that ends the game in one place may be needed in another, and a single stroke costs next to nothing.
    const bool isFromSpot = attempt.kind == Attempt::Kind::FromSpot;
    const bool dares =
        attempt.kind == Attempt::Kind::Stroke || (!isFromSpot && !exitKeys.empty() && random.Chance(0.2));
    std::set<Key> excluded = dares ? std::set<Key>{} : exitKeys;
    // A pause menu can end any scene, and would so hide every dead end.
    if (isFromSpot) excluded.insert(Key::Escape);
    RandomInput input{random.Next(), std::move(excluded), options.players};
    if (const auto asked = askedKeys.find(archive.Node(node).scene); asked != askedKeys.end())
        input.NoteAskedKeys(asked->second);
    return input;
}

void Planner::AddBurst(Attempt& attempt, RandomInput& input, Style style) const {
    const Burst& last = attempt.bursts.empty() ? archive.Node(attempt.from).burst : attempt.bursts.back();
    attempt.bursts.push_back(input.NextBurst(game, style, last.held));
}

void Planner::AddInput(Attempt& attempt) const {
    using enum Attempt::Kind;
    constexpr std::size_t findsReused = 128;
    Rng& random = attempt.random;
    if (attempt.kind == Stroke) return;
    if (attempt.kind == Branch) return PlanBranch(attempt, random);
    const std::size_t bursts = attempt.kind == Plain              ? burstsInPlainRun
                               : attempt.style == Style::Stepping ? strokesInAttempt
                               : attempt.kind == FromRecord       ? burstsFromRecord
                                                                  : burstsInAttempt;
    const bool reuses = attempt.kind == FromCell && attempt.style != Style::Stepping && !finds.empty();
    RandomInput input = InputFor(attempt.from, attempt, random);
    while (attempt.bursts.size() < bursts) {
        if (!reuses || random.Chance(0.5)) {
            AddBurst(attempt, input, attempt.style);
            continue;
        }
        // A move that led somewhere new, such as a jump, often does so in another place too.
        const SearchNode& find =
            archive.Node(finds[finds.size() - random.Int<std::size_t>(1, std::min(finds.size(), findsReused))]);
        if (find.parent != 0 && random.Chance(0.8)) attempt.bursts.push_back(archive.Node(find.parent).burst);
        attempt.bursts.push_back(find.burst);
    }
}

// It changes the best attempt at one point. Mostly the rest of that attempt's input follows, and then random input.
void Planner::PlanBranch(Attempt& attempt, Rng& random) const {
    const std::uint32_t best = attempt.from;
    RandomInput input = InputFor(archive.Node(best).parent, attempt, random);
    constexpr std::size_t furthestBack = 64;
    const std::vector<std::uint32_t> whole = archive.PathTo(best);
    const std::uint64_t scene = archive.Node(archive.Node(best).parent).sceneId;
    std::size_t first = whole.size() - 1;
    while (first > 0 && whole.size() - first < furthestBack &&
           archive.Node(archive.Node(whole[first - 1]).parent).sceneId == scene)
        --first;
    const double back = random.Real();
    const std::span rest =
        std::span{whole}.last(1 + static_cast<std::size_t>(back * back * static_cast<double>(whole.size() - first)));
    attempt.from = archive.Node(rest[0]).parent;

    const auto addRandom = [&](std::size_t count) {
        for (; count > 0; --count) AddBurst(attempt, input, random.Chance(0.8) ? Style::Holding : attempt.style);
    };
    // What happens to the first of the old bursts. Each change is listed as often as it should be chosen.
    enum Change : std::uint8_t { Replace, InsertBefore, Drop, Resize, ReplaceRest };
    constexpr std::array changes{Replace, Replace, InsertBefore, InsertBefore, InsertBefore,
                                 Drop,    Resize,  Resize,       Resize,       ReplaceRest};
    const Change change = changes[static_cast<std::size_t>(random.Int(0, 9))];
    if (change == Replace || change == InsertBefore) addRandom(1);
    for (const std::uint32_t node : rest.subspan(change == Replace || change == Drop ? 1 : 0)) {
        if (change != ReplaceRest) attempt.bursts.push_back(archive.Node(node).burst);
    }
    if (change == Resize) attempt.bursts[0].frames = static_cast<std::uint32_t>(random.Int(1, 40));
    addRandom(burstsInAttempt + (change == ReplaceRest ? rest.size() : 0) + rest.size() / 2);
}

void Planner::NoteKeys(const Attempt& attempt) {
    for (const Attempt::Stop& stop : attempt.stops) askedKeys[stop.node.scene] |= stop.asked;
    // Frantic input presses too many keys to tell which of them ended the game.
    if (attempt.kind != Attempt::Kind::FromCell || attempt.style != Style::Holding) return;
    for (std::size_t index = 0; index < attempt.stops.size() + (attempt.hasLeft ? 1 : 0); ++index) {
        for (const Burst::HeldKey& held : attempt.bursts[index].held) {
            auto& [presses, exits] = pressesAndExits[held.key];
            ++presses;
            if (index == attempt.stops.size()) ++exits;
            if (exits >= 3 && 3 * exits > 2 * presses && held.key != Key::Enter && held.key != Key::Space) {
                exitKeys.insert(held.key);
            } else {
                exitKeys.erase(held.key);
            }
        }
    }
}

void Planner::NoteFind(std::uint32_t node, Style style, Archive::News news) {
    if (style != Style::Stepping) finds.push_back(node);
    if (model.HasMotion()) return;
    archive.Hold(node);
    frontier[news == Archive::News::Anywhere ? 0 : 1].emplace_back(node, 0);
}

void Planner::Learn(const Attempt& attempt, bool foundNew) {
    constexpr double memory = 32;
    NoteKeys(attempt);
    steps += attempt.steps;
    if (attempt.kind == Attempt::Kind::Plain) plainSteps += attempt.steps;
    if (attempt.isLastOfNode) archive.Release(attempt.from);
    for (auto& waiting : frontier) {
        // The game has turned out not to be on a grid.
        for (; model.HasMotion() && !waiting.empty(); waiting.pop_front()) archive.Release(waiting.front().first);
    }
    const bool isTelling = attempt.style == Style::Stepping || attempt.visits >= wellVisited;
    if (!isTelling || (attempt.kind != Attempt::Kind::Stroke && !attempt.IsFromArchive())) return;
    Yield& yield = yields[static_cast<std::size_t>(attempt.style)];
    yield.news += ((foundNew ? 1 : 0) - yield.news) / memory;
    yield.steps += (static_cast<double>(attempt.steps + 1) - yield.steps) / memory;
}

}  // namespace tactus::detail
