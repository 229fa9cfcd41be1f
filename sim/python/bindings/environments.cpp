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
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tactus/batch/batch.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/replay/recorder.hpp>

#include "module.hpp"
#include "reading.hpp"

namespace tactus::python {

struct ActionShape {
    /// Nothing for an environment that stands alone.
    std::optional<std::size_t> environments;
    /// 0 if an action is a choice of keys.
    std::size_t controls = 0;
};

/// Takes a number, an array of any type of number, or whatever NumPy can make one of. Throws TypeError or ValueError.
void ReadActions(nb::handle given, const ActionShape& shape, std::span<double> actions);

namespace {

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

}  // namespace

void ReadActions(nb::handle given, const ActionShape& shape, std::span<double> actions) {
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
    return
        [path = paths[environment], kept = std::string{}, fork = detail::ForkWatch{}](std::string_view blocks) mutable {
            if (fork.IsInChild()) return;
            constexpr std::size_t mostKept = 8192;
            kept += blocks;
            if (kept.size() < mostKept && !detail::EndsWithEndBlock(blocks)) return;
            detail::OutputFile file{path};
            file.Write(std::exchange(kept, {}));
            file.Flush();
        };
}

namespace {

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

/// A Batch whose results are new arrays, which later calls leave alone.
class Environments {
public:
    Environments(std::size_t count, BatchOptions options, std::size_t threads, const std::optional<nb::bytes>& folder)
        : count(count), controls(options.controls.size()) {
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
        actions.resize(count * batch->ActionSize());
    }

    nb::tuple ResetOne(std::optional<std::uint64_t> seed) {
        const InUse call{inUse};
        Run([&] { batch->Reset(seed); });
        nb::dict info;
        info[seedKey] = batch->Seeds()[0];
        if (files) info["recording"] = ToPath(files->PathOf(0));
        return nb::make_tuple(FirstObservation(), info);
    }

    nb::object ResetSome(const std::vector<std::pair<std::size_t, std::optional<std::uint64_t>>>& given) {
        const InUse call{inUse};
        std::vector<Batch::Restart> restarts;
        restarts.reserve(given.size());
        for (const auto& [environment, seed] : given) restarts.push_back({environment, seed});
        Run([&] { batch->Reset(restarts); });
        return Observations();
    }

    nb::tuple StepOne(nb::handle action) {
        const InUse call{inUse};
        Step(action, {std::nullopt, controls});
        return nb::make_tuple(FirstObservation(), batch->Rewards()[0], batch->Terminated()[0] != 0,
                              batch->Truncated()[0] != 0, nb::dict{});
    }

    nb::tuple StepAll(nb::handle given) {
        const InUse call{inUse};
        Step(given, {count, controls});
        return Results();
    }

    /// The results of the last step, even if a scene threw in it.
    nb::tuple LastResults() {
        const InUse call{inUse};
        ExpectOpen();
        return Results();
    }

    void Close() {
        const InUse call{inUse};
        if (batch) batch->Finish();
        batch.reset();
        pool.reset();
    }

    /// Makes a method of a function whose first argument is the batch.
    template <class Result, class... Arguments>
    static auto OnBatch(Result (*function)(const Batch&, Arguments...)) {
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

    void Step(nb::handle given, const ActionShape& shape) {
        ExpectOpen();
        ReadActions(given, shape, actions);
        Run([&] { batch->Step(actions); });
    }

    template <class Work>
    void Run(Work work) {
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
        return nb::make_tuple(Observations(), CopyToArray(NumberType::Double, batch->Rewards(), {count}),
                              CopyToArray(NumberType::Bool, batch->Terminated(), {count}),
                              CopyToArray(NumberType::Bool, batch->Truncated(), {count}), InfoOfNewEpisodes());
    }

    [[nodiscard]] nb::object FirstObservation() const {
        return CopyToArray(NumberType::Float, batch->Observations().first(batch->ObservationSize()),
                           {batch->ObservationSize()});
    }

    [[nodiscard]] nb::object Observations() const {
        return CopyToArray(NumberType::Float, batch->Observations(), {count, batch->ObservationSize()});
    }

    /// The seed of each episode that has just begun, and a mask of those; empty if none has.
    [[nodiscard]] nb::dict InfoOfNewEpisodes() const {
        nb::dict info;
        const std::span<const std::uint64_t> steps = batch->Steps(), all = batch->Seeds();
        if (std::ranges::find(steps, 0U) == steps.end()) return info;
        const NewArray seeds{NumberType::UInt64, {&count, 1}}, mask{NumberType::Bool, {&count, 1}};
        auto* const seed = static_cast<std::uint64_t*>(seeds.data);
        auto* const isNew = static_cast<bool*>(mask.data);
        for (std::size_t index = 0; index < steps.size(); ++index) {
            isNew[index] = steps[index] == 0;
            seed[index] = all[index] * std::uint64_t{isNew[index]};
        }
        info[seedKey] = seeds.array;
        info[seedMaskKey] = mask.array;
        return info;
    }

    const std::size_t count, controls;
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
        .def_rw("controls", &BatchOptions::controls)
        .def_rw("reward", &BatchOptions::reward)
        .def_rw("score", &BatchOptions::score)
        .def_rw("done", &BatchOptions::done)
        .def_rw("max_steps", &BatchOptions::maxSteps)
        .def_rw("repeat", &BatchOptions::repeat)
        .def_rw("autoreset", &BatchOptions::autoreset)
        .def("set_keys", SetKeys);

    nb::class_<Environments>(module, "Environments")
        .def(nb::init<std::size_t, BatchOptions, std::size_t, const std::optional<nb::bytes>&>(), nb::arg("count"),
             nb::arg("options"), nb::arg("threads"), nb::arg("folder").none())
        .def("reset_one", &Environments::ResetOne, nb::arg("seed").none())
        .def("reset_some", &Environments::ResetSome)
        .def("step_one", &Environments::StepOne, nb::arg("action").none())
        .def("step_all", &Environments::StepAll, nb::arg("actions").none())
        .def("results", &Environments::LastResults)
        .def("close", &Environments::Close)
        .def("recording", &Environments::Recording)
        .def("observation_size", Environments::OnBatch(+[](const Batch& batch) { return batch.ObservationSize(); }))
        .def("seeds", Environments::OnBatch(+[](const Batch& batch) {
                 return CopyToArray(NumberType::UInt64, batch.Seeds(), {batch.Count()});
             }))
        .def("save",
             Environments::OnBatch(+[](const Batch& batch, std::size_t index) { return batch.Manager(index).Save(); }))
        .def("text", Environments::OnBatch(
                         +[](const Batch& batch, std::size_t index) { return ScreenText(batch.Manager(index), true); }))
        .def("cells", Environments::OnBatch(
                          +[](const Batch& batch, std::size_t index) { return ScreenCells(batch.Manager(index)); }));
}

}  // namespace tactus::python
