#pragma once

#include <nanobind/nanobind.h>

namespace tactus {
class Game;
}

// The native half of a game's package. The Python half checks the types of arguments, and has the docstrings.
namespace tactus::python {

namespace nb = nanobind;

void Bind(nb::module_& module, const char* package);

const Game& TheGame();

void BindErrors(nb::module_& module, const char* package);
void BindSimulation(nb::module_& module);
void BindReplay(nb::module_& module);
void BindEnvironments(nb::module_& module);

}  // namespace tactus::python
