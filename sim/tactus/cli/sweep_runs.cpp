#include <filesystem>

#include <fmt/core.h>

#include <tactus/analysis/sweep_fields.hpp>
#include <tactus/cli/failure.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/sweep_runs.hpp>
#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/pacing/frame_grid.hpp>
#include <tactus/scene/scene_fields.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus::detail {
namespace {

SweepPlan ReadSweepPlan(const Arguments& arguments, const Settings& settings) {
    if (arguments.Has("--seed") && arguments.Has("--seeds")) throw InputError("give --seed or --seeds, not both");
    std::vector<SweepAxis> axes;
    for (const auto& [key, values] : arguments.Pairs("--vary")) {
        if (settings.params.contains(key)) throw InputError("both --set and --vary give " + Excerpt(key));
        try {
            axes.push_back({key, ParseAxisValues(values)});
        } catch (const InputError& error) {
            throw InputError(fmt::format("--vary {}: {}", key, error.what()));
        }
    }
    const std::vector<SeedRange> oneSeed{{settings.seed, settings.seed}};
    return {arguments.Parsed("--seeds", ParseSeeds).value_or(oneSeed), std::move(axes)};
}

std::vector<std::string> KeysOfAxes(const SweepPlan& plan) {
    std::vector<std::string> keys(plan.axes.size());
    std::ranges::transform(plan.axes, keys.begin(), &SweepAxis::key);
    return keys;
}

}  // namespace

/// Lists a run as unfinished while it exists.
class SweepRuns::Unfinished {
public:
    Unfinished(const SweepRuns& runs, std::uint64_t run) : runs(runs), run(run) {
        const std::scoped_lock lock{runs.unfinishedMutex};
        runs.unfinished.insert(run);
    }
    Unfinished(const Unfinished&) = delete;
    Unfinished& operator=(const Unfinished&) = delete;
    ~Unfinished() {
        const std::scoped_lock lock{runs.unfinishedMutex};
        runs.unfinished.erase(run);
    }

private:
    const SweepRuns& runs;
    std::uint64_t run;
};

std::string SweepRuns::DescribeUnfinished() const {
    const std::scoped_lock lock{unfinishedMutex};
    std::vector<std::string> names;
    for (const std::uint64_t run : unfinished) {
        std::string values;
        for (std::size_t axis = 0; const std::string& value : plan.ValuesOf(run))
            values += fmt::format(", {}={}", plan.axes[axis++].key, value);
        names.push_back(fmt::format("run {} (seed {}{})", run, plan.SeedOf(run), Printable(values)));
    }
    return Join(names);
}

SweepRuns::SweepRuns(Invocation& invocation, const std::atomic<bool>& stop)
    : game(invocation.game),
      stop(stop),
      launch(ReadLaunch(invocation)),
      length(invocation.arguments),
      events(ReadInputs(invocation)),
      plan(ReadSweepPlan(invocation.arguments, launch.settings)),
      fields(ChooseFields(invocation.arguments)),
      layout(KeysOfAxes(plan), fields) {
    const Arguments& arguments = invocation.arguments;
    ByteWriter facts;
    const auto add = [&](const auto&... values) { (Write(facts, values), ...); };
    add(game.Name(), game.Version(), game.Defaults(), launch.scene, launch.settings, launch.fps);
    add(arguments.Time("--for"), arguments.Count("--ticks"));
    // A script too long to be written out at once is digested in pieces.
    std::uint64_t digest = 0;
    facts.PutCount(events->Count());
    for (std::size_t index = 0; index < events->Count(); ++index) {
        if (facts.Bytes().size() > limits::stateBytes - 2 * limits::eventBytes) {
            digest = Digest(facts.Bytes(), digest);
            facts.Clear();
        }
        add(events->At(index));
    }
    add(plan.seeds, plan.axes, fields);
    identity = {plan.Runs(), static_cast<std::uint32_t>(Digest(facts.Bytes(), digest))};
}

Settings SweepRuns::SettingsOf(std::uint64_t run) const {
    Settings settings = launch.settings;
    settings.seed = plan.SeedOf(run);
    const std::vector<std::string> values = plan.ValuesOf(run);
    for (std::size_t axis = 0; axis < values.size(); ++axis) settings.params[plan.axes[axis].key] = values[axis];
    return settings;
}

std::string SweepRuns::RefusalOf(const Settings& settings) const {
    try {
        SceneManager manager{game, settings};
        LoadFirstScene(manager, launch);
        RunLength{length}.Begin(manager, {});
    } catch (...) {
        if (StatusOf(std::current_exception()) == Status::BadInput) return DescribeFailure(std::current_exception());
    }
    return {};
}

std::vector<std::string> SweepRuns::ChooseFields(const Arguments& arguments) const {
    // A value of --vary that the scene refuses fails only its own runs.
    const std::string refusal = RefusalOf(SettingsOf(1));
    if (!refusal.empty() && refusal == RefusalOf(SettingsOf(plan.Runs()))) throw InputError(refusal);

    std::vector<std::string> paths = ChooseSweepFields(game, SettingsOf(1), launch.scene, arguments.List("--fields"));
    if (paths.size() + plan.axes.size() > limits::sweepColumns) {
        throw InputError(
            fmt::format("a sweep can have at most {} columns of fields and parameters, and this one has {}; "
                        "choose fewer with --fields",
                        limits::sweepColumns, paths.size() + plan.axes.size()));
    }
    return paths;
}

bool SweepRuns::Simulate(SceneManager& manager) const {
    RunLength own = length;
    FrameGrid grid{manager, own.Begin(manager, {.speed = flatOut, .fps = launch.fps})};
    SimulationOf(manager).pending.Follow(events, manager.Now().count() + 1);
    while (grid.NextEnd()) {
        if (stop.load(std::memory_order_relaxed)) return false;
        grid.RunNext({});
        if (own.CountsTicks()) own.Watch(manager);
    }
    return true;
}

std::optional<SweepRow> SweepRuns::Run(std::uint64_t run, std::vector<std::string>* warnings) const {
    const Unfinished listed{*this, run};
    SceneManager manager{game, SettingsOf(run)};
    std::string error;
    if (warnings != nullptr) {
        manager.OnOutput([&](const std::string& name, const std::string& value) {
            if (name == "warning" && warnings->size() < 10) warnings->push_back(value);
        });
    }
    try {
        LoadFirstScene(manager, launch);
        if (!Simulate(manager)) return std::nullopt;
        if (warnings != nullptr) std::ranges::copy(manager.Warnings(), std::back_inserter(*warnings));
    } catch (const Error&) {
        error = DescribeFailure(std::current_exception());
        if (error.empty()) error = "the run failed";
    }

    std::vector<std::string> cells{std::to_string(run), std::to_string(plan.SeedOf(run))};
    cells.reserve(layout.Names().size());
    for (const std::string& value : plan.ValuesOf(run)) cells.push_back(ParseReal(value) ? value : SweepText(value));
    cells.insert(cells.end(),
                 {SweepText(manager.GetCurrentSceneKey()), FormatSeconds(manager.Now()), FormatHash(manager.Hash())});
    const Value state = fields.empty() ? Value{} : SceneFields{}.Read(manager);
    for (const std::string& path : fields) cells.push_back(SweepFieldCell(state, path));
    cells.push_back(SweepText(error));
    SweepRow row = layout.MakeRow(run, identity, std::move(cells));
    if (row.line.size() > limits::lineBytes) {
        throw InputError(fmt::format("the row of run {} is longer than {} MiB; choose smaller --fields", run,
                                     limits::lineBytes / limits::mebibyte));
    }
    return row;
}

bool SweepRuns::Record(std::uint64_t run, const std::string& path,
                       const std::function<void(const std::string&)>& warn) const {
    const Unfinished listed{*this, run};
    SceneManager manager{game, SettingsOf(run)};
    try {
        LoadFirstScene(manager, launch);
    } catch (const Error&) {
        return false;
    }
    std::error_code ignored;
    std::filesystem::create_directory(std::filesystem::path{path}.parent_path(), ignored);
    RecordingFile recording{manager, path, {}, warn};
    try {
        Simulate(manager);
    } catch (const SimulationError&) {  // NOLINT(bugprone-empty-catch): it is in the recording.
    } catch (const InputError&) {
        // A full disk stops the simulation; a tick that never comes does not.
        if (manager.HasFailed()) throw;
    }
    recording.Finish();
    return true;
}

}  // namespace tactus::detail
