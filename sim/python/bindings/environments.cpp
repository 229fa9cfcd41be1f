#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tactus/batch/batch.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/replay/recorder.hpp>

#include "module.hpp"
#include "reading.hpp"

namespace tactus::python {

namespace {

struct ActionShape {
    /// Nothing for an environment that stands alone.
    std::optional<std::size_t> environments;
    /// 0 if an action is a choice of keys.
    std::size_t controls = 0;
};

/// The last side may be left out if it is 1.
bool HasShape(std::span<const std::intptr_t> sides, const ActionShape& shape) {
    if (shape.environments) {
        if (sides.empty() || std::cmp_not_equal(sides[0], *shape.environments)) return false;
        sides = sides.subspan(1);
    }
    const std::size_t width = std::max<std::size_t>(shape.controls, 1);
    return sides.empty() ? width == 1 : sides.size() == 1 && std::cmp_equal(sides[0], width);
}

std::string TextOf(nb::handle object) { return nb::str{object}.c_str(); }

[[noreturn]] void RefuseShape(const GivenArray& given, const ActionShape& shape) {
    nb::list wanted;
    if (shape.environments) wanted.append(*shape.environments);
    if (shape.controls > 0) wanted.append(shape.controls);
    throw InputError(std::string{shape.environments ? "the actions" : "the action"} + " must have the shape " +
                     TextOf(nb::tuple{wanted}) + ", not " + TextOf(given.array.attr("shape")));
}

/// A fast path that avoids making an array for a single environment's integer action.
bool ReadInteger(nb::handle given, double& action) {
    if (PyIndex_Check(given.ptr()) == 0 || PySequence_Check(given.ptr()) != 0) return false;
    const Py_ssize_t number = PyNumber_AsSsize_t(given.ptr(), PyExc_OverflowError);
    action = static_cast<double>(number);
    if (number != -1 || PyErr_Occurred() == nullptr) return true;
    PyErr_Clear();
    return false;
}

/// Takes a number, an array of any type of number, or whatever NumPy can make one of. Throws TypeError or ValueError.
void ReadPlainActions(nb::handle given, const ActionShape& shape, std::span<double> actions) {
    if (!shape.environments && actions.size() == 1 && ReadInteger(given, actions[0])) return;
    const GivenArray array{given};
    if (!array.type) {
        const std::string found =
            array.shape.empty() ? nb::inst_name(given).c_str() : TextOf(array.array.attr("dtype"));
        throw nb::type_error(("an action must be made of real numbers, not " + found).c_str());
    }
    if (shape.controls == 0 && *array.type >= detail::NumberType::Float)
        throw nb::type_error("an action of keys must be an integer, not a float");
    if (!HasShape(array.shape, shape)) RefuseShape(array, shape);
    detail::NumberRun{*array.type, 0, actions.size()}.CopyTo(actions.data(), array.data);
}

}  // namespace

void ReadActions(nb::handle given, std::optional<std::size_t> rows, std::size_t controls, std::span<double> actions) {
    const std::size_t count = rows.value_or(1), width = actions.size() / count;
    if (controls == 0 || width == controls) return ReadPlainActions(given, {rows, controls}, actions);
    const bool isMapping = nb::hasattr(given, "keys") && nb::len(given) == 2;
    if (!isMapping || PyMapping_HasKeyString(given.ptr(), "controls") == 0 ||
        PyMapping_HasKeyString(given.ptr(), "keys") == 0)
        throw nb::type_error(R"(an action of controls and keys must be a dict with just "controls" and "keys")");
    std::vector<double> values(count * controls), choices(count);
    ReadPlainActions(given["controls"], {rows, controls}, values);
    ReadPlainActions(given["keys"], {rows, 0}, choices);
    for (std::size_t row = 0; row < count; ++row)
        *std::copy_n(&values[row * controls], controls, &actions[row * width]) = choices[row];
}

namespace {

/// Records episodes as FOLDER/ENVIRONMENT-NUMBER.tactus. Each takes the next number that is free, so nothing is written
/// over, even by batches that share the folder. A file is open only while it is written to, since a batch can have more
/// environments than a process may have files. Threads may work on different environments at once.
class EpisodeFiles {
public:
    EpisodeFiles(std::filesystem::path folder, std::size_t environments)
        : folder(std::move(folder)), paths(environments), nextNumbers(environments) {}

    /// Begin and the sink that it returns throw InputError.
    Recorder::Sink Begin(std::size_t environment);
    /// Of that environment's latest episode; empty if there is none.
    [[nodiscard]] const std::string& PathOf(std::size_t environment) const { return paths.at(environment); }

private:
    std::filesystem::path folder;
    std::vector<std::string> paths;
    std::vector<std::uint64_t> nextNumbers;
};

Recorder::Sink EpisodeFiles::Begin(std::size_t environment) {
    paths[environment].clear();
    while (paths[environment].empty()) {
        const std::string name =
            std::to_string(environment) + '-' + std::to_string(nextNumbers[environment]++) + ".tactus";
        const std::string path = (folder / name).string();
        if (std::FILE* const made = std::fopen(path.c_str(), "wx")) {
            static_cast<void>(std::fclose(made));
            paths[environment] = path;
        } else if (errno != EEXIST) {
            detail::RefuseFile("write", path, errno);
        }
    }
    return [path = paths[environment], fork = detail::ForkWatch{}](std::string_view recording) {
        if (fork.IsInChild()) return;
        detail::OutputFile file{path};
        file.Write(recording);
        file.Flush();
    };
}

using detail::NumberType;

void SetKeys(BatchOptions& options, const std::vector<std::vector<std::string>>& actions) {
    for (const std::vector<std::string>& names : actions) {
        std::vector<Key>& keys = options.keys.emplace_back();
        for (const std::string& name : names) {
            const std::optional<Key> key = detail::FindKey(name);
            if (!key) throw InputError(detail::UnknownName("key", name, detail::KeyNames()));
            keys.push_back(*key);
        }
    }
}

/// The environment, and its seed, parameters and snapshot.
using GivenRestart =
    std::tuple<std::size_t, std::optional<std::uint64_t>, std::optional<Settings>, std::optional<Snapshot>>;

/// A Batch whose results are new arrays, which later calls leave alone. They have a row for each player of each
/// environment.
class Environments {
public:
    Environments(std::size_t count, BatchOptions options, std::size_t threads, const std::optional<nb::bytes>& folder)
        : players(std::max<std::size_t>(options.players.size(), 1)),
          rows(count * players),
          controls(options.controls.size()),
          isExact(options.isExact) {
        if (threads > 1) options.workers = &pool.emplace(std::min(threads, count));
        if (folder) options.record = [this](std::size_t environment) { return files->Begin(environment); };
        options.interrupted = [this] { return std::this_thread::get_id() == caller && interrupts.HaveCome(); };
        const std::uint64_t seed = options.settings.seed;
        try {
            batch.emplace(TheGame(), count, std::move(options));
        } catch (const SimulationError&) {
            RethrowFromLoad(seed);
        }
        if (folder) files.emplace(ToString(*folder), count);
        actions.resize(rows * batch->ActionSize());
    }

    nb::tuple ResetOne(std::optional<std::uint64_t> seed, const std::optional<Settings>& settings,
                       const std::optional<Snapshot>& snapshot) {
        const InUse call{inUse};
        const Batch::Restart restart{0, seed, settings ? settings->params : Params{}, snapshot};
        Run([&] { batch->Reset({&restart, 1}); });
        nb::dict info;
        info[seedKey] = batch->Seeds()[0];
        if (files) info["recording"] = ToPath(files->PathOf(0));
        return nb::make_tuple(Observations({batch->ObservationSize()}), info);
    }

    nb::object ResetSome(const std::vector<GivenRestart>& given) {
        const InUse call{inUse};
        std::vector<Batch::Restart> restarts(given.size());
        std::ranges::transform(given, restarts.begin(), ToRestart);
        Run([&] { batch->Reset(restarts); });
        return Observations({rows, batch->ObservationSize()});
    }

    nb::tuple StepOne(nb::handle action) {
        const InUse call{inUse};
        Step(action, std::nullopt);
        return nb::make_tuple(Observations({batch->ObservationSize()}), batch->Rewards()[0],
                              batch->Terminated()[0] != 0, batch->Truncated()[0] != 0, nb::dict{});
    }

    nb::tuple StepAll(nb::handle given) {
        const InUse call{inUse};
        Step(given, rows);
        return Results();
    }

    /// Takes a list with the action of each row, as StepOne would.
    nb::tuple StepEach(const nb::list& given) {
        const InUse call{inUse};
        ExpectOpen();
        const std::size_t width = batch->ActionSize();
        for (std::size_t row = 0; row < rows; ++row) {
            try {
                ReadActions(given[row], std::nullopt, controls, std::span{actions}.subspan(row * width, width));
            } catch (const InputError& error) {
                throw InputError("player_" + std::to_string(row + 1) + ": " + error.what());
            }
        }
        Run([&] { batch->Step(actions); });
        return Results();
    }

    /// The results of the last step, even if a scene threw in it.
    nb::tuple LastResults() {
        const InUse call{inUse};
        ExpectOpen();
        return Results();
    }

    /// Gives a sentence for each file that had to be set aside.
    std::vector<std::string> WriteRecording(std::size_t environment, const nb::bytes& path) {
        const InUse call{inUse};
        std::string bytes;
        Run([&] { bytes = batch->Recording(environment); });
        std::vector<std::string> notes;
        detail::RecordingOutput{ToString(path), [&](const std::string& note) { notes.push_back(note); }}.Write(bytes);
        return notes;
    }

    void Load(const nb::bytes& episodes) {
        const InUse call{inUse};
        Run([&, bytes = ToString(episodes)] { batch->Load(bytes); });
    }

    void Close() {
        const InUse call{inUse};
        if (batch) batch->Finish();
        batch.reset();
        pool.reset();
    }

    /// Makes a method of a function whose first argument is the batch.
    template <class Result, class... Arguments>
    static auto OnBatch(Result (*function)(Batch&, Arguments...)) {
        return [function](Environments& self, Arguments... arguments) {
            const InUse call{self.inUse};
            self.ExpectOpen();
            return function(*self.batch, arguments...);
        };
    }

    nb::object Recording(std::size_t environment) {
        const InUse call{inUse};
        return files ? ToPath(files->PathOf(environment)) : nb::none();
    }

private:
    void ExpectOpen() const {
        if (!batch) throw Error("the environment is closed");
    }

    static Batch::Restart ToRestart(const GivenRestart& given) {
        const auto& [environment, seed, settings, snapshot] = given;
        return {environment, seed, settings ? settings->params : Params{}, snapshot};
    }

    void Step(nb::handle given, std::optional<std::size_t> count) {
        ExpectOpen();
        ReadActions(given, count, controls, actions);
        Run([&] { batch->Step(actions); });
    }

    template <class Work>
    void Run(const Work& work) {
        ExpectOpen();
        caller = std::this_thread::get_id();
        interrupts = {};
        try {
            const nb::gil_scoped_release released;
            work();
        } catch (const BatchError& error) {
            // A scene that throws as it starts has not begun its recording.
            const bool isRecorded = files && batch->Steps()[error.Environment()] > 0;
            throw SceneFailure{error.what(), error.Environment(), error.Seed(),
                               isRecorded ? files->PathOf(error.Environment()) : ""};
        } catch (const Error&) {
            interrupts.Pass();
            throw;
        }
    }

    [[nodiscard]] nb::tuple Results() const {
        return nb::make_tuple(Observations({rows, batch->ObservationSize()}),
                              CopyToArray(NumberType::Double, batch->Rewards(), {rows}),
                              CopyToArray(NumberType::Bool, batch->Terminated(), {rows}),
                              CopyToArray(NumberType::Bool, batch->Truncated(), {rows}), InfoOfNewEpisodes());
    }

    [[nodiscard]] nb::object Observations(std::initializer_list<std::size_t> shape) const {
        return isExact ? CopyToArray(NumberType::Double, batch->ExactObservations(), shape)
                       : CopyToArray(NumberType::Float, batch->Observations(), shape);
    }

    /// The seed of each episode that has just begun, and a mask of those; empty if none has.
    [[nodiscard]] nb::dict InfoOfNewEpisodes() const {
        nb::dict info;
        const std::span<const std::uint64_t> steps = batch->Steps(), all = batch->Seeds();
        if (std::ranges::find(steps, 0U) == steps.end()) return info;
        const NewArray seeds{NumberType::UInt64, {&rows, 1}}, mask{NumberType::Bool, {&rows, 1}};
        auto* const seed = static_cast<std::uint64_t*>(seeds.data);
        auto* const isNew = static_cast<bool*>(mask.data);
        for (std::size_t seat = 0; seat < players; ++seat) {
            for (std::size_t index = 0, row = seat; index < steps.size(); ++index, row += players) {
                isNew[row] = steps[index] == 0;
                seed[row] = all[index] * std::uint64_t{steps[index] == 0};
            }
        }
        info[seedKey] = seeds.array;
        info[seedMaskKey] = mask.array;
        return info;
    }

    const std::size_t players, rows, controls;
    const bool isExact;
    const nb::str seedKey{"seed"}, seedMaskKey{"_seed"};
    std::optional<ThreadPool> pool;
    std::optional<EpisodeFiles> files;
    std::optional<Batch> batch;
    std::vector<double> actions;

    bool inUse = false;
    std::thread::id caller;
    Interrupts interrupts;
};

}  // namespace

void BindEnvironments(nb::module_& module) {
    nb::class_<BatchOptions>(module, "BatchOptions")
        .def(nb::init<>())
        .def_rw("scene", &BatchOptions::scene)
        .def_rw("settings", &BatchOptions::settings)
        .def_rw("observe", &BatchOptions::observe)
        .def_rw("info", &BatchOptions::info)
        .def_rw("is_exact", &BatchOptions::isExact)
        .def_rw("controls", &BatchOptions::controls)
        .def_rw("reward", &BatchOptions::reward)
        .def_rw("score", &BatchOptions::score)
        .def_rw("done", &BatchOptions::done)
        .def_rw("max_steps", &BatchOptions::maxSteps)
        .def_rw("repeat", &BatchOptions::repeat)
        .def_rw("autoreset", &BatchOptions::autoreset)
        .def("set_keys", SetKeys)
        .def("add_player", [](BatchOptions& options, const std::vector<std::string>& observe, const std::string& reward,
                              const std::string& score, const std::string& done, const std::vector<std::string>& info) {
            options.players.push_back({observe, reward, score, done, info});
        });

    nb::class_<Environments>(module, "Environments")
        .def(nb::init<std::size_t, BatchOptions, std::size_t, const std::optional<nb::bytes>&>(), nb::arg("count"),
             nb::arg("options"), nb::arg("threads"), nb::arg("folder").none())
        .def("reset_one", &Environments::ResetOne, nb::arg("seed").none(), nb::arg("settings").none(),
             nb::arg("snapshot").none())
        .def("reset_some", &Environments::ResetSome)
        .def("step_one", &Environments::StepOne, nb::arg("action").none())
        .def("step_all", &Environments::StepAll, nb::arg("actions").none())
        .def("step_each", &Environments::StepEach)
        .def("write_recording", &Environments::WriteRecording)
        .def("load_episodes", &Environments::Load)
        .def("episodes", Environments::OnBatch(+[](Batch& batch) { return ToBytes(batch.Save()); }))
        .def("infos", Environments::OnBatch(+[](Batch& batch) {
                 const std::size_t rows = batch.Rewards().size();
                 return CopyToArray(NumberType::Double, batch.Infos(), {rows, batch.Infos().size() / rows});
             }))
        .def("info_sizes", Environments::OnBatch(+[](Batch& batch, int player) { return batch.InfoSizes(player); }))
        .def("results", &Environments::LastResults)
        .def("close", &Environments::Close)
        .def("recording", &Environments::Recording)
        .def("observation_size",
             Environments::OnBatch(+[](Batch& batch, int player) { return batch.ObservationSize(player); }))
        .def("seeds", Environments::OnBatch(+[](Batch& batch) {
                 return CopyToArray(NumberType::UInt64, batch.Seeds(), {batch.Count()});
             }))
        .def("save",
             Environments::OnBatch(+[](Batch& batch, std::size_t index) { return batch.Manager(index).Save(); }))
        .def("text", Environments::OnBatch(
                         +[](Batch& batch, std::size_t index) { return ScreenText(batch.Manager(index), true); }))
        .def("cells",
             Environments::OnBatch(+[](Batch& batch, std::size_t index) { return ScreenCells(batch.Manager(index)); }));
}

}  // namespace tactus::python
