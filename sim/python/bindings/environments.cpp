#include <thread>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tactus/batch/batch.hpp>
#include <tactus/core/text.hpp>
#include <tactus/process/thread_pool.hpp>

#include "actions.hpp"
#include "calls.hpp"
#include "episode_files.hpp"
#include "errors.hpp"
#include "objects.hpp"
#include "screen.hpp"

namespace tactus::python {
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
        const Using call{inUse};
        Run([&] { batch->Reset(seed); });
        nb::dict info;
        info[seedKey] = batch->Seeds()[0];
        if (files) info["recording"] = ToPath(files->PathOf(0));
        return nb::make_tuple(FirstObservation(), info);
    }

    nb::object ResetSome(const std::vector<std::pair<std::size_t, std::optional<std::uint64_t>>>& given) {
        const Using call{inUse};
        std::vector<Batch::Restart> restarts;
        restarts.reserve(given.size());
        for (const auto& [environment, seed] : given) restarts.push_back({environment, seed});
        Run([&] { batch->Reset(restarts); });
        return Observations();
    }

    nb::tuple StepOne(nb::handle action) {
        const Using call{inUse};
        Step(action, {std::nullopt, controls});
        return nb::make_tuple(FirstObservation(), batch->Rewards()[0], batch->Terminated()[0] != 0,
                              batch->Truncated()[0] != 0, nb::dict{});
    }

    nb::tuple StepAll(nb::handle given) {
        const Using call{inUse};
        Step(given, {count, controls});
        return Results();
    }

    /// Of the last step, even if a scene threw in it.
    nb::tuple LastResults() {
        const Using call{inUse};
        ExpectOpen();
        return Results();
    }

    void Close() {
        const Using call{inUse};
        if (batch) batch->Finish();
        batch.reset();
        pool.reset();
    }

    /// Makes a method of a function whose first argument is the batch.
    template <class Result, class... Arguments>
    static auto OnBatch(Result (*function)(const Batch&, Arguments...)) {
        return [function](Environments& self, Arguments... arguments) {
            const Using call{self.inUse};
            self.ExpectOpen();
            return function(*self.batch, arguments...);
        };
    }

    nb::object Recording(std::size_t environment) {
        const Using call{inUse};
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
