#include <cmath>
#include <set>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tactus/engine/simulation.hpp>
#include <tactus/files/files.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/scene/scene_manager.hpp>

#include "objects.hpp"
#include "reading.hpp"

namespace tactus::python {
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

/// A recording that is being replayed and checked.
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
