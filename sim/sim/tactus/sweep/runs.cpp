
#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/files/files.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/replay/tracer.hpp>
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
    // Digested only when used, so that a file from an earlier release can still be resumed.
    if (!variedClocks.empty() || failsOnNan) add(variedClocks, failsOnNan);
    identity = {plan.Runs(), static_cast<std::uint32_t>(Digest(facts.Bytes(), digest))};

    ExpectAxesRead();
}

// Most parameters are read in Start. For any other, a few whole runs across the plan show whether it is ever read.
void SweepRuns::ExpectAxesRead() const {
    constexpr std::uint64_t mostTrials = 16;
    const std::uint64_t trials = std::min(mostTrials, plan.Runs());
    for (const Settings first = SettingsOf(1); const auto& entry : first.params) {
        const std::string& key = entry.first;
        std::set<std::string> asked;
        const auto isReadIn = [&](std::uint64_t run) {
            SceneManager manager{game, SettingsOf(run)};
            Attempt(manager, [&] {
                if (!SimulationOf(manager).settings.AskedInPlaceOf(key)) manager.Quit();
            });
            const auto others = SimulationOf(manager).settings.AskedInPlaceOf(key);
            if (others) asked.insert(others->begin(), others->end());
            // A run that fails may have stopped before reading the parameter.
            return !others || manager.HasFailed();
        };
        std::uint64_t trial = 0;
        while (trial < trials && !isReadIn(1 + trial * (plan.Runs() - 1) / std::max<std::uint64_t>(trials - 1, 1)))
            ++trial;
        if (trial < trials) continue;
        throw InputError((launch.settings.params.contains(key) ? "--set" : "--vary") +
                         std::string{": nothing reads the "} +
                         (asked.empty() ? "parameter " + Excerpt(key)
                                        : UnknownName("parameter", key, {asked.begin(), asked.end()})) +
                         ". If only some runs need it, read it in Start");
    }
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
        SimulationOf(manager).FeedAll(events);
        RunLength{length}.Begin(manager, {});
    } catch (...) {
        if (IsBadInput(std::current_exception())) return DescribeFailure(std::current_exception());
    }
    return {};
}

namespace {

/// Named members get a column each, and a list gets one.
void AddColumns(std::vector<std::string>& paths, const Value& value, const std::string& path, bool withLists) {
    for (std::size_t item = 0; item < value.names.size(); ++item)
        AddColumns(paths, value.items[item], value.PathTo(item, path), withLists);
    const bool isColumn = value.names.empty() && (withLists || value.shape == Value::Shape::Scalar);
    if (isColumn && std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
}

std::string FieldCell(const std::optional<Value>& value) {
    if (!value) return {};
    if (value->shape != Value::Shape::Scalar) return ToText(*value);
    const auto* const text = std::get_if<std::string>(&value->scalar);
    return text != nullptr ? SweepText(*text) : CsvCell(*value);
}

}  // namespace

std::vector<std::string> SweepRuns::ChooseFields(const std::vector<std::string>& chosen) {
    // A value of --vary that the scene refuses fails only its own runs.
    const std::string refusal = RefusalOf(SettingsOf(1));
    if (!refusal.empty() && refusal == RefusalOf(SettingsOf(plan.Runs()))) throw InputError(refusal);

    // The columns must be the same in every shard, so they come from the scenes as they start.
    SceneManager start{game, SettingsOf(1)};
    try {
        start.LoadScene(launch.scene);
    } catch (const SimulationError&) {  // NOLINT(bugprone-empty-catch): a scene that failed still has its fields.
    }
    std::vector<std::string> paths;
    if (chosen.empty()) AddColumns(paths, FieldPath{}.Read(start).value_or(Value::Object()), "", false);
    for (const std::string& text : chosen) {
        FieldPath field{text};
        const std::optional<SceneManager> other = StartSceneWith(start, field, true);
        if (!other) field.Expect(start, true);
        AddColumns(paths, field.Read(other ? *other : start).value_or(Value{}), text, true);
    }
    if (paths.size() + plan.axes.size() > limits::sweepColumns) {
        throw InputError(
            fmt::format("a sweep can have at most {} columns of fields and parameters, and this one has {}; "
                        "choose fewer with --fields",
                        limits::sweepColumns, paths.size() + plan.axes.size()));
    }
    for (const std::string& path : paths) resolvedFields.emplace_back(path).Read(start);
    return paths;
}

bool SweepRuns::Simulate(SceneManager& manager) const {
    RunLength own = length;
    FrameGrid grid{manager, own.Begin(manager, {.speed = flatOut, .fps = launch.fps})};
    SimulationOf(manager).FeedAll(events);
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

std::optional<std::string> SweepRuns::Attempt(SceneManager& manager, const std::function<void()>& onLoaded) const {
    const auto describeFailure = [] {
        // Running out of memory is the machine's fault, and must not be kept as the run's result.
        try {
            std::rethrow_exception(CauseOf(std::current_exception()));
        } catch (const std::bad_alloc&) {
            throw InputError("a run was refused the memory that it asked for; give fewer --jobs");
        } catch (...) {  // NOLINT(bugprone-empty-catch): it is described below.
        }
        const std::string error = DescribeFailure(std::current_exception());
        return error.empty() ? "the run failed" : error;
    };
    try {
        launch.LoadInto(manager);
    } catch (const Error&) {
        return describeFailure();
    }
    onLoaded();
    try {
        return Simulate(manager) ? std::optional<std::string>{""} : std::nullopt;
    } catch (const Error&) {
        return describeFailure();
    }
}

std::optional<SweepRow> SweepRuns::Run(std::uint64_t run, std::vector<std::string>* warnings) const {
    const Unfinished listed{*this, run};
    SceneManager manager{game, SettingsOf(run)};
    if (warnings != nullptr) {
        manager.OnOutput([&](const std::string& name, const std::string& value) {
            if (name == "warning" && warnings->size() < 10) warnings->push_back(value);
        });
    }
    std::optional<TraceFile> trace;
    const std::optional<std::string> error = Attempt(manager, [&] {
        if (const auto path = TraceOf(run)) trace.emplace(manager, path->string(), chosenFields, traceEvery);
    });
    if (!error) return std::nullopt;
    // A trace that cannot be written is no fault of its run, and ends the sweep.
    if (trace && trace->HasFailed()) throw InputError(*error);
    const std::string traceWarning = trace ? trace->Finish() : "";
    if (warnings != nullptr && error->empty()) std::ranges::copy(manager.Warnings(), std::back_inserter(*warnings));
    if (warnings != nullptr && !traceWarning.empty()) warnings->push_back(traceWarning);
    return MakeRow(manager, run, *error);
}

std::optional<SweepRow> SweepRuns::RunAgain(std::uint64_t run) const {
    const Unfinished listed{*this, run};
    SceneManager manager{game, SettingsOf(run)};
    std::ifstream written;
    bool isSame = true;
    const auto compare = [&](std::string_view text) {
        std::string found(text.size(), '\0');
        isSame = isSame && written.read(found.data(), std::ssize(found)) && found == text;
    };
    std::optional<Tracer> tracer;
    const std::optional<std::string> error = Attempt(manager, [&] {
        if (traceFolder.empty()) return;
        written.open(*TraceOf(run), std::ios::binary);
        tracer.emplace(manager, compare, chosenFields, traceEvery);
    });
    if (!error) return std::nullopt;
    if (tracer && (!isSame || written.peek() != EOF)) {
        throw InputError(
            fmt::format("{} is not the trace that run {} writes now: --trace-every or the game has changed",
                        Quote(TraceOf(run)->string()), run));
    }
    return MakeRow(manager, run, *error);
}

SweepRow SweepRuns::MakeRow(const SceneManager& manager, std::uint64_t run, std::string error) const {
    std::vector<std::string> cells{std::to_string(run), std::to_string(plan.SeedOf(run))};
    cells.reserve(layout.Names().size());
    for (const std::string& value : plan.ValuesOf(run)) cells.push_back(ParseReal(value) ? value : SweepText(value));
    cells.insert(cells.end(),
                 {SweepText(manager.GetCurrentSceneKey()), FormatSeconds(manager.Now()), FormatHash(manager.Hash())});
    for (FieldPath field : resolvedFields) {
        const std::string& path = field.Text();
        cells.push_back(FieldCell(field.Read(manager)));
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
