#include "actions.hpp"

#include <string>

#include <tactus/core/error.hpp>

#include "objects.hpp"

namespace tactus::python {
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

/// Spares the usual action of one environment the making of an array.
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

}  // namespace tactus::python
