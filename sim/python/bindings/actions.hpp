#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "module.hpp"

namespace tactus::python {

struct ActionShape {
    /// Nothing for an environment that stands alone.
    std::optional<std::size_t> environments;
    /// 0 if an action is a choice of keys.
    std::size_t controls = 0;
};

/// Takes a number, an array of any type of number, or whatever NumPy can make one of. Throws TypeError or ValueError.
void ReadActions(nb::handle given, const ActionShape& shape, std::span<double> actions);

}  // namespace tactus::python
