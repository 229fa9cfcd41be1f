// Each module compiles this file for itself, and shares the bindings with the others of its project.
#include "bindings/module.hpp"

NB_MODULE(_native, module) { tactus::python::Bind(module, TACTUS_PYTHON_MODULE); }
