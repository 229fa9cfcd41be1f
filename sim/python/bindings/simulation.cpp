#include <cmath>
#include <fstream>
#include <set>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/files/files.hpp>
#include <tactus/files/recording_file.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/resume.hpp>
#include <tactus/replay/script_line.hpp>
#include <tactus/scene/scene_manager.hpp>

#include "module.hpp"
#include "reading.hpp"

namespace tactus::python {
namespace {

using Seconds = std::chrono::duration<double>;

class Simulation {
public:
    /// Without a scene, the simulation is an empty target for a restore.
    Simulation(const std::optional<std::string>& scene, const Settings& settings) {
        if (const std::vector<std::string> keys = TheGame().SceneKeys(); scene && std::ranges::count(keys, *scene) == 0)
            throw InputError(detail::UnknownName("scene", *scene, keys));
        manager = &own.emplace(TheGame(), settings);
        try {
            if (scene) detail::Launch{*scene, settings}.LoadInto(*manager);
        } catch (const SimulationError&) {
            RethrowFromLoad(settings.seed);
        }
    }

    /// Goes to a moment of a recording, by default its end.
    Simulation(const nb::bytes& path, std::optional<double> seconds, bool isRecorded) {
        detail::Resumption::Options options;
        // Rounded up as the instant of a step is, but not for the rounding of `seconds` itself.
        if (seconds) options.at = std::chrono::ceil<std::chrono::nanoseconds>(Seconds{*seconds * (1 - 1e-15)});
        if (isRecorded) options.recording.emplace();
        resumption.emplace(TheGame(), std::make_unique<std::ifstream>(detail::OpenToRead(ToString(path))), options);
        Interrupts interrupts;
        {
            const nb::gil_scoped_release released;
            resumption->Prepare([&] { return !interrupts.HaveCome(); });
        }
        interrupts.Pass();
        manager = &resumption->Manager();
        notes = resumption->Notes();
        detail::LetGo(*manager);
    }

    /// Gives what `work` does, once it is sure that nothing else is using the simulation.
    template <class Work>
    std::invoke_result_t<Work> Use(Work work) {
        const InUse call{inUse};
        if (manager == nullptr) throw Error("the simulation is closed");
        try {
            return work();
        } catch (const SimulationError&) {
            RethrowFromScene(detail::SimulationOf(*manager).settings.All().seed, recordedPath);
        }
    }

    void Step(std::uint64_t count, const std::optional<std::string>& clockName) {
        const std::optional<Clock> clock =
            clockName ? std::optional{Use([&] { return FindClock(*clockName); })} : std::nullopt;
        RunInPieces([&] {
            if (count == 0) return false;
            clock ? manager->Step(*clock) : manager->Step();
            return --count > 0;
        });
    }

    void Advance(double seconds) {
        std::chrono::nanoseconds left = Duration{Seconds{seconds}}.Nanoseconds();
        RunInPieces([&] {
            left -= manager->Advance(std::min<std::chrono::nanoseconds>(left, 100ms)).length;
            return left > 0ns;
        });
    }

    void RunFrame(double seconds) {
        RunInPieces([&] {
            manager->RunFrame(Seconds{seconds});
            return false;
        });
    }

    void Record(const nb::bytes& path) {
        Use([&] {
            file.emplace(ToString(path), [this](const std::string& note) { notes.push_back(note); });
            const auto write = [this](std::string_view bytes) { file->Write(bytes); };
            recorder = resumption ? &resumption->RecordTo(write) : &ownRecorder.emplace(*manager, write);
        });
        recordedPath = ToString(path);
    }

    void Close() {
        const InUse call{inUse};
        if (recorder != nullptr) std::exchange(recorder, nullptr)->Finish();
        manager = nullptr;
        ownRecorder.reset();
        own.reset();
        resumption.reset();
        file.reset();
    }

    /// Null once it is closed.
    SceneManager* manager = nullptr;
    Fields fields;
    /// What the user should know of where it has begun, and of files that had to be set aside.
    std::vector<std::string> notes;

private:
    /// Calls `piece` without the GIL, until it gives false, the simulation quits or a signal handler raises.
    template <class Piece>
    void RunInPieces(Piece piece) {
        Interrupts interrupts;
        Use([&] {
            const nb::gil_scoped_release released;
            while (piece() && !manager->HasQuit() && !interrupts.HaveCome()) {
            }
        });
        interrupts.Pass();
    }

    [[nodiscard]] Clock FindClock(const std::string& name) const {
        std::vector<std::string> names;
        for (const ClockInfo& clock : manager->Clocks()) {
            if (clock.name.empty()) continue;
            if (clock.name == name) return clock.clock;
            names.push_back(clock.name);
        }
        throw InputError(detail::UnknownName("clock", name, names));
    }

    std::string recordedPath;
    std::optional<detail::RecordingOutput> file;
    std::optional<detail::Resumption> resumption;
    std::optional<SceneManager> own;
    std::optional<Recorder> ownRecorder;
    Recorder* recorder = nullptr;
    bool inUse = false;
};

/// Makes a method of a function whose first argument is the manager.
template <class Result, class... Arguments>
auto OnManager(Result (*function)(SceneManager&, Arguments...)) {
    return [function](Simulation& self, Arguments... arguments) {
        return self.Use([&] { return function(*self.manager, arguments...); });
    };
}

void Feed(SceneManager& manager, const std::string& line) {
    for (Event& event : detail::ReadAction(line)) manager.Feed(std::move(event));
}

nb::object Get(Simulation& self, const std::string& path) {
    return self.Use([&] {
        if (std::optional<nb::object> found = self.fields.Find(*self.manager, path)) return std::move(*found);
        throw nb::key_error(detail::FieldPath{path}.Explain(*self.manager).c_str());
    });
}

}  // namespace

void BindSimulation(nb::module_& module) {
    using Manager = SceneManager&;
    nb::class_<Snapshot>(module, "Snapshot")
        .def_static("from_bytes", [](const nb::bytes& bytes) { return Snapshot::FromBytes(ToString(bytes)); })
        .def("to_bytes", [](const Snapshot& snapshot) { return ToBytes(snapshot.ToBytes()); })
        .def("hash", &Snapshot::Hash)
        .def("now", [](const Snapshot& snapshot) { return detail::ToSeconds(snapshot.Now()); });

    nb::class_<Simulation>(module, "Simulation")
        .def(nb::init<const std::optional<std::string>&, const Settings&>(), nb::arg("scene").none(),
             nb::arg("settings"))
        .def(nb::init<const nb::bytes&, std::optional<double>, bool>(), nb::arg("path"), nb::arg("at").none(),
             nb::arg("is_recorded"))
        .def_ro("notes", &Simulation::notes)
        .def("reseed", OnManager(+[](Manager manager, std::uint64_t seed) { manager.Reseed(seed); }))
        .def("step", &Simulation::Step, nb::arg("count"), nb::arg("clock").none())
        .def("advance", &Simulation::Advance)
        .def("run_frame", &Simulation::RunFrame)
        .def("record", &Simulation::Record)
        .def("close", &Simulation::Close)
        .def("get", Get)
        .def("roots", [](Simulation& self) { return self.Use([&] { return detail::FieldRoots(*self.manager); }); })
        .def("feed", OnManager(Feed))
        .def("save", OnManager(+[](Manager manager) { return manager.Save(); }))
        .def("restore", OnManager(+[](Manager manager, const Snapshot& snapshot) { return manager.Restore(snapshot); }))
        .def("hash", OnManager(+[](Manager manager) { return manager.Hash(); }))
        .def("now", OnManager(+[](Manager manager) { return detail::ToSeconds(manager.Now()); }))
        .def("rate", OnManager(+[](Manager manager) {
                 return 1 / manager.Time().StepSize(manager.GetCurrentScene()->GetClock());
             }))
        .def("scene", OnManager(+[](Manager manager) { return ToText(manager.GetCurrentSceneKey()); }))
        .def("has_quit", OnManager(+[](Manager manager) { return manager.HasQuit(); }))
        .def("warnings", OnManager(+[](Manager manager) { return manager.Warnings(); }))
        .def("text", OnManager(+[](Manager manager, bool color) { return ScreenText(manager, color); }))
        .def("cells", OnManager(+[](Manager manager) { return ScreenCells(manager); }));
}

namespace {

/// Calls a function at each multiple of a time, or of a count of one clock's steps, also in the middle of a frame.
class Sampler final : public Observer {
public:
    Sampler(SceneManager& manager, double every, std::optional<std::string> clock, nb::callable take)
        : manager(manager), every(every), clock(std::move(clock)), take(std::move(take)) {
        manager.Attach(*this);
        if (!this->clock) count = std::floor(detail::ToSeconds(manager.Now()) / every) + 1;
        if (const std::optional<ClockInfo> now = FindClock()) last = {now->clock, now->ticks};
    }
    Sampler(const Sampler&) = delete;
    Sampler& operator=(const Sampler&) = delete;
    ~Sampler() override { manager.Detach(*this); }

    /// Throws InputError if no frame has had the clock.
    void ExpectClock() const {
        if (clock && !clocksSeen.contains(*clock))
            throw InputError(detail::UnknownName("clock", *clock, {clocksSeen.begin(), clocksSeen.end()}));
    }

private:
    [[nodiscard]] std::chrono::nanoseconds NextSample() const override {
        if (clock)
            return manager.Now() > lookedAt ? manager.Now() : detail::SimulationOf(manager).GetTimeline().NextStep();
        // Rounded up as the instant of a step is, but not for the rounding of `every` itself.
        const double instant = std::ceil(count * every * 1e9 * (1 - 1e-15));
        return instant < 0x1p62 ? std::chrono::nanoseconds{static_cast<std::int64_t>(instant)}
                                : std::chrono::nanoseconds::max();
    }

    void OnSample() override {
        lookedAt = manager.Now();
        ++count;
        if (!clock) return static_cast<void>(take());
        const std::optional<ClockInfo> now = FindClock();
        const bool isNew = now && std::exchange(last, {now->clock, now->ticks}) != std::pair{now->clock, now->ticks};
        if (isNew && now->ticks % static_cast<std::uint64_t>(every) == 0) take();
    }

    std::optional<ClockInfo> FindClock() {
        std::optional<ClockInfo> found;
        for (const ClockInfo& one : manager.Clocks()) {
            if (!one.name.empty()) clocksSeen.insert(one.name);
            if (one.name == clock) found = one;
        }
        return found;
    }

    SceneManager& manager;
    double every;
    std::optional<std::string> clock;
    nb::callable take;
    double count = 0;
    std::chrono::nanoseconds lookedAt = manager.Now();
    std::pair<Clock, std::uint64_t> last;
    std::set<std::string> clocksSeen;
};

struct Replay {
    explicit Replay(const nb::bytes& path) : file(detail::OpenToRead(ToString(path))) {}

    /// With `missing` for each path that leads nowhere in this frame.
    nb::list Read(const std::vector<std::string>& paths, const nb::object& missing) {
        nb::list row;
        for (const std::string& path : paths) row.append(fields.Find(player.Manager(), path).value_or(missing));
        return row;
    }

    /// Throws if the game no longer does the same. Otherwise, what is wrong with the file, if anything is.
    [[nodiscard]] nb::object Damage() const {
        const Verdict& verdict = player.GetVerdict();
        if (verdict.kind == Verdict::Kind::Differs) throw Error(verdict.ToText());
        return ToText(verdict.kind == Verdict::Kind::Damaged ? verdict.ToText() : "");
    }

    std::ifstream file;
    Player player{TheGame(), file};
    Fields fields;
};

}  // namespace

void BindReplay(nb::module_& module) {
    nb::class_<Replay>(module, "Replay")
        .def(nb::init<const nb::bytes&>())
        .def("step", [](Replay& self) { return self.player.Step(); })
        .def(
            "sample",
            [](Replay& self, double every, const std::optional<std::string>& clock, const nb::callable& take) {
                const Sampler sampler{self.player.Manager(), every, clock, take};
                while (self.player.Step()) {
                    if (PyErr_CheckSignals() != 0) throw nb::python_error{};
                }
                sampler.ExpectClock();
            },
            nb::arg("every"), nb::arg("clock").none(), nb::arg("take"))
        .def("now", [](Replay& self) { return detail::ToSeconds(self.player.Manager().Now()); })
        .def("roots", [](Replay& self) { return detail::FieldRoots(self.player.Manager()); })
        .def("read", &Replay::Read)
        .def("explain", [](Replay& self,
                           const std::string& path) { return detail::FieldPath{path}.Explain(self.player.Manager()); })
        .def("damage", &Replay::Damage);
}

}  // namespace tactus::python
