#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include <tactus/analysis/explorer.hpp>
#include <tactus/analysis/shrink.hpp>
#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus {
namespace detail {
namespace {

constexpr const char* notDeterministic =
    "the game is not deterministic, or its snapshots lack something, so what the search saw did not happen again when "
    "it was replayed from the start; `check` finds the cause";

/// What the processes of one search share.
struct SharedProgress {
    std::atomic<std::uint64_t> steps, states, goals;
    /// The round that is running, and its attempt if there is only one thread.
    std::atomic<std::uint64_t> round, attempt;
    std::atomic<bool> stops;
};

/// Holds a search at a point that is known to be safe, and has a child carry it on. When that child dies, this catches
/// up to the fatal round, has the next child run that on one thread to learn the attempt, and leaves that attempt out.
class Supervisor {
public:
    Supervisor(const Game& game, const Scenario& start, const ExploreOptions& options, SharedProgress& shared,
               ChildLink& link)
        : options(options), shared(shared), link(link), search(game, start, options) {}

    std::string Run() {
        for (bool isCareful = options.jobs == 1;;) {
            const std::uint64_t began = search.Rounds();
            const ChildResult child =
                RunInChild([&](ChildLink& own) { return Finish(own, isCareful); },
                           {.quiet = true, .patience = Patience(), .whileWaiting = [&] { ++link.calls; }});
            if (child.death.empty()) return child.answer;
            const std::uint64_t round = shared.round, attempt = shared.attempt;
            const bool knowsAttempt = options.jobs == 1 || (isCareful && round == began);
            RunUntil(round, link, false);
            isCareful = true;
            if (search.Rounds() != round) return ToBytes(search.Result());
            if (!knowsAttempt) continue;
            search.NoteCrash(static_cast<std::size_t>(attempt), child.death + child.finalMessage);
            if (++(child.death == "hung" ? hangs : crashes) <
                (child.death == "hung" ? limits::searchHangs : limits::searchCrashes))
                continue;
            // The rest of this round might never end either.
            for (std::size_t later = attempt + 1; later < Search::mostAttemptsInRound; ++later)
                search.NoteCrash(later, child.death + child.finalMessage);
            RunUntil(round + 1, link, false);
            SearchResult result = search.Result();
            result.notes.push_back(
                fmt::format("the search ended early, after {} crashes and {} hangs", crashes, hangs));
            return ToBytes(result);
        }
    }

private:
    /// Once a hang has been seen, later ones are not waited for as long.
    [[nodiscard]] std::chrono::nanoseconds Patience() const {
        return hangs > 0 ? options.patience / 4 : options.patience;
    }

    void RunUntil(std::uint64_t round, const ChildLink& own, bool beginsOnOneThread) {
        std::optional<ThreadPool> threads;
        if (options.jobs > 1) threads.emplace(options.jobs);
        while (search.Rounds() < round && !search.IsOver() && (!shared.stops || &own == &link)) {
            shared.round = search.Rounds();
            const bool isAlone = std::exchange(beginsOnOneThread, false) || !threads;
            search.RunRound(isAlone ? nullptr : &*threads, [&](std::size_t attempt) {
                if (isAlone) shared.attempt.store(attempt, std::memory_order_relaxed);
                own.calls.fetch_add(1, std::memory_order_relaxed);
            });
            shared.steps = std::max<std::uint64_t>(shared.steps, search.Steps());
            shared.states = search.States();
            shared.goals = search.GoalsReached();
        }
    }

    std::string Finish(ChildLink& own, bool isCareful) {
        RunUntil(~std::uint64_t{0}, own, isCareful);
        return ToBytes(search.Result());
    }

    const ExploreOptions& options;
    SharedProgress& shared;
    ChildLink& link;
    Search search;
    std::size_t crashes = 0, hangs = 0;
};

void Validate(const ExploreOptions& options) {
    detail::Validate(Pacing{.fps = options.fps});
    if (options.steps == 0 || options.mostFrames < 64)
        throw InputError("a search needs a budget of steps, and room for a run");
    if (options.players < 1 || options.players > limits::players)
        throw InputError(fmt::format("a search has from 1 to {} players", limits::players));
    if (options.jobs < 1 || options.jobs > limits::threads)
        throw InputError(fmt::format("a search has from 1 to {} jobs", limits::threads));
    if (options.patience <= 0ns) throw InputError("a search needs some patience");
}

/// Darker signs stand for more visits. As on a screen, y grows downwards.
std::string DrawMap(const std::vector<std::array<double, 2>>& places, const std::vector<std::string>& names) {
    if (places.empty()) return {};
    constexpr std::array<std::size_t, 2> largest{100, 28};
    std::array<double, 2> least = places[0], most = places[0];
    std::array<bool, 2> isWhole{true, true};
    for (const auto& place : places) {
        for (std::size_t axis = 0; axis < 2; ++axis) {
            least[axis] = std::min(least[axis], place[axis]);
            most[axis] = std::max(most[axis], place[axis]);
            isWhole[axis] = isWhole[axis] && place[axis] == std::floor(place[axis]);
        }
    }
    // Whole numbers get a column or a row each if they fit, so that a grid shows no false gaps.
    std::array<std::size_t, 2> size = largest;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double span = most[axis] - least[axis];
        if ((isWhole[axis] || span == 0) && span < static_cast<double>(largest[axis]))
            size[axis] = static_cast<std::size_t>(span) + 1;
    }
    std::vector<std::uint64_t> visits(size[0] * size[1]);
    const auto cellOf = [&](const std::array<double, 2>& place, std::size_t axis) {
        const double share =
            size[axis] == 1 ? 0 : (place[axis] / 2 - least[axis] / 2) / (most[axis] / 2 - least[axis] / 2);
        return static_cast<std::size_t>(std::lround(share * static_cast<double>(size[axis] - 1)));
    };
    for (const auto& place : places) ++visits[cellOf(place, 1) * size[0] + cellOf(place, 0)];

    std::string text = fmt::format("{} from {:.4g} to {:.4g} across, {} from {:.4g} to {:.4g} down\n",
                                   Printable(names[0]), least[0], most[0], Printable(names[1]), least[1], most[1]);
    for (std::size_t cell = 0; cell < visits.size(); ++cell) {
        const std::uint64_t count = visits[cell];
        text += cell % size[0] == 0 ? "|" : "";
        text += count == 0 ? ' ' : count < 4 ? '.' : count < 32 ? '+' : '#';
        text += cell % size[0] + 1 == size[0] ? "|\n" : "";
    }
    return text;
}

/// A finding's file is named by its cause, so that a later search does not replace it with another finding.
std::string KindWith(const char* kind, const std::string& cause) {
    return fmt::format("{}-{:06x}", kind, Digest(cause) >> 40U);
}

/// Turns what a search has found into recordings that are known to replay.
class Reporter {
public:
    Reporter(const Game& game, const Scenario& start, const ExploreOptions& options, const ExploreHooks& hooks)
        : game(game), start(start), options(options), hooks(hooks) {}

    void AddFailure(const SearchPath& path) {
        TrialOptions trial{.records = true, .child = child};
        Scenario scenario = Follow(start, path, options.fps);
        Trial first = RunTrial(game, scenario, trial);
        if (!first.failure) {
            trial.renders = true;
            first = RunTrial(game, scenario, trial);
        }
        if (!first.failure) {
            RefuseUndeclaredGoal(scenario);
            return NoteDoubt();
        }
        if (!causes.insert(first.failure->signature).second) return;
        scenario.CutTo(first.frames);
        if (first.failure->signature.find(" hung") != std::string::npos)
            trial.child.patience = std::min<std::chrono::nanoseconds>(options.patience, 200ms);
        Shorten(first.failure->message, scenario, first, trial);
        Add(report.failures, KindWith("failure", first.failure->signature),
            first.failure->message + (trial.renders ? " (when it is drawn)" : ""), path, scenario, first);
    }

    void AddGoal(std::size_t goal, const SearchPath& path) {
        TrialOptions trial{.records = true, .child = child};
        trial.watch = [this, goal](SceneManager& manager) -> std::function<bool()> {
            Goals::Watch(manager);
            return [this, &manager, goal, goals = std::optional<Goals>{}]() mutable {
                if (manager.Now() < start.End()) {
                    Goals::Watch(manager);
                    return false;
                }
                bool isReached = false;
                (goals ? *goals : goals.emplace(manager, start.header.scene, options.until))
                    .Collect(manager, [&](std::size_t own, double distance) {
                        isReached = isReached || (own == goal && distance == Goals::reached);
                    });
                return isReached;
            };
        };
        Scenario scenario = Follow(start, path, options.fps);
        Trial first = RunTrial(game, scenario, trial);
        if (!first.isReached) return report.goals.push_back({path.name}), NoteDoubt();
        scenario.CutTo(first.frames);
        Shorten(path.name, scenario, first, trial);
        Add(report.goals, KindWith("goal", path.name), path.name, path, scenario, first);
    }

    // It is not shrunk, since only another search could tell whether a shorter run ends in a dead end too.
    void AddDeadEnd(const SearchPath& path) {
        const Scenario scenario = Follow(start, path, options.fps);
        const Trial trial = RunTrial(game, scenario, {.records = true, .child = child});
        trial.failure ? NoteDoubt()
                      : Add(report.deadEnds, fmt::format("dead-end-{}", report.deadEnds.size() + 1), path.name, path,
                            scenario, trial);
    }

    void CheckDeepest(const SearchResult& found) {
        const Trial trial = RunTrial(game, Follow(start, found.deepest, options.fps), {.child = child});
        if (trial.failure || (found.deepestHash && trial.hash != *found.deepestHash)) return NoteDoubt();
        if (!start.frames.empty()) return;
        for (const std::string& sentence : trial.unread)
            report.notes.push_back("on the search's deepest run, " + sentence);
    }

    ExploreReport report;

private:
    /// Such a goal fails a run only while goals are watched, so no recording could show it.
    void RefuseUndeclaredGoal(const Scenario& scenario) const {
        TrialOptions how{.child = child};
        how.watch = [](SceneManager& manager) -> std::function<bool()> {
            Goals::Watch(manager);
            return [] { return false; };
        };
        if (const Trial trial = RunTrial(game, scenario, how); trial.failure) throw InputError(trial.failure->message);
    }

    void NoteDoubt() {
        if (std::ranges::count(report.failures, notDeterministic, &Discovery::name) == 0)
            report.failures.push_back({notDeterministic, report.steps});
    }

    [[nodiscard]] bool GoesOn() const {
        return !hooks.goesOn || hooks.goesOn({report.steps, report.states, report.goals.size()});
    }

    /// Keeps the shorter run only if that, with the whole patience, ends as the first did.
    void Shorten(const std::string& name, Scenario& scenario, Trial& trial, TrialOptions how) const {
        if (!hooks.keep || !GoesOn()) return;
        if (hooks.onShrink) hooks.onShrink(name);
        how.records = false;
        // The other players join in the first instant, and must stay in the game.
        const std::chrono::nanoseconds fixedUntil = start.End() + (options.players > 1 ? 1ns : 0ns);
        const Scenario shorter = ShrinkWithin(game, scenario, how, trial, fixedUntil, [&] { return GoesOn(); });
        how.records = true;
        how.child = child;
        Trial again = RunTrial(game, shorter, how);
        if (!again.EndsAs(trial)) return;
        scenario = shorter;
        trial = std::move(again);
    }

    void Add(std::vector<Discovery>& list, const std::string& kind, std::string name, const SearchPath& path,
             const Scenario& scenario, const Trial& trial) {
        Discovery found{std::move(name), path.steps, "", scenario.End(), scenario.events.size()};
        if (hooks.keep && !trial.recording.empty())
            found.recording =
                hooks.keep(fmt::format("explore-{}-{}.tactus", FileStem(start.header.scene), kind), trial.recording);
        list.push_back(std::move(found));
    }

    const Game& game;
    const Scenario& start;
    const ExploreOptions& options;
    const ExploreHooks& hooks;
    const ChildOptions child{.quiet = true, .patience = options.patience};
    std::set<std::string> causes;
};

}  // namespace

Scenario StartOf(const Game& game, const std::string& scene, const Settings& settings) {
    if (const std::vector<std::string> keys = game.SceneKeys(); std::ranges::count(keys, scene) == 0)
        throw InputError(UnknownName("scene", scene, keys));
    Scenario start;
    start.header = {.game = game.Name(),
                    .gameVersion = game.Version(),
                    .scene = scene,
                    .sceneParams = {},
                    .settings = settings,
                    .build = {}};
    return start;
}

Scenario Follow(Scenario start, const SearchPath& path, Rate fps) {
    if (path.frames > 0) start.ExtendTo(EndOfFrames(fps, FramesBy(fps, start.End()) + path.frames), fps);
    start.events.insert(start.events.end(), path.events.begin(), path.events.end());
    start.CutTo(start.frames.size());
    return start;
}

SearchResult RunSearch(const Game& game, const Scenario& start, const ExploreOptions& options,
                       const ExploreHooks& hooks) {
    const std::shared_ptr<void> memory = MapSharedMemory(sizeof(SharedProgress));
    SharedProgress& shared = *new (memory.get()) SharedProgress{};
    const auto report = [&] {
        if (hooks.goesOn && !hooks.goesOn({shared.steps, shared.states, shared.goals})) shared.stops = true;
    };
    const ChildResult child =
        RunInChild([&](ChildLink& link) { return Supervisor{game, start, options, shared, link}.Run(); },
                   {.quiet = true, .patience = 10 * options.patience, .whileWaiting = report});
    if (!child.death.empty())
        throw Error(fmt::format("the search {} where it had not before, so {}", child.death, notDeterministic));
    return FromBytes<SearchResult>(child.answer);
}

ExploreReport Explore(const Game& game, const Scenario& start, const ExploreOptions& options,
                      const ExploreHooks& hooks) {
    Validate(options);
    Reporter reporter{game, start, options, hooks};
    ExploreReport& report = reporter.report;
    // Options are checked against the running scene, and so in a child too.
    const auto nameGoals = [&](ChildLink& link) {
        SceneManager manager = ManagerFor(game, start.header);
        std::optional<std::vector<std::string>> names;
        try {
            link.Do("in Start", [&] { start.Open(manager); });
            RunFrames(manager, start, link, [](const PlannedFrame& /*frame*/) { return true; });
        } catch (const SimulationError& error) {
            ThrowIfBadInput(error);
            return ToBytes(names);
        }
        if (manager.HasQuit()) throw InputError("the game has already quit where the search would begin");
        names = SearchProbes{manager, start.header.scene, options}.goals.Names();
        if (options.findsDeadEnds && names->empty())
            throw InputError("--dead-ends needs a goal: give --until, or declare one with Game::AddGoal");
        return ToBytes(names);
    };
    const ChildResult opened = RunInChild(nameGoals, {.quiet = true, .patience = options.patience});
    const auto names =
        opened.death.empty() ? FromBytes<std::optional<std::vector<std::string>>>(opened.answer) : std::nullopt;
    if (!names) {
        reporter.AddFailure({});
        return report;
    }

    const SearchResult found = RunSearch(game, start, options, hooks);
    report.steps = found.steps;
    report.states = found.states;
    report.notes = found.notes;
    report.isUnfinished = found.isUnfinished;
    report.map = DrawMap(found.places, options.map);
    for (const SearchPath& failure : found.failures) reporter.AddFailure(failure);
    for (std::size_t goal = 0; goal < names->size(); ++goal) {
        // A search that ends at its conditions owes nothing to the declared goals.
        const bool isOwed = goal + options.until.size() >= names->size() || options.until.empty();
        if (found.goals[goal]) reporter.AddGoal(goal, *found.goals[goal]);
        if (!found.goals[goal] && isOwed) report.goals.push_back({(*names)[goal]});
    }
    for (const SearchPath& deadEnd : found.deadEnds) reporter.AddDeadEnd(deadEnd);
    reporter.CheckDeepest(found);
    if (hooks.goesOn && !hooks.goesOn({report.steps, report.states, report.goals.size()})) {
        report.notes.emplace_back("the search was stopped early, so its recordings may not be shrunk");
        report.isUnfinished = true;
    }
    return report;
}

}  // namespace detail

bool ExploreReport::Passed() const {
    return failures.empty() && deadEnds.empty() && !isUnfinished &&
           std::ranges::all_of(goals, [](const Discovery& goal) { return goal.steps.has_value(); });
}

std::string ExploreReport::ToText() const {
    using detail::Printable;
    std::string text = map;
    const auto add = [&](const char* word, const Discovery& found) {
        text += fmt::format("{}: {}\n", word, Printable(found.name));
        if (found.recording.empty()) return;
        text +=
            fmt::format("    found after {} steps; {} event{} in {:.1f}s, recorded to {}\n", *found.steps, found.events,
                        found.events == 1 ? "" : "s", detail::ToSeconds(found.length), Printable(found.recording));
    };
    for (const Discovery& goal : goals) add(goal.steps ? "reached" : "NOT REACHED", goal);
    for (const Discovery& deadEnd : deadEnds) add("DEAD END", deadEnd);
    for (const Discovery& failure : failures) add("FAULT", failure);
    for (const std::string& note : notes) text += "note: " + Printable(note) + '\n';
    const char* const otherwise = isUnfinished && failures.empty() && deadEnds.empty() ? "unfinished" : "failed";
    return text + fmt::format("{}: {} steps, {} states kept", Passed() ? "passed" : otherwise, steps, states);
}

std::ostream& operator<<(std::ostream& out, const ExploreReport& report) { return out << report.ToText(); }

ExploreReport Explore(const Game& game, const std::string& scene, const ExploreOptions& options) {
    detail::ExploreHooks hooks;
    if (options.folder) hooks.keep = std::bind_front(detail::KeepRecordingIn, *options.folder);
    return detail::Explore(game, detail::StartOf(game, scene, options.settings), options, hooks);
}

}  // namespace tactus
