#pragma once

#include <string_view>

#include <tactus/scene/game.hpp>

/// TACTUS_PYTHON defines this, and the module calls it once, when it is imported.
tactus::Game TactusPythonGame();

/// Makes the game that `makeGame()` returns a Python module. It stands outside any namespace, in a source of CMake's
/// `tactus_add_python_module(name ...)`.
#define TACTUS_PYTHON(name, makeGame)                                                      \
    static_assert(::tactus::detail::IsModuleName(#name),                                   \
                  "TACTUS_PYTHON must give the name that tactus_add_python_module does."); \
    ::tactus::Game TactusPythonGame() { return (makeGame)(); }

namespace tactus::detail {

/// Any name will do where no module is being built, as for a linter.
consteval bool IsModuleName([[maybe_unused]] std::string_view name) {
#ifdef TACTUS_PYTHON_MODULE
    return name == TACTUS_PYTHON_MODULE;
#else
    return true;
#endif
}

}  // namespace tactus::detail
