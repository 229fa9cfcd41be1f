#pragma once

#include <cstring>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include <tactus/batch/number_layout.hpp>

#include "module.hpp"

// Python's texts and NumPy's arrays, made without NumPy's own headers.
namespace tactus::python {

/// Bytes that are not UTF-8 become lone surrogates, as in Python's file names.
nb::object ToText(std::string_view text);
nb::object ToPath(const std::string& path);
inline std::string ToString(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// Call before the rest.
void ImportNumpy();
/// What numpy.asarray gives, in the order of C.
nb::object AsArray(nb::handle object);

/// The memory of a contiguous array, for as long as this exists.
class Buffer {
public:
    /// `flags` are those of PyObject_GetBuffer. If the object has no such buffer, this one is false.
    Buffer(nb::handle object, int flags) : isGood(PyObject_GetBuffer(object.ptr(), &view, flags) == 0) {
        if (!isGood) PyErr_Clear();
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() {
        if (isGood) PyBuffer_Release(&view);
    }

    explicit operator bool() const { return isGood; }
    const Py_buffer* operator->() const { return &view; }

private:
    Py_buffer view{};
    bool isGood;
};

/// An array that owns its memory, which is yet to be filled.
struct NewArray {
    NewArray(detail::NumberType type, std::span<const std::size_t> shape);

    nb::object array;
    void* data = nullptr;
};

template <class Number>
nb::object CopyToArray(detail::NumberType type, std::span<const Number> numbers,
                       std::initializer_list<std::size_t> shape) {
    NewArray made{type, shape};
    if (!numbers.empty()) std::memcpy(made.data, numbers.data(), numbers.size_bytes());
    return std::move(made.array);
}

}  // namespace tactus::python
