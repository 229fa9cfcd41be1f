#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <tactus/state/numbers.hpp>

#include "module.hpp"

// Python's texts and NumPy's arrays.
namespace tactus::python {

/// Bytes that are not UTF-8 become lone surrogates, as in Python's file names.
nb::object ToText(std::string_view text);
nb::object ToPath(const std::string& path);
inline std::string ToString(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// Call before the rest.
void ImportNumpy();
/// What NumPy makes of an object, with its elements one after another and in this CPU's byte order.
struct GivenArray {
    explicit GivenArray(nb::handle object);

    nb::object array;
    /// Nothing unless it holds real numbers.
    std::optional<detail::NumberType> type;
    std::span<const std::intptr_t> shape;
    const char* data = nullptr;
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
