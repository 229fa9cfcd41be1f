#pragma once

#include <map>
#include <optional>
#include <string>

#include <tactus/batch/number_path.hpp>
#include <tactus/engine/scene_fields.hpp>

#include "module.hpp"

namespace tactus::python {

/// Reads field paths as Python's numbers, texts, lists and dicts, or as arrays.
class Fields {
public:
    /// Nothing if the simulation has nothing at the path.
    std::optional<nb::object> Find(const SceneManager& manager, const std::string& path);
    /// Why there is nothing there, and what there is.
    static std::string Explain(const SceneManager& manager, const std::string& path);
    /// How a path can begin.
    std::vector<std::string> Roots(const SceneManager& manager) { return values.Roots(manager); }

private:
    std::map<std::string, detail::NumberPath> resolved;
    detail::SceneFields values;
};

}  // namespace tactus::python
