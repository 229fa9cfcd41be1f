#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tactus/files/reading.hpp>
#include <tactus/replay/player.hpp>

#include "fields.hpp"
#include "objects.hpp"

namespace tactus::python {
namespace {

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
        .def("now", [](Replay& self) { return detail::ToSeconds(self.player.Manager().Now()); })
        .def("roots", [](Replay& self) { return self.fields.Roots(self.player.Manager()); })
        .def("read", &Replay::Read)
        .def("explain",
             [](Replay& self, const std::string& path) { return Fields::Explain(self.player.Manager(), path); })
        .def("damage", &Replay::Damage);
}

}  // namespace tactus::python
