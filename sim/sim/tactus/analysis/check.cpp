#include <algorithm>
#include <span>
#include <sstream>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tactus/analysis/examine.hpp>
#include <tactus/analysis/explorer.hpp>
#include <tactus/analysis/trial.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/math/guard.hpp>
#include <tactus/math/sort.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/process/system.hpp>
#include <tactus/replay/replayer.hpp>
#include <tactus/replay/script.hpp>

namespace tactus {
namespace detail {
namespace {

/// How the scene's first Start ended its process, if it did. Throws InputError if the scene does.
std::optional<RunFailure> TryToStart(const Game& game, const Scenario& scenario, const ChildOptions& options) {
    const auto open = [&](ChildLink& link) {
        try {
            SceneManager manager = ManagerFor(game, scenario.header);
            link.Do("in Start", [&] { scenario.Open(manager); });
        } catch (const SimulationError& error) {
            ThrowIfBadInput(error);
        }
        return std::string{};
    };
    const ChildResult child = RunInChild(open, options);
    return child.death.empty() ? std::nullopt : std::optional{FailureOf(child, scenario)};
}

/// The tests that this system or this game rules out, whatever the scene does.
std::vector<std::string> TestsRuledOut(const Game& game) {
    std::vector<std::string> tests;
    if (game.AllowsLibm()) {
        tests.emplace_back("calls to libm, because the game allows them");
    } else if (!AreLibmCallsNoted()) {
        tests.emplace_back("calls to libm, because this program was not linked with --wrap; use tactus_add_libm_test");
    } else if (const std::vector<std::string> libraries = LibrariesThatUseLibm(); !libraries.empty()) {
        constexpr std::size_t mostNamed = 4;
        const std::size_t named = std::min(libraries.size(), mostNamed);
        tests.push_back(fmt::format(
            "calls to libm from inside {}{}, because the linker cannot see into a shared library",
            fmt::join(std::span{libraries}.first(named), ", "), named < libraries.size() ? " and others" : ""));
    }
    if (AllocatedBytes() == 0)
        tests.emplace_back("memory that an Awake piles up, because this program's allocator does not count its bytes");
#ifdef _WIN32
    tests.emplace_back("crashes and hangs, because Windows cannot fork; either would end the check itself");
#endif
    return tests;
}

class Checker {
public:
    Checker(const Game& game, const std::string& scene, const CheckOptions& options, const CheckHooks& hooks)
        : game(game), options(options), hooks(hooks) {
        Validate(Pacing{.fps = options.fps, .until = options.length});
        if (options.patience <= 0ns) throw InputError("a check needs some patience");
        if (options.runs < 1) throw InputError("a check needs at least one run");
        if (options.length > limits::checkLength ||
            options.fps.Hertz() * ToSeconds(options.length) > limits::checkFrames) {
            throw InputError(fmt::format("a run of a check can be at most {} and {} frames long; ask for more runs",
                                         FormatDuration(limits::checkLength), limits::checkFrames));
        }
        plan = StartOf(game, scene, options.settings);
        plan.events = options.inputs.value_or(std::vector<Event>{});
        for (Event& event : plan.events) event.at = std::max(event.at, 1ns);
        SortByInstant(plan.events);
        plan.ExtendTo(options.length, options.fps);
    }

    CheckReport Run() {
        const int runs = options.inputs ? 1 : options.runs;
        report.notRun = TestsRuledOut(game);
        if (const std::optional<RunFailure> failure = TryToStart(game, plan, child)) {
            report.runs = 1;
            Keep(*failure, {});
        }
        while (report.Passed() && report.runs < runs) {
            ++report.runs;
            // A game that quits early teaches which key to leave alone, and is started again to make up the run's time.
            constexpr int mostStarts = 4;
            const std::chrono::nanoseconds enough = report.simulated + options.length;
            int starts = 0;
            do {
                PlayOnce();
            } while (report.Passed() && !options.inputs && ++starts < mostStarts && report.simulated < enough);
            if (hooks.onRun) hooks.onRun(report);
        }
        if (report.Passed() && !options.inputs) SearchDeeper();
        if (report.Passed()) ReplayLater();
        return std::move(report);
    }

private:
    void PlayOnce() {
        const std::uint64_t seed = plan.header.settings.seed = options.settings.seed + plays++;
        RandomInput input{seed, excluded};
        TrialOptions trialOptions{.records = true, .child = child};
        if (!options.inputs) trialOptions.generateInput = std::bind_front(&RandomInput::GenerateInput, &input);
        Trial trial = RunTrial(game, plan, trialOptions);
        if (const std::optional<RunFailure>& failure = trial.failure) {
            report.simulated += trial.frames > 0 ? plan.frames[trial.frames - 1].end : 0ns;
            return Keep(*failure, trial.recording);
        }

        std::istringstream stream{trial.recording};
        const Scenario played = Scenario::Read(stream);
        report.simulated += played.End();
        if (played.End() < plan.End()) ExcludeLastKey(played);
        Keep(Examine(game, played, child), trial.recording);
        if (plays > 1) return;
        firstRecording = std::move(trial.recording);
        firstMadeAt = std::chrono::system_clock::now();
    }

    /// Random play sees only the start of a game. So it searches as `explore` does, and examines the run that got
    /// furthest.
    void SearchDeeper() {
        constexpr std::uint64_t stepsForEachFrame = 80;
        // The search of a heavy game is cut short, so that a check still takes seconds.
        const auto deadline = std::chrono::steady_clock::now() + 1500ms * options.runs;
        const Scenario start = StartOf(game, plan.header.scene, options.settings);
        const ExploreOptions search{
            .settings = options.settings,
            .fps = options.fps,
            .steps = stepsForEachFrame * plan.frames.size() * static_cast<std::uint64_t>(options.runs),
            .stopsAtFailure = true,
            .mostFrames = static_cast<std::uint32_t>(3 * plan.frames.size()),
            .patience = options.patience};
        if (search.mostFrames < 64) return;
        const SearchResult found = RunSearch(game, start, search, {.goesOn = [&](const SearchProgress& /*progress*/) {
                                                 return std::chrono::steady_clock::now() < deadline;
                                             }});
        report.searchedSteps = found.steps;
        ++plays;
        const Scenario deep = Follow(start, found.failures.empty() ? found.deepest : found.failures[0], options.fps);
        const Trial trial = RunTrial(game, deep, {.records = true, .child = child});
        if (trial.failure) return Keep(*trial.failure, trial.recording);
        if (!deep.frames.empty()) Keep(Examine(game, deep, child), trial.recording);
    }

    void ExcludeLastKey(const Scenario& played) {
        const auto last =
            std::ranges::find(played.events.rbegin(), played.events.rend(), Event::Kind::Press, &Event::kind);
        // Without Enter or Space, few games get past their first menu.
        if (last != played.events.rend() && last->key != Key::Enter && last->key != Key::Space)
            excluded.insert(last->key);
    }

    /// Replays in a later second of the wall clock, to catch a game that uses `time(nullptr)`.
    void ReplayLater() {
        std::this_thread::sleep_until(std::chrono::floor<std::chrono::seconds>(firstMadeAt) + 1020ms);
        Keep(ExamineReplay(game, plan, firstRecording, child), firstRecording);
    }

    void Keep(const RunFailure& failure, const std::string& recording) {
        const char* const advice = recording.empty() ? "It needs no input: start the scene in a debugger."
                                                     : "Give the recording to `shrink`, to learn which inputs matter.";
        const Finding::Kind kind = failure.isCrash ? Finding::Kind::Crash : Finding::Kind::Exception;
        Keep(std::vector<Finding>{{kind, failure.scene, failure.tick, failure.message, advice}}, recording);
    }

    void Keep(std::vector<Finding> findings, const std::string& recording) {
        // The gravest comes first, and names the file.
        StableSort(findings, [](const Finding& left, const Finding& right) { return left.kind < right.kind; });
        std::string path;
        for (Finding& finding : findings) {
            if (finding.kind == Finding::Kind::NotRun) {
                if (std::ranges::count(report.notRun, finding.what) == 0) report.notRun.push_back(finding.what);
                continue;
            }
            const auto repeats = [&](const Finding& old) {
                const bool hasValues =
                    finding.kind == Finding::Kind::DependsOnFrameRate || finding.kind == Finding::Kind::NotANumber;
                return old.kind == finding.kind && (hasValues || old.what == finding.what);
            };
            if (std::ranges::any_of(report.findings, repeats)) continue;
            if (path.empty() && !recording.empty()) path = hooks.keep(FileName(finding), recording);
            report.findings.emplace_back(std::move(finding)).recording = path;
        }
    }

    [[nodiscard]] std::string FileName(const Finding& first) const {
        const std::string scene = FileStem(plan.header.scene);
        const bool isFirst = report.findings.empty();
        return fmt::format("check-{}-{}{}.tactus", scene, NameOf(first.kind), isFirst ? "" : fmt::format("-{}", plays));
    }

    const Game& game;
    const CheckOptions& options;
    const CheckHooks& hooks;
    const ChildOptions child{.quiet = true, .patience = options.patience};
    std::uint64_t plays = 0;
    Scenario plan;
    std::set<Key> excluded;
    std::string firstRecording;
    std::chrono::system_clock::time_point firstMadeAt;
    CheckReport report;
};

}  // namespace

CheckReport Check(const Game& game, const std::string& scene, const CheckOptions& options, const CheckHooks& hooks) {
    return Checker{game, scene, options, hooks}.Run();
}

std::string NameOf(Finding::Kind kind) {
    constexpr std::array names{"exception",
                               "crash",
                               "runs-differ",
                               "undeclared-state",
                               "render-changes-state",
                               "picture-not-restored",
                               "calls-libm",
                               "frame-rate",
                               "pause-outlives-scene",
                               "blocks-snapshots",
                               "nan",
                               "not-run"};
    return names.at(static_cast<std::size_t>(kind));
}

}  // namespace detail

bool CheckReport::Passed() const { return std::ranges::none_of(findings, &Finding::Fails); }

std::string CheckReport::ToText() const {
    using detail::Printable;
    std::string text;
    for (const Finding& finding : findings) {
        text += fmt::format("{} in scene {} at tick {}: ", finding.Fails() ? "FAULT" : "note",
                            detail::Quote(finding.scene), finding.tick);
        std::istringstream lines{finding.what + '\n' + finding.advice};
        for (std::string line; std::getline(lines, line);)
            text += (text.ends_with('\n') ? "    " : "") + Printable(line) + '\n';
        if (!finding.recording.empty()) text += "    recorded to " + Printable(finding.recording) + '\n';
    }
    for (const std::string& test : notRun) text += "not tested: " + Printable(test) + '\n';
    return text + fmt::format("{}: {} run{}, {:.1f}s in all{}{}", Passed() ? "passed" : "failed", runs,
                              runs == 1 ? "" : "s", detail::ToSeconds(simulated),
                              searchedSteps == 0 ? "" : fmt::format(", and a search of {} steps", searchedSteps),
                              notRun.empty() ? "" : fmt::format("; {} of the tests could not be run", notRun.size()));
}

std::ostream& operator<<(std::ostream& out, const CheckReport& report) { return out << report.ToText(); }

CheckReport Check(const Game& game, const std::string& scene, const CheckOptions& options) {
    return detail::Check(game, scene, options, {std::bind_front(detail::KeepRecordingIn, options.folder)});
}

}  // namespace tactus
