#include <algorithm>
#include <future>
#include <list>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include <tactus/analysis/examine.hpp>
#include <tactus/analysis/probes.hpp>
#include <tactus/analysis/trial.hpp>
#include <tactus/canvas/canvas.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/math/guard.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/process/system.hpp>
#include <tactus/replay/player.hpp>

namespace tactus::detail {
namespace {

constexpr const char* keepOutsideOut =
    "Keep the wall clock, statics, addresses, unordered containers and unset memory out of the state: use Time(), "
    "Random(), fields and handles.";
constexpr const char* declareIt =
    "Something that this depends on is not in a snapshot. Look for a member that is missing from TACTUS_STATE or "
    "BOOST_DESCRIBE_STRUCT, one that is wrongly in TACTUS_SCRATCH, and a constructor's argument that a member or a "
    "lambda has kept.";
constexpr const char* watchAdvice =
    "While that member differs from what Awake left, no snapshot can be taken, so seeking and late joining are slow.";

constexpr const char* startInStart =
    "Awake runs again after every restore, on the node as it was restored. Give a field its first value in Start or "
    "the constructor.";
constexpr const char* makeAwakeRepeatable =
    "A restore keeps the nodes that it can, so Awake runs on them again. Make it start afresh: clear what it fills.";

std::string NameFields(const std::vector<FieldDifference>& fields, std::string_view left, std::string_view right) {
    constexpr std::size_t mostNamed = 3;
    std::string text;
    for (std::size_t index = 0; index < std::min(fields.size(), mostNamed); ++index) {
        text += "\n" + DescribeDifference(fields[index], left, right);
    }
    return text;
}

bool HaveSameCells(const Canvas& left, const Canvas& right) {
    if (left.Width() != right.Width() || left.Height() != right.Height()) return false;
    for (int y = 0; y < left.Height(); ++y) {
        for (int x = 0; x < left.Width(); ++x) {
            if (left.At(x, y) != right.At(x, y)) return false;
        }
    }
    return true;
}

/// One run of a scenario, beside which others are tried.
class Examination {
public:
    Examination(const Game& game, const Scenario& scenario, ChildLink& link)
        : game(game), scenario(scenario), link(link), plain(game, scenario.header.settings) {}

    /// Looks after every step for a change to an undeclared member, and for a call to libm. Nothing is drawn.
    void RunWatched() {
        const auto look = [this] {
            if (!findings.empty()) return false;
            // A class with no TACTUS_STATE at all gets a plainer finding.
            const std::string member =
                SimulationOf(plain).snapshots.Undeclared().empty() ? SimulationOf(plain).watch.ChangedMember() : "";
            if (!member.empty()) Add(Kind::UndeclaredState, member, watchAdvice);
            if (const LibmCalls calls = TakeLibmCalls(); calls != 0 && !game.AllowsLibm()) {
                Add(Kind::CallsLibm, "the game calls libm's " + DescribeLibmCalls(calls),
                    "Its results differ between CPUs and C libraries, so a recording may not replay elsewhere. To "
                    "accept that, call game.AllowLibm().");
            }
            return findings.empty();
        };
        TakeLibmCalls();
        Open();
        if (!look()) return;
        const StepWatcher watcher{plain, look};
        ForEachFrame([&](const PlannedFrame& /*frame*/) { return look(); });
    }

    void RunTwice() {
        Open();
        SceneManager again = OpenAnother();
        const auto agree = [&] {
            if (again.Hash() == plain.Hash()) return true;
            Add(Kind::RunsDiffer, "two runs with the same input differ" + Differences(again, "in one", "in the other"),
                keepOutsideOut);
            return false;
        };
        if (agree()) {
            ForEachFrame([&](const PlannedFrame& frame) {
                RunAndLookForNan(again, frame);
                return agree();
            });
        }
        for (const std::string& sentence : SimulationOf(plain).snapshots.Undeclared()) {
            Add(Kind::UndeclaredState, sentence,
                "List the class's fields: TACTUS_STATE(Class, Base, fields...), or TACTUS_STATE(Class, Base) for "
                "none.");
        }
    }

    void RunDrawn() {
        Open();
        SceneManager drawn = OpenAnother();
        std::string member;
        ForEachFrame([&](const PlannedFrame& frame) {
            Run(drawn, frame);
            Picture(drawn);
            if (member.empty()) member = SimulationOf(drawn).watch.ChangedMember();
            if (drawn.Hash() == plain.Hash()) return true;
            Add(Kind::RenderChangesState, "drawing changes the state" + Differences(drawn, "undrawn", "drawn"),
                "Render may run any number of times or never. Move the change to Update or FixedUpdate, and look for "
                "mutable, const_cast and pointers.");
            return false;
        });
        if (findings.empty() && !member.empty()) Add(Kind::UndeclaredState, "in Render, " + member, watchAdvice);
    }

    void RunRestored() {
        // A forgotten field may take a while to show, so some copies live long.
        constexpr std::size_t mostCopies = 5, longLived = 2;
        Open();
        std::list<Copy> copies;
        std::size_t due = 0;
        std::map<std::string, bool> wasRestored;
        ForEachFrame([&](const PlannedFrame& frame) {
            for (Copy& copy : copies) Run(copy.manager, frame);
            bool& sceneWasRestored = wasRestored[std::string{plain.GetCurrentSceneKey()}];
            if ((link.position.frame >= due || !sceneWasRestored) && CanSave()) {
                sceneWasRestored = true;
                due = link.position.frame + framesBetweenRestores;
                if (copies.size() == mostCopies) copies.erase(std::next(copies.begin(), longLived));
                if (!AddCopy(copies)) return false;
            }
            return std::ranges::all_of(copies, [&](const Copy& copy) { return Agrees(copy); });
        });
        for (const auto& [scene, was] : wasRestored) {
            if (!was && std::ranges::none_of(findings, &Finding::Fails)) {
                Add(Kind::NotRun, fmt::format("restoring the scene {}, because it could never be saved", Quote(scene)),
                    "");
            }
        }
    }

    void RunRestoredInPlace() {
        Open();
        SceneManager reused = OpenAnother();
        std::set<std::string, std::less<>> weighed;
        ForEachFrame([&](const PlannedFrame& frame) {
            Run(reused, frame);
            const bool restores =
                link.position.frame % framesBetweenRestores == 1 && SimulationOf(reused).snapshots.Blocker().empty();
            if (restores && weighed.emplace(reused.GetCurrentSceneKey()).second && GrowsWithEachRestore(reused)) {
                Add(Kind::UndeclaredState, "an Awake cannot be repeated: each restore in place uses more memory",
                    makeAwakeRepeatable);
                return false;
            }
            const Canvas pictureBefore = restores ? Picture(reused) : Canvas{0, 0};
            if (restores) Restore(reused, reused.Save());
            if (reused.Hash() != plain.Hash()) {
                Add(Kind::UndeclaredState,
                    "an Awake cannot be repeated: restoring in place changes the run" +
                        Differences(reused, "as run", "when restored"),
                    makeAwakeRepeatable);
                return false;
            }
            if (restores && !HaveSameCells(Picture(reused), pictureBefore)) {
                Add(Kind::PictureNotRestored, "an Awake cannot be repeated: restoring in place changes the picture",
                    makeAwakeRepeatable);
            }
            return true;
        });
    }

    void RunInLongerFrames() {
        constexpr std::uint64_t framesInOne = 3;
        WatchPauses();
        Open();
        SceneManager slow = OpenAnother();
        bool differs = false;
        ForEachFrame([&](const PlannedFrame& frame) {
            if (differs || (link.position.frame % framesInOne != 0 && !plain.HasQuit() &&
                            frame.end - slow.Now() <= limits::frameLength / 2)) {
                return true;
            }
            std::string difference;
            try {
                while (frame.end - slow.Now() > limits::frameLength && !slow.HasQuit()) {
                    Run(slow, {slow.Now() + limits::frameLength});
                }
                Run(slow, frame);
                if (slow.Hash() == plain.Hash()) return true;
                difference = Differences(slow, "as run", "with fewer frames");
            } catch (const SimulationError& error) {
                difference = fmt::format("\nwith fewer frames, {}", error.what());
            }
            Add(Kind::DependsOnFrameRate, "the result depends on the frame rate" + difference,
                "It still replays. To get the same at any --fps, move this logic from Update to FixedUpdate.");
            // The frame may have ended in another scene than the one whose Update is the cause.
            findings.back().scene = link.position.scene.data();
            findings.back().tick = link.position.tick;
            return differs = true;
        });
    }

    std::vector<Finding> findings;

private:
    using Kind = Finding::Kind;

    struct Copy {
        SceneManager manager;
        std::chrono::nanoseconds restoredAt;
    };

    static constexpr std::size_t framesBetweenRestores = 29;

    void Open() {
        link.Do("in Start", [&] { scenario.Open(plain); });
    }

    [[nodiscard]] SceneManager OpenAnother() const {
        SceneManager manager{game, scenario.header.settings};
        link.Do("in Start", [&] { scenario.Open(manager); });
        return manager;
    }

    void Run(SceneManager& manager, const PlannedFrame& frame) const {
        link.Do("", [&] { RunPlannedFrame(manager, scenario.events, frame); });
    }

    Canvas Picture(const SceneManager& manager) const {
        std::optional<Canvas> canvas;
        link.Do("in Render", [&] { canvas.emplace(RenderEveryView(manager)); });
        return std::move(*canvas);
    }

    std::vector<std::string> Restore(SceneManager& manager, const Snapshot& snapshot) const {
        std::vector<std::string> changes;
        link.Do("in Awake, as it was restored", [&] { changes = manager.Restore(snapshot); });
        return changes;
    }

    /// Detects an Awake that leaks memory outside the declared state. Each round has four times the restores of the
    /// last, so a leak grows about four times as much, which the heap's own noise does not.
    bool GrowsWithEachRestore(SceneManager& manager) const {
        const Snapshot snapshot = manager.Save();
        std::size_t before = 0;
        std::size_t growth = 0;
        for (const std::size_t restores : {8U, 16U, 64U, 256U}) {
            // A thread keeps a cache of freed blocks, which count as allocated until it ends.
            std::async(std::launch::async, [&] {
                for (std::size_t count = 0; count < restores; ++count) Restore(manager, snapshot);
            }).get();
            const std::size_t after = AllocatedBytes();
            if (restores > 16 && after < before + std::max(2 * growth, restores)) return false;
            growth = restores > 16 ? after - before : 0;
            before = after;
        }
        return true;
    }

    /// Calls `after` when the plain run has had each frame, until that gives false.
    void ForEachFrame(const std::function<bool(const PlannedFrame&)>& after) {
        RunFrames(plain, scenario, link, after);
    }

    std::string Differences(const SceneManager& other, std::string_view left, std::string_view right) const {
        return NameDifferences(plain, other, left, right);
    }

    void Add(Kind kind, std::string what, std::string advice) {
        if (std::ranges::count(findings, what, &Finding::what) > 0) return;
        findings.push_back(FindingAt(plain, kind, std::move(what), std::move(advice)));
    }

    /// The plain run is a frame ahead, so it tells in which frame to look at every step.
    void RunAndLookForNan(SceneManager& behind, const PlannedFrame& frame) {
        const auto isKnown = [&] { return std::ranges::count(findings, Kind::NotANumber, &Finding::kind) > 0; };
        const std::string atEnd = isKnown() ? "" : FindNan(SimulationOf(plain).snapshots.Capture());
        if (atEnd.empty()) return Run(behind, frame);
        const auto report = [&](const std::string& field) {
            findings.push_back(FindingAt(
                behind, Kind::NotANumber, "a NaN first appears in " + field,
                "It replays, but spreads to all that is worked out from it. Look for 0 / 0, inf - inf, or the root of "
                "a negative number."));
        };
        if (const std::string fromStart = FindNan(SimulationOf(behind).snapshots.Capture()); !fromStart.empty()) {
            report(fromStart);
            return Run(behind, frame);
        }
        const StepWatcher watcher{behind, [&] {
                                      const std::string field = FindNan(SimulationOf(behind).snapshots.Capture());
                                      if (!field.empty()) report(field);
                                      return field.empty();
                                  }};
        Run(behind, frame);
        if (!isKnown()) report(atEnd);
    }

    bool CanSave() {
        const std::string blocker = SimulationOf(plain).snapshots.Blocker();
        // Objects that differ only in their number are one finding.
        const auto same = [&](const Finding& old) {
            return old.what.ends_with(blocker.substr(blocker.rfind(')') + 1));
        };
        if (blocker.empty() || std::ranges::any_of(findings, same)) return blocker.empty();
        Add(Kind::BlocksSnapshots, "no snapshot can be taken while " + blocker,
            blocker.starts_with("class")
                ? "Add the class to the game."
                : "Seeking and late joining start from before it, and a client cannot predict meanwhile.");
        return false;
    }

    /// False if an Awake changes what was restored.
    bool AddCopy(std::list<Copy>& copies) {
        Copy& copy = copies.emplace_back(Copy{SceneManager{game}, plain.Now()});
        if (const auto changes = Restore(copy.manager, Snapshot::FromBytes(plain.Save().ToBytes())); !changes.empty()) {
            Add(Kind::UndeclaredState, changes.front(), startInStart);
            return false;
        }
        if (HaveSameCells(Picture(copy.manager), Picture(plain))) return true;
        Add(Kind::PictureNotRestored, "a restored copy draws another picture",
            "Render reads something that is not state and has changed, such as a map that Awake built, so a seek shows "
            "it wrongly. Declare it, or have Awake rebuild it from declared fields.");
        return false;
    }

    bool Agrees(const Copy& copy) {
        if (copy.manager.Hash() == plain.Hash()) return true;
        Add(Kind::UndeclaredState,
            fmt::format("a copy restored at {} has gone another way", FormatDuration(copy.restoredAt)) +
                Differences(copy.manager, "in the original", "in the copy"),
            declareIt);
        return false;
    }

    void WatchPauses() {
        SimulationOf(plain).scenes.WatchEdges([this](const std::string& key, SceneStack::Edge edge) {
            if (edge == SceneStack::Edge::Begins) clocksAtStart.push_back(plain.Clocks());
            if (edge != SceneStack::Edge::HasEnded) return;
            for (const ClockInfo& now : plain.Clocks()) {
                const auto before = std::ranges::find(clocksAtStart.back(), now.clock, &ClockInfo::clock);
                if (before == clocksAtStart.back().end()) continue;
                const auto note = [&](const std::string& how, const char* advice) {
                    const std::size_t known = findings.size();
                    Add(Kind::PauseOutlivesScene,
                        fmt::format("scene {} ended and left clock {} {}", Quote(key), Quote(now.name), how), advice);
                    if (findings.size() > known) findings.back().scene = key;
                };
                if (now.pauseCount > before->pauseCount)
                    note("paused", "Call Resume in Stop, or use Time().Hold, which ends with its scene.");
                if (now.scale != before->scale && now.scale != 1)
                    note("at another time scale",
                         "A scale outlives its scene. Unless that is meant, set it back in Stop.");
            }
            clocksAtStart.pop_back();
        });
    }

    const Game& game;
    const Scenario& scenario;
    ChildLink& link;
    /// For each scene on the stack.
    std::vector<std::vector<ClockInfo>> clocksAtStart;
    SceneManager plain;
};

/// What it means if a way of running throws or crashes, although the plain way did not.
struct SuspectedCause {
    Finding::Kind kind;
    const char* when;
    const char* advice;
};

std::vector<Finding> FindInChild(const Scenario& scenario, const ChildOptions& options, const SuspectedCause& suspicion,
                                 const std::function<std::vector<Finding>(ChildLink&)>& find) {
    const auto blame = [&](const RunFailure& failure) {
        const bool isPlainFault = suspicion.kind == Finding::Kind::Exception && failure.isCrash;
        return std::vector<Finding>{{isPlainFault ? Finding::Kind::Crash : suspicion.kind, failure.scene, failure.tick,
                                     fmt::format("{}, {}", suspicion.when, failure.message), suspicion.advice}};
    };
    const auto work = [&](ChildLink& link) {
        try {
            return ToBytes(find(link));
        } catch (const SimulationError& error) {
            return ToBytes(blame(FailureOf(error)));
        } catch (const Error& error) {
            return ToBytes(blame({error.what(), "", link.position.scene.data(), link.position.tick}));
        }
    };
    const ChildResult child = RunInChild(work, options);
    return child.death.empty() ? FromBytes<std::vector<Finding>>(child.answer) : blame(FailureOf(child, scenario));
}

constexpr SuspectedCause onSecondRun{Finding::Kind::RunsDiffer, "when it was run again", keepOutsideOut};

}  // namespace

Finding FindingAt(const SceneManager& manager, Finding::Kind kind, std::string what, std::string advice) {
    const Scene* const top = manager.GetCurrentScene();
    const Timeline& timeline = SimulationOf(manager).GetTimeline();
    const Clock clock = top != nullptr && timeline.Has(top->GetClock()) ? top->GetClock() : Clock::Gameplay;
    return {kind, std::string{manager.GetCurrentSceneKey()}, timeline.Get(clock).ticks, std::move(what),
            std::move(advice)};
}

std::string NameDifferences(const SceneManager& one, const SceneManager& other, std::string_view inOne,
                            std::string_view inOther) {
    return NameFields(Compare(SimulationOf(one).snapshots.Capture(), SimulationOf(other).snapshots.Capture()), inOne,
                      inOther);
}

std::vector<Finding> Examine(const Game& game, const Scenario& scenario, const ChildOptions& options) {
    using Kind = Finding::Kind;
    const std::array<std::pair<void (Examination::*)(), SuspectedCause>, 6> ways{{
        {&Examination::RunWatched, onSecondRun},
        {&Examination::RunTwice, onSecondRun},
        {&Examination::RunDrawn, {Kind::Exception, "when it was drawn", "Give the recording to `shrink`."}},
        {&Examination::RunRestored, {Kind::UndeclaredState, "in a restored copy", declareIt}},
        {&Examination::RunRestoredInPlace,
         {Kind::UndeclaredState, "an Awake cannot be repeated: when restored in place", makeAwakeRepeatable}},
        {&Examination::RunInLongerFrames, {Kind::Exception, "with fewer frames", "Run it with a lower --fps."}},
    }};
    const SuspectedCause onLoops{Kind::RunsDiffer, "when it was run again, with any parallel loops out of order",
                                 keepOutsideOut};
    std::vector<Finding> findings =
        FindInChild(scenario, options, onLoops, [&](ChildLink& link) { return ExamineLoops(game, scenario, link); });
    for (const auto& way : ways) {
        if (std::ranges::any_of(findings, &Finding::Fails)) break;
        const auto find = [&](ChildLink& link) {
            Examination examination{game, scenario, link};
            (examination.*way.first)();
            return examination.findings;
        };
        for (Finding& finding : FindInChild(scenario, options, way.second, find))
            findings.push_back(std::move(finding));
    }
    return findings;
}

std::vector<Finding> ExamineReplay(const Game& game, const Scenario& scenario, const std::string& recording,
                                   const ChildOptions& options) {
    return FindInChild(scenario, options, onSecondRun, [&](ChildLink& link) -> std::vector<Finding> {
        std::istringstream stream{recording};
        Player player{game, stream};
        const Verdict& verdict = player.GetVerdict();
        while (const auto end = player.NextEnd()) {
            link.position.Mark(player.Manager(), verdict.frame + 1, *end);
            link.Do("", [&] { player.Step(); });
        }
        if (verdict.kind != Verdict::Kind::Differs) return {};
        return {{Finding::Kind::RunsDiffer, verdict.scene, verdict.clocks.front().ticks,
                 "a replay a moment later differs" + NameFields(verdict.fields, "recorded", "replayed"),
                 keepOutsideOut}};
    });
}

}  // namespace tactus::detail
