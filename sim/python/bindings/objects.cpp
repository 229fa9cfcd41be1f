#include "objects.hpp"

#include <array>

namespace tactus::python {
namespace {

/// These references are kept until the process ends.
struct Numpy {
    nb::handle empty, asArray;
    /// In the order of NumberType.
    std::array<nb::handle, 11> types;
} numpy;

nb::object Checked(PyObject* made) {
    if (made == nullptr) throw nb::python_error{};
    return nb::steal(made);
}

}  // namespace

nb::object ToText(std::string_view text) {
    return Checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

nb::object ToPath(const std::string& path) { return Checked(PyUnicode_DecodeFSDefault(path.c_str())); }

void ImportNumpy() {
    const nb::module_ module = nb::module_::import_("numpy");
    numpy.empty = nb::object{module.attr("empty")}.release();
    numpy.asArray = nb::object{module.attr("asarray")}.release();
    auto type = numpy.types.begin();  // NOLINT(readability-qualified-auto)
    for (const char* name : {"?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"})
        *type++ = module.attr("dtype")(name).release();
}

nb::object AsArray(nb::handle object) { return numpy.asArray(object, nb::none(), "C"); }

NewArray::NewArray(detail::NumberType type, std::span<const std::size_t> shape) {
    const nb::object sides = Checked(PyTuple_New(std::ssize(shape)));
    for (Py_ssize_t place = 0; const std::size_t side : shape)
        PyTuple_SetItem(sides.ptr(), place++, nb::int_{side}.release().ptr());
    array = numpy.empty(sides, numpy.types.at(static_cast<std::size_t>(type)));
    const Buffer buffer{array, PyBUF_WRITABLE};
    if (!buffer) throw std::bad_alloc{};
    data = buffer->buf;
}

}  // namespace tactus::python
