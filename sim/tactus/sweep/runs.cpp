#include <filesystem>

#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/playback.hpp>
#include <tactus/engine/scene_fields.hpp>
#include <tactus/files/native_path.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/files/trace_file.hpp>
#include <tactus/frames/frame_grid.hpp>
#include <tactus/frames/frame_loop.hpp>
#include <tactus/replay/columns.hpp>
#include <tactus/sweep/fields.hpp>
#include <tactus/sweep/runs.hpp>

namespace tactus::detail {
namespace {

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

SweepRuns::SweepRuns(const Game& game, SweepSpec spec, const std::atomic<bool>& stop)
    : game(game),
      stop(stop),
      launch(std::move(spec.launch)),
      length(std::move(spec.length)),
      events(std::move(spec.events)),
      plan(std::move(spec.plan)),
      variedClocks(std::move(spec.variedClocks)),
      failsOnNan(spec.failsOnNan),
      traceFolder(NativePath(spec.traceFolder)),
      traceEvery(spec.traceEvery),
      chosenFields(std::move(spec.fields)),
      fields(ChooseFields(chosenFields)),
      layout(KeysOfAxes(plan), fields) {
    ByteWriter facts;
    const auto add = [&](const auto&... values) { (Write(facts, values), ...); };
    add(game.Name(), game.Version(), game.Defaults(), launch.scene, launch.settings, launch.fps);
    add(length.Time(), length.Ticks());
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
    // Only when they are used, so that a file from an earlier release can be carried on.
    if (!variedClocks.empty() || failsOnNan) add(variedClocks, failsOnNan);
    identity = {plan.Runs(), static_cast<std::uint32_t>(Digest(facts.Bytes(), digest))};

    std::error_code error;
    if (!traceFolder.empty()) std::filesystem::create_directories(traceFolder, error);
    if (error)
        throw InputError(
            fmt::format("cannot make the folder {}: {}", Printable(traceFolder.string()), error.message()));
}

Settings SweepRuns::SettingsOf(std::uint64_t run) const {
    Settings settings = launch.settings;
    settings.seed = plan.SeedOf(run);
    const std::vector<std::string> values = plan.ValuesOf(run);
    std::size_t axis = 0;
    for (; axis < values.size() - variedClocks.size(); ++axis) settings.params[plan.axes[axis].key] = values[axis];
    for (const std::string& clock : variedClocks) settings.rates[clock] = ParseRate(values[axis++]);
    return settings;
}

std::string SweepRuns::RefusalOf(const Settings& settings) const {
    try {
        SceneManager manager{game, settings};
        Launch{.scene = launch.scene, .settings = settings}.LoadInto(manager);
        Playback{manager}.Feed(events);
        RunLength{length}.Begin(manager, {});
    } catch (...) {
        if (IsBadInput(std::current_exception())) return DescribeFailure(std::current_exception());
    }
    return {};
}

std::vector<std::string> SweepRuns::ChooseFields(const std::vector<std::string>& chosen) const {
    // A value of --vary that the scene refuses fails only its own runs.
    const std::string refusal = RefusalOf(SettingsOf(1));
    if (!refusal.empty() && refusal == RefusalOf(SettingsOf(plan.Runs()))) throw InputError(refusal);

    std::vector<std::string> paths = ChooseSweepFields(game, SettingsOf(1), launch.scene, chosen);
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
    Playback{manager}.Feed(events);
    FrameLoop{grid}.Run([&](const FrameResult& /*frame*/) {
        if (own.Ticks()) own.Watch(manager);
        return !stop.load(std::memory_order_relaxed);
    });
    return !grid.NextEnd();
}

std::optional<std::filesystem::path> SweepRuns::TraceOf(std::uint64_t run) const {
    if (traceFolder.empty()) return std::nullopt;
    return traceFolder / fmt::format("run-{}.csv", run);
}

// A trace that cannot be written is no fault of its run, and ends the sweep.
std::optional<std::string> SweepRuns::Attempt(SceneManager& manager, std::uint64_t run,
                                              std::vector<std::string>* warnings) const {
    const auto describeFailure = [] {
        const std::string error = DescribeFailure(std::current_exception());
        return error.empty() ? "the run failed" : error;
    };
    try {
        launch.LoadInto(manager);
    } catch (const Error&) {
        return describeFailure();
    }
    std::optional<TraceFile> trace;
    if (const auto path = TraceOf(run)) trace.emplace(manager, path->string(), chosenFields, traceEvery);
    std::string error;
    try {
        if (!Simulate(manager)) return std::nullopt;
        if (warnings != nullptr) std::ranges::copy(manager.Warnings(), std::back_inserter(*warnings));
    } catch (const Error&) {
        if (trace && trace->HasFailed()) throw;
        error = describeFailure();
    }
    if (const std::string warning = trace ? trace->Finish() : ""; warnings != nullptr && !warning.empty())
        warnings->push_back(warning);
    return error;
}

std::optional<SweepRow> SweepRuns::Run(std::uint64_t run, std::vector<std::string>* warnings) const {
    const Unfinished listed{*this, run};
    SceneManager manager{game, SettingsOf(run)};
    if (warnings != nullptr) {
        manager.OnOutput([&](const std::string& name, const std::string& value) {
            if (name == "warning" && warnings->size() < 10) warnings->push_back(value);
        });
    }
    const std::optional<std::string> outcome = Attempt(manager, run, warnings);
    if (!outcome) return std::nullopt;
    std::string error = *outcome;

    std::vector<std::string> cells{std::to_string(run), std::to_string(plan.SeedOf(run))};
    cells.reserve(layout.Names().size());
    for (const std::string& value : plan.ValuesOf(run)) cells.push_back(ParseReal(value) ? value : SweepText(value));
    cells.insert(cells.end(),
                 {SweepText(manager.GetCurrentSceneKey()), FormatSeconds(manager.Now()), FormatHash(manager.Hash())});
    const Value state = fields.empty() ? Value{} : SceneFields{}.Read(manager, fields);
    for (const std::string& path : fields) {
        cells.push_back(SweepFieldCell(state, path));
        if (failsOnNan && error.empty() && HasNonFinite(cells.back())) error = "the field " + path + " is not finite";
    }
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
        launch.LoadInto(manager);
    } catch (const Error&) {
        return false;
    }
    std::error_code ignored;
    std::filesystem::create_directory(NativePath(path).parent_path(), ignored);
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
