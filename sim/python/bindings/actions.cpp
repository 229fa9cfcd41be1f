#include "actions.hpp"

#include <bit>
#include <string>
#include <vector>

#include <tactus/core/error.hpp>

#include "objects.hpp"

namespace tactus::python {
namespace {

using detail::NumberType;

constexpr int describedBuffer = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT;

/// Nothing unless it holds numbers of this CPU.
std::optional<NumberType> NumberTypeOf(const Buffer& buffer) {
    if (!buffer || std::strlen(buffer->format) != 1) return std::nullopt;
    const auto ofWidth = [&](NumberType narrowest) {
        return static_cast<NumberType>(static_cast<int>(narrowest) +
                                       std::countr_zero(static_cast<unsigned>(buffer->itemsize)));
    };
    const char letter = buffer->format[0];
    if (letter == 'f') return NumberType::Float;
    if (letter == 'd') return NumberType::Double;
    if (std::strchr("bhilq", letter) != nullptr) return ofWidth(NumberType::Int8);
    if (std::strchr("?BHILQ", letter) != nullptr) return ofWidth(NumberType::UInt8);
    return std::nullopt;
}

/// The last side may be left out if it is 1.
bool HasShape(const Buffer& buffer, const ActionShape& shape) {
    std::span<const Py_ssize_t> sides{buffer->shape, static_cast<std::size_t>(buffer->ndim)};
    if (shape.environments) {
        if (sides.empty() || std::cmp_not_equal(sides[0], *shape.environments)) return false;
        sides = sides.subspan(1);
    }
    const std::size_t width = std::max<std::size_t>(shape.controls, 1);
    return sides.empty() ? width == 1 : sides.size() == 1 && std::cmp_equal(sides[0], width);
}

std::string ReprOf(nb::handle object) { return nb::repr(object).c_str(); }

[[noreturn]] void RefuseShape(nb::handle given, const ActionShape& shape) {
    nb::list wanted;
    if (shape.environments) wanted.append(*shape.environments);
    if (shape.controls > 0) wanted.append(shape.controls);
    throw InputError(std::string{shape.environments ? "the actions" : "the action"} + " must have the shape " +
                     ReprOf(nb::tuple{wanted}) + ", not " + ReprOf(AsArray(given).attr("shape")));
}

bool ReadBuffer(nb::handle given, const ActionShape& shape, std::span<double> actions) {
    const Buffer buffer{given, describedBuffer};
    const std::optional<NumberType> type = NumberTypeOf(buffer);
    if (!type) return false;
    if (shape.controls == 0 && *type >= NumberType::Float)
        throw nb::type_error("an action of keys must be an integer, not a float");
    if (!HasShape(buffer, shape)) RefuseShape(given, shape);
    detail::NumberRun{*type, 0, actions.size()}.CopyTo(actions.data(), static_cast<const char*>(buffer->buf));
    return true;
}

}  // namespace

void ReadActions(nb::handle given, const ActionShape& shape, std::span<double> actions) {
    if (!shape.environments && actions.size() == 1 && PyLong_Check(given.ptr()) && nb::try_cast(given, actions[0]))
        return;
    if (!nb::isinstance<nb::bytes>(given) && ReadBuffer(given, shape, actions)) return;
    nb::object array = AsArray(given);
    // Halves, and numbers in another CPU's byte order.
    const std::string_view kind = nb::cast<const char*>(array.attr("dtype").attr("kind"));
    if (kind == "f" || kind == "i" || kind == "u") array = array.attr("astype")(kind == "f" ? "f8" : "i8");
    if (ReadBuffer(array, shape, actions)) return;
    const std::string found =
        array.attr("ndim").equal(nb::int_{0}) ? nb::inst_name(given).c_str() : ReprOf(array.attr("dtype"));
    throw nb::type_error(("an action must be made of real numbers, not " + found).c_str());
}

}  // namespace tactus::python
