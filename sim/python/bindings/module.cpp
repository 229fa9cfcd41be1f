#include "module.hpp"

#include <iostream>

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tactus/core/text.hpp>
#include <tactus/main.hpp>
#include <tactus/python.hpp>

#include "objects.hpp"

namespace tactus::python {
namespace {

using Texts = std::map<std::string, std::string>;

Settings MakeSettings(std::uint64_t seed, const Texts& params, const std::map<std::string, nb::bytes>& assets,
                      const Texts& rates) {
    Settings settings{.seed = seed, .params = {params.begin(), params.end()}};
    for (const auto& [name, content] : assets) settings.assets.emplace(name, ToString(content));
    for (const auto& [clock, rate] : rates) {
        try {
            settings.rates.emplace(clock, detail::ParseRate(rate));
        } catch (const Error& error) {
            throw InputError("the rate of " + detail::Excerpt(clock) + ": " + error.what());
        }
    }
    return settings;
}

int RunMain(const std::vector<nb::bytes>& words) {
    std::vector<const char*> argv(words.size());
    std::ranges::transform(words, argv.begin(), &nb::bytes::c_str);
    const int status = Main(TheGame(), static_cast<int>(argv.size()), argv.data());
    std::cout.flush();
    return status;
}

}  // namespace

const Game& TheGame() {
    // Never destroyed, since Python may still hold simulations when the process ends.
    static const Game* const game = new Game{TactusPythonGame()};
    return *game;
}

void Bind(nb::module_& module, const char* package) {
    nb::set_leak_warnings(false);
    ImportNumpy();
    module.attr("scenes") = nb::tuple{nb::cast(TheGame().SceneKeys())};
    nb::dict controls;
    for (const detail::ControlRange& control : TheGame().Controls())
        controls[ToText(control.name)] = nb::make_tuple(control.least, control.most);
    module.attr("controls") = controls;

    nb::class_<Settings>(module, "Settings").def_static("make", MakeSettings);
    module.def("run_main", RunMain);
    BindErrors(module, package);
    BindSimulation(module);
    BindReplay(module);
    BindEnvironments(module);
}

}  // namespace tactus::python
