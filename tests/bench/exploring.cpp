#include <bench/bench.hpp>
#include <fmt/format.h>
#include <sim/explore/games.hpp>

#include <scenes/game.hpp>
#include <tactus/analysis/explorer.hpp>
#include <tactus/engine/simulation.hpp>

namespace bench {
namespace {

using namespace tactus;
constexpr std::uint64_t seeds = 10;

/// The steps until the search has its first failure, or all of its goals; nothing if the budget ran out first.
std::optional<std::uint64_t> StepsOfSearch(const Game& game, const std::string& scene, ExploreOptions options) {
    options.stopsAtGoals = options.stopsAtFailure = true;
    options.jobs = 2;
    const detail::SearchResult found =
        detail::RunSearch(game, detail::StartOf(game, scene, options.settings), options, {});
    return found.steps < options.steps ? std::optional{found.steps} : std::nullopt;
}

/// The same for the random play of `check`, in runs of so many frames.
std::optional<std::uint64_t> StepsOfRandomPlay(const Game& game, const std::string& scene,
                                               const ExploreOptions& options, std::uint64_t frames) {
    for (std::uint64_t steps = 0; steps < options.steps;) {
        SceneManager manager{game, options.settings};
        manager.LoadScene(scene);
        detail::Goals::Watch(manager);
        detail::Goals goals{manager, scene, options.until};
        detail::RandomInput input{options.settings.seed << 32U | steps, {Key::Q, Key::Escape}};
        bool isReached = false;
        for (std::uint64_t frame = 1; frame <= frames && !manager.HasQuit(); ++frame, ++steps) {
            const detail::PlannedFrame next{detail::EndOfFrames(options.fps, frame)};
            std::vector<Event> events;
            input.GenerateInput(manager, next, events);
            try {
                detail::RunPlannedFrame(manager, events, next);
            } catch (const SimulationError&) {
                return steps;
            }
            goals.Collect(manager, [&](std::size_t goal, double distance) {
                isReached = isReached || (goal + 1 == goals.Names().size() && distance == detail::Goals::reached);
            });
            if (isReached) return steps;
        }
    }
    return std::nullopt;
}

void CompareWithRandomPlay(Table& table, const std::string& name, const Game& game, const std::string& scene,
                           ExploreOptions options, std::optional<double> timesBetter) {
    std::array<std::vector<double>, 2> steps;
    std::array<int, 2> successes{};
    for (options.settings.seed = 0; options.settings.seed < seeds; ++options.settings.seed) {
        for (std::size_t way = 0; way < 2; ++way) {
            const auto taken =
                way == 0 ? StepsOfSearch(game, scene, options) : StepsOfRandomPlay(game, scene, options, 6000);
            steps[way].push_back(static_cast<double>(taken.value_or(options.steps)));
            successes[way] += taken ? 1 : 0;
        }
    }
    table.Add({name + ": seeds of 10, beside random play", std::to_string(successes[0]), std::to_string(successes[1]),
               static_cast<double>(successes[0]), AtLeast(9)});
    table.Add({name + ": median steps", fmt::format("{}", Median(steps[0])), fmt::format("{}", Median(steps[1])),
               Median(steps[1]) / Median(steps[0]), AtLeast(timesBetter.value_or(1))});
}

void MeasureVillage(Table& table, const Game& game) {
    std::vector<double> reached;
    std::size_t goals = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        const ExploreOptions options{.settings = {.seed = seed}, .steps = 2'000'000, .stopsAtGoals = true, .jobs = 2};
        const detail::SearchResult found =
            detail::RunSearch(game, detail::StartOf(game, "title", options.settings), options, {});
        goals = found.goals.size();
        reached.push_back(
            static_cast<double>(std::ranges::count_if(found.goals, [](const auto& goal) { return goal.has_value(); })));
    }
    table.Add({"village: median of its goals reached in 2 million", fmt::format("{}", Median(reached)),
               std::to_string(goals), Median(reached), AtLeast(1)});
}

void MeasureDeadEnds(Table& table, const Game& game) {
    for (const bool isMended : {false, true}) {
        int right = 0;
        for (std::uint64_t seed = 0; seed < seeds; ++seed) {
            const Settings settings{.seed = seed, .assets = {{"vault", test::explore::LevelWithPit(isMended)}}};
            const ExploreOptions options{.settings = settings, .findsDeadEnds = true, .jobs = 2};
            right += detail::RunSearch(game, detail::StartOf(game, "vault", settings), options, {}).deadEnds.size() ==
                             (isMended ? 0 : 1)
                         ? 1
                         : 0;
        }
        table.Add({isMended ? "no dead end in the mended pit: seeds of 10" : "one dead end in the pit: seeds of 10",
                   std::to_string(right), "", static_cast<double>(right), AtLeast(10)});
    }
}

void MeasureCost(Table& table, const Game& game) {
    const detail::Scenario start = detail::StartOf(game, "shooter", {});
    const auto timed = [](const std::function<void()>& work) {
        const auto began = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - began}.count();
    };
    constexpr std::uint64_t steps = 500'000;
    detail::SearchResult found;
    const auto search = [&](std::size_t jobs) {
        return timed([&] { found = detail::RunSearch(game, start, {.steps = steps, .jobs = jobs}, {}); });
    };
    // The baseline runs as many steps along the search's deepest path, with its input.
    const auto replay = [&] {
        const detail::Scenario path = detail::Follow(start, found.deepest, Hz(60));
        return timed([&] {
            for (std::uint64_t done = 0; done < steps; done += path.frames.size()) {
                SceneManager manager{game};
                path.Open(manager);
                for (const detail::PlannedFrame& frame : path.frames)
                    detail::RunPlannedFrame(manager, path.events, frame);
            }
        });
    };
    table.CompareTrials(
        "a search of shooter, against its steps alone", AtMost(3), 3, [&] { return search(1); }, replay);
    table.CompareTrials(
        "the same on two jobs, against one", AtLeast(1.7), 3, [&] { return search(2); }, [&] { return search(1); });
}

void Exploring(Table& table) {
    const Game planted = test::explore::MakeGames(), shipped = scenes::MakeGame();
    for (const std::string& scene : planted.SceneKeys())
        CompareWithRandomPlay(table, "fault in " + scene, planted, scene, {}, 20);
    CompareWithRandomPlay(table, "win shooter", shipped, "shooter", {.steps = 2'000'000, .until = {"outcome=Won"}}, {});
    CompareWithRandomPlay(table, "soft landing", shipped, "lander-flight", {}, {});
    CompareWithRandomPlay(table, "escape from vault", shipped, "vault", {}, {});
    MeasureVillage(table, shipped);
    MeasureDeadEnds(table, shipped);
    MeasureCost(table, shipped);
}

const Group exploring{"explore", Exploring};

}  // namespace
}  // namespace bench
