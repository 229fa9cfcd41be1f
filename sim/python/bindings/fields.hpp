#pragma once

#include <map>
#include <optional>
#include <string>

#include <tactus/scene/field_path.hpp>

#include "module.hpp"

namespace tactus::python {

/// Reads field paths as Python's numbers, texts, lists and dicts, or as arrays.
class Fields {
public:
    /// Nothing if the simulation has nothing at the path.
    std::optional<nb::object> Find(const SceneManager& manager, const std::string& path);

private:
    std::map<std::string, detail::FieldPath> resolved;
};

}  // namespace tactus::python
