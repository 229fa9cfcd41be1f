#include <algorithm>

#include <fmt/format.h>

#include <tactus/analysis/search.hpp>
#include <tactus/canvas/canvas.hpp>
#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/replayer.hpp>
#include <tactus/replay/resume.hpp>

namespace tactus::detail {
namespace {

constexpr std::size_t mostFailures = 100, mostPlaces = 1'000'000;

}  // namespace

SearchProbes::SearchProbes(const SceneManager& start, const std::string& scene, const ExploreOptions& options)
    : goals(start, scene, options.until) {
    for (const std::string& text : options.cells) {
        const std::size_t slash = std::min(text.rfind('/'), text.size());
        const std::optional<double> size = slash < text.size() ? ParseReal(Trim(text.substr(slash + 1))) : 1;
        if (!size || *size <= 0)
            throw InputError(fmt::format("--cells {}: the size of a cell must be a number above 0", Excerpt(text)));
        cells.emplace_back(NumberField{"--cells", text.substr(0, slash), start}, *size);
    }
    if (options.prefer.starts_with('-')) signOfPreferred = -1;
    if (!options.prefer.empty())
        preferred.emplace("--prefer", options.prefer.substr(signOfPreferred < 0 ? 1 : 0), start);
    if (!options.map.empty() && options.map.size() != 2)
        throw InputError("--map takes two fields, such as position.x,position.y");
    for (const std::string& text : options.map) map.emplace_back("--map", text, start);
}

/// Runs attempts on one thread, and only reads the search.
class Search::Runner {
public:
    explicit Runner(const Search& search)
        : search(search), manager(Open()), probes(manager, search.start.header.scene, search.options) {}

    SearchNode Root(std::string& blocker) {
        SearchNode root{.scene = Digest(manager.GetCurrentSceneKey())};
        probes.goals.Collect(manager,
                             [&](std::size_t goal, double distance) { root.goals[goal] = distance == Goals::reached; });
        Observe(root);
        Keep(root, blocker);
        return root;
    }

    void Run(Attempt& attempt, const std::function<void()>& onBurst) {
        drawn = 0;
        attempt.approaches.resize(probes.goals.Names().size());
        attempt.lastFrame = search.archive.Node(attempt.from).frame;
        try {
            GoTo(attempt, onBurst);
            const SearchNode* last = &search.archive.Node(attempt.from);
            attempt.stops.reserve(attempt.bursts.size());
            if (attempt.kind != Attempt::Kind::Plain) Read();
            for (Burst& burst : attempt.bursts) {
                onBurst();
                if (attempt.style == RandomInput::Style::Stepping && burst.frames == 1)
                    burst.frames = FramesToNextStep(last->frame);
                SearchNode node{.burst = burst, .frame = last->frame + burst.frames, .goals = last->goals};
                if (node.frame > search.options.mostFrames) return;
                const bool hasNews = Play(attempt, *last, node);
                if (attempt.hasLeft) return;
                last = &AddStop(attempt, *last, std::move(node)).node;
                if (attempt.kind == Attempt::Kind::FromCell && attempt.boredom >= 3) return;
                // A goal that is judged once, as at a landing, has no more to tell.
                if (attempt.kind == Attempt::Kind::Branch && !hasNews &&
                    attempt.approaches[attempt.origin].distance < Goals::unknown)
                    return;
            }
        } catch (const SimulationError& error) {
            attempt.failure = FailureOf(error);
        }
    }

    const Search& search;
    SceneManager manager;
    SearchProbes probes;

private:
    [[nodiscard]] SceneManager Open() const {
        SceneManager made = ManagerFor(search.game, search.start.header);
        Goals::Watch(made);
        search.start.Open(made);
        for (const PlannedFrame& frame : search.start.frames) {
            // A goal that was reached earlier in a resumed recording may have been lost again.
            Goals::Watch(made);
            RunPlannedFrame(made, search.start.events, frame);
        }
        return made;
    }

    void Feed(const SearchNode& before, const Burst& burst) {
        events.clear();
        search.AddEvents(before.burst, burst, before.frame, events);
        for (Event& event : events) ApplyEvent(manager, std::move(event));
    }

    /// A keystroke needs a step of the scene's clock, which may be slower than the frames.
    [[nodiscard]] std::uint32_t FramesToNextStep(std::uint32_t frame) const {
        constexpr std::uint32_t most = 32;
        const ClockRecord* const clock =
            SimulationOf(manager).GetTimeline().Find(manager.GetCurrentScene()->GetClock());
        const Instant due = clock != nullptr && clock->RunningScale() > 0 ? clock->accumulator.Due() : 0;
        std::uint32_t frames = 1;
        while (frames < most && search.EndOfFrame(frame + frames).count() < due) ++frames;
        return frames;
    }

    void RunFrame(std::uint32_t frame) { ApplyFrame(manager, search.EndOfFrame(frame) - manager.Now(), true); }

    void GoTo(Attempt& attempt, const std::function<void()>& onBurst) {
        const Archive& archive = search.archive;
        std::vector<std::uint32_t> replayed;
        std::uint32_t saved = attempt.from;
        for (; saved != 0 && !archive.Node(saved).snapshot; saved = archive.Node(saved).parent)
            replayed.push_back(saved);
        onBurst();
        if (archive.Node(saved).snapshot) {
            manager.Restore(*archive.Node(saved).snapshot);
        } else {
            manager = Open();
            attempt.steps += search.start.frames.size();
        }
        for (; !replayed.empty(); replayed.pop_back()) {
            const SearchNode& node = archive.Node(replayed.back());
            onBurst();
            Feed(archive.Node(node.parent), node.burst);
            for (std::uint32_t frame = archive.Node(node.parent).frame; frame < node.frame;) RunFrame(++frame);
            attempt.steps += node.burst.frames;
        }
        // Beyond the game's first scene, which is usually its menu, lie its other parts. A run can pass through it
        // within one frame.
        hasEnteredMenu = false;
        SimulationOf(manager).scenes.WatchEdges([this](const std::string& key, SceneStack::Edge edge) {
            if (edge == SceneStack::Edge::Begins && key == menu && search.start.header.scene != menu)
                hasEnteredMenu = true;
        });
        Goals::Watch(manager);
        SimulationOf(manager).input.TakeAsked();
    }

    /// True if a branch has heard of its goal in this burst.
    bool Play(Attempt& attempt, const SearchNode& before, SearchNode& node) {
        bool hasNews = false;
        Feed(before, node.burst);
        while (attempt.lastFrame < node.frame && !attempt.hasLeft) {
            ++attempt.steps;
            RunFrame(++attempt.lastFrame);
            probes.goals.Collect(manager, [&](std::size_t goal, double distance) {
                hasNews = hasNews || goal == attempt.origin;
                if (distance == Goals::reached) node.goals.set(goal);
                if (distance < attempt.approaches[goal].distance)
                    attempt.approaches[goal] = {distance, attempt.stops.size(), attempt.lastFrame};
            });
            attempt.hasLeft = manager.HasQuit() || hasEnteredMenu;
        }
        return hasNews;
    }

    void Read() {
        SimulationOf(manager).snapshots.Capture(image);
        search.model.Read(image, readings);
    }

    void Observe(SearchNode& node) {
        node.sceneId = SimulationOf(manager).scenes.Scenes().front()->id;
        node.isOverlay = SimulationOf(manager).scenes.Scenes().size() > 1;
        for (auto& [field, size] : probes.cells) {
            const double rounded = std::floor(field.Read(manager).value_or(0) / size) + 0.0;
            node.hint = JoinKeys(node.hint.value_or(0), std::bit_cast<std::uint64_t>(rounded));
        }
        if (probes.preferred) node.preferred = probes.signOfPreferred * probes.preferred->Read(manager).value_or(0);
        before.swap(readings);
        Read();
    }

    void Keep(SearchNode& node, std::string& blocker) {
        const Snapshots& snapshots = SimulationOf(manager).snapshots;
        std::string why = snapshots.Blocker();
        if (const std::vector<std::string> undeclared = snapshots.Undeclared(); !undeclared.empty())
            why = undeclared[0];
        if (why.empty()) return manager.Save(node.snapshot.emplace());
        node.readings = readings;
        if (blocker.empty()) blocker = std::move(why);
    }

    Attempt::Stop& AddStop(Attempt& attempt, const SearchNode& last, SearchNode node) {
        Attempt::Stop& stop = attempt.stops.emplace_back();
        stop.node = std::move(node);
        stop.asked = SimulationOf(manager).input.TakeAsked().keys;
        if (!probes.map.empty()) {
            const std::optional<double> x = probes.map[0].Read(manager), y = probes.map[1].Read(manager);
            if (x && y) attempt.places.push_back({*x, *y});
        }
        stop.node.scene = Digest(manager.GetCurrentSceneKey());
        if (attempt.kind == Attempt::Kind::Plain) return stop;

        Observe(stop.node);
        if (stop.node.sceneId != last.sceneId) before.clear();
        Archive::Describe(search.model, readings, stop.node, state);
        for (const Feature& feature : state.features)
            stop.node.places += feature.group == Feature::Group::Place ? JoinKeys(feature.field, feature.value) : 0;
        stop.node.isStill = stop.node.places != 0 && stop.node.places == last.places;
        bool isWanted = false;
        if (search.graph) {
            stop.spot = search.graph->KeyOf(stop.node, state);
            isWanted = !search.graph->Has(stop.spot);
        } else {
            search.model.Compare(before, readings, attempt.changes);
            const Archive::Appraisal appraisal = search.archive.Appraise(stop.node, state, attempt.trail);
            isWanted = appraisal.isWanted;
            // An attempt that is back on well-trodden ground, as after a fall, has little more to give.
            const bool hasFallen = appraisal.visits > 2 * attempt.visits + 10;
            attempt.boredom = appraisal.visits == 0 ? 0 : attempt.boredom + (hasFallen ? 3 : 1);
        }
        if (isWanted) stop.state = state;
        if (isWanted || attempt.kind == Attempt::Kind::Branch) Keep(stop.node, attempt.blocker);
        // Drawing is slow, so only each new progress is drawn.
        if (isWanted && !search.archive.KnowsProgress(state) && state.progress != std::exchange(drawn, state.progress))
            RenderEveryView(manager);
        return stop;
    }

    const std::string menu = search.game.SceneKeys().front();
    bool hasEnteredMenu = false;
    StateImage image;
    std::vector<FieldReading> readings, before;
    StateFeatures state;
    std::vector<Event> events;
    /// The progress that the running attempt drew last.
    std::uint64_t drawn = 0;
};

Search::Search(const Game& game, const Scenario& start, const ExploreOptions& options)
    : game(game), start(start), options(options), lastStep(options.steps) {
    for (std::size_t job = 0; job < std::min(options.jobs, mostAttemptsInRound); ++job)
        runners.push_back(std::make_unique<Runner>(*this));
    Attempt first;
    SearchNode root = runners[0]->Root(first.blocker);
    opening = EventsToLetGo(runners[0]->manager);
    for (int player = 2; player <= options.players; ++player) {
        bool isPresent = false;
        for (const Event& event : start.events) {
            if (event.player == player) isPresent = event.kind != Event::Kind::Leave;
        }
        if (!isPresent) opening.push_back(Event::Join().From(player));
    }
    archive.AddNode(std::move(root));
    archive.Rebuild(model);
    planner.NoteFind(0, RandomInput::Style::Stepping, Archive::News::Anywhere);

    const std::vector<std::string>& names = runners[0]->probes.goals.Names();
    best.resize(names.size());
    result.goals.resize(names.size());
    reached = archive.Node(0).goals;
    for (std::size_t goal = 0; goal < names.size(); ++goal) {
        if (reached[goal]) result.goals[goal] = SearchPath{names[goal]};
    }
    Merge(first);
}

Search::~Search() = default;

bool Search::IsOver() const {
    if (graph) return steps >= lastStep || undecided.empty();
    const Goals& goals = runners[0]->probes.goals;
    bool hasAll = !goals.Names().empty() && (options.stopsAtGoals || !options.until.empty()) && !options.findsDeadEnds;
    for (std::size_t goal = options.until.empty() ? 0 : goals.FirstCondition(); goal < goals.Names().size(); ++goal)
        hasAll = hasAll && reached[goal];
    return steps >= lastStep || hasAll || (options.stopsAtFailure && !result.failures.empty());
}

std::chrono::nanoseconds Search::EndOfFrame(std::uint32_t frame) const {
    return frame == 0 ? start.End() : EndOfFrames(options.fps, FramesBy(options.fps, start.End()) + frame);
}

void Search::AddEvents(const Burst& before, const Burst& burst, std::uint32_t firstFrame,
                       std::vector<Event>& events) const {
    const auto add = [&](Event event, std::uint32_t frame) {
        events.emplace_back(std::move(event)).at = EndOfFrame(firstFrame + frame) + 1ns;
    };
    for (const Event& event : std::span{opening}.first(firstFrame == 0 ? opening.size() : 0)) add(event, 0);
    for (const Burst::HeldKey& key : before.held) {
        if (std::ranges::count(burst.held, key) == 0) add(Event::Release(key.key).From(key.player), 0);
    }
    for (const Burst::HeldKey& key : burst.held) {
        if (std::ranges::count(before.held, key) == 0) add(Event::Press(key.key).From(key.player), 0);
    }
    for (const auto& [frame, event] : burst.events) {
        if (frame < burst.frames) add(event, frame);
    }
}

SearchPath Search::PathTo(std::string name, std::uint32_t node, std::span<const Burst> more) const {
    SearchPath path{std::move(name), steps};
    const Burst* before = &archive.Node(0).burst;
    const auto add = [&](const Burst& burst) {
        AddEvents(*std::exchange(before, &burst), burst, path.frames, path.events);
        path.frames += burst.frames;
    };
    for (const std::uint32_t step : archive.PathTo(node)) add(archive.Node(step).burst);
    std::ranges::for_each(more, add);
    return path;
}

void Search::NoteCrash(std::size_t attempt, const std::string& cause) { crashes[attempt] = cause; }

// Short rounds follow up a find sooner, and long ones keep the threads busy, so they grow as the search goes on.
std::vector<Attempt> Search::PlanRound() {
    constexpr std::uint64_t fewest = 8, stepsForAnother = 8000;
    archive.Weigh();
    std::vector<Planner::Lead> leads;
    for (std::uint32_t goal = 0; goal < best.size(); ++goal) {
        if (!reached[goal] && best[goal].distance < Goals::unknown) leads.push_back({goal, best[goal].node});
    }
    // Places are decided for one progress at a time, so that a budget too small for all still finds a dead end.
    std::vector<std::uint32_t> next;
    std::ranges::copy_if(undecided, std::back_inserter(next), [&](std::uint32_t spot) {
        return graph->spots[spot].progress == graph->spots[undecided.front()].progress;
    });
    std::vector<Attempt> attempts;
    while (attempts.size() < std::clamp<std::uint64_t>(steps / stepsForAnother, fewest, mostAttemptsInRound)) {
        if (!graph) {
            attempts.push_back(planner.Choose(attempts.size(), leads));
            continue;
        }
        Attempt& attempt = attempts.emplace_back(planner.Begin(Attempt::Kind::FromSpot));
        const auto pick = [&] { return next[attempt.random.Int<std::size_t>(0, next.size() - 1)]; };
        const std::uint32_t one = pick(), other = pick();
        attempt.origin = graph->spots[one].tries <= graph->spots[other].tries ? one : other;
        attempt.from = graph->spots[attempt.origin].node;
    }
    return attempts;
}

void Search::RunRound(Workers* threads, const std::function<void(std::size_t)>& onBurst) {
    std::vector<Attempt> attempts = PlanRound();
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> errors(runners.size());
    auto work = [&](std::size_t job) noexcept {
        try {
            for (std::size_t index = 0; (index = next++) < attempts.size();) {
                planner.AddInput(attempts[index]);
                if (!crashes.contains(index)) runners[job]->Run(attempts[index], [&] { onBurst(index); });
            }
        } catch (...) {
            errors[job] = std::current_exception();
        }
    };
    if (threads == nullptr) {
        work(0);
    } else {
        threads->Run(
            runners.size(),
            [](void* erased, std::size_t job) noexcept { (*static_cast<decltype(work)*>(erased))(job); }, &work);
    }
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }

    bool hasLostFact = false;
    for (std::size_t index = 0; index < attempts.size() && !IsOver(); ++index) {
        Attempt& attempt = attempts[index];
        if (const auto crash = crashes.find(index); crash != crashes.end()) {
            attempt.failure = {crash->second, crash->second + std::to_string(archive.Node(attempt.from).scene), "", 0,
                               true};
        }
        Merge(attempt);
        hasLostFact = model.Learn(attempt.changes, attempt.stops.size()) || hasLostFact;
    }
    crashes.clear();
    ++rounds;
    if (hasLostFact) archive.Rebuild(model);
    if (!graph && options.findsDeadEnds && IsOver()) {
        graph.emplace(archive, model);
        lastStep = steps + options.steps;
    }
    if (graph) undecided = graph->Undecided(reached);
}

std::vector<std::size_t> Search::MergeGoals(const Attempt& attempt) {
    std::vector<std::size_t> improved;
    for (std::size_t goal = 0; goal < attempt.approaches.size(); ++goal) {
        const auto [distance, stop, frame] = attempt.approaches[goal];
        if (distance == Goals::reached && !reached[goal] && !graph) {
            reached.set(goal);
            result.goals[goal] = PathTo(runners[0]->probes.goals.Names()[goal], attempt.from, attempt.bursts);
            result.goals[goal]->frames = frame;
        } else if (!reached[goal] && distance < best[goal].distance && stop < attempt.stops.size() &&
                   attempt.kind != Attempt::Kind::Plain) {
            improved.push_back(goal);
        }
    }
    return improved;
}

bool Search::MergeStates(Attempt& attempt, const std::vector<std::size_t>& improved) {
    std::size_t needed = 0;
    for (const std::size_t goal : improved) needed = std::max(needed, attempt.approaches[goal].stop + 1);
    for (std::size_t stop = 0; stop < attempt.stops.size(); ++stop) {
        if (attempt.stops[stop].state) needed = std::max(needed, stop + 1);
    }

    std::vector<std::uint32_t> nodes;
    bool foundNew = false;
    for (Attempt::Stop& stop : std::span{attempt.stops}.first(needed)) {
        stop.node.parent = nodes.empty() ? attempt.from : nodes.back();
        nodes.push_back(archive.AddNode(std::move(stop.node)));
        if (stop.state && graph) graph->Add(nodes.back(), *stop.state);
        const auto news = stop.state && !graph ? archive.Offer(nodes.back(), *stop.state) : Archive::News::None;
        if (news != Archive::News::None) planner.NoteFind(nodes.back(), attempt.style, news), foundNew = true;
    }
    for (const std::size_t goal : improved) {
        best[goal] = {attempt.approaches[goal].distance, nodes[attempt.approaches[goal].stop]};
        for (const std::uint32_t node : nodes) archive.Hold(node);
    }
    for (const std::uint32_t node : nodes) archive.Release(node);
    return foundNew;
}

void Search::Merge(Attempt& attempt) {
    // An attempt that fails at once must use up some of the budget too.
    steps += std::max<std::uint64_t>(attempt.steps, attempt.bursts.empty() ? 0 : 1);
    if (result.places.size() < mostPlaces)
        result.places.insert(result.places.end(), attempt.places.begin(), attempt.places.end());
    if (!attempt.blocker.empty() && result.notes.empty())
        result.notes.push_back("the search had to replay from further back, because no snapshot can be taken while " +
                               attempt.blocker);
    if (attempt.failure && result.failures.size() < mostFailures && causes.insert(attempt.failure->signature).second)
        result.failures.push_back(PathTo(attempt.failure->message, attempt.from, attempt.bursts));

    const bool foundNew = MergeStates(attempt, MergeGoals(attempt));

    planner.Learn(attempt, foundNew);
    if (graph) return graph->Merge(attempt);
    archive.NoteVisits(attempt.trail);
    // The state from which the process died counts as well tried, since each crash costs much time.
    if (attempt.IsFromArchive())
        archive.NoteAttempt(attempt.origin, foundNew, attempt.failure && attempt.failure->isCrash ? 20 : 1);
}

SearchResult Search::Result() const {
    SearchResult whole = result;
    whole.steps = steps;
    whole.states = archive.States();
    whole.deepest = PathTo("", archive.Deepest());
    if (const auto& snapshot = archive.Node(archive.Deepest()).snapshot) whole.deepestHash = snapshot->Hash();
    if (archive.IsFull())
        whole.notes.push_back(fmt::format("the search used its {} MiB for states, and kept few after that",
                                          limits::searchBytes / limits::mebibyte));
    const bool hasFoundLittle = result.failures.empty() && (best.empty() || reached.count() < best.size());
    if (hasFoundLittle && model.HasMotion() && options.cells.empty() &&
        !archive.MainPlace(archive.Node(archive.Deepest()).scene)) {
        whole.notes.emplace_back(
            "no field looked like a position, so the search may not have gone far; if the player has one, declare it "
            "as a vector, or name it with --cells");
    }
    whole.isUnfinished = options.findsDeadEnds && (!graph || !undecided.empty());
    if (whole.isUnfinished && !graph) whole.notes.emplace_back("the search ended before it looked for dead ends");
    if (!graph) return whole;

    for (const std::uint32_t spot : graph->DeadEnds(reached)) {
        std::vector<std::string> lost;
        for (std::size_t goal = 0; goal < best.size(); ++goal) {
            if (reached[goal] && !graph->spots[spot].reaches[goal]) lost.push_back(Quote(result.goals[goal]->name));
        }
        whole.deadEnds.push_back(PathTo(Join(lost) + " can no longer be reached", graph->spots[spot].node));
    }
    if (reached.none()) whole.notes.emplace_back("no goal was reached, so no dead end could be sought");
    if (!undecided.empty()) {
        whole.notes.push_back(
            fmt::format("{} of {} places are not yet known to be dead ends or not; more --steps would decide them",
                        undecided.size(), graph->spots.size()));
    }
    return whole;
}

}  // namespace tactus::detail
