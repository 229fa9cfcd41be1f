#pragma once

#include <map>
#include <optional>
#include <string>

#include <tactus/scene/field_path.hpp>
#include <tactus/scene/scene_manager.hpp>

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

/// What the scenes draw, as text; with `color`, it has a terminal's codes for 24-bit colours.
nb::object ScreenText(const SceneManager& manager, bool color);
/// What the scenes draw, as an array of rows of cells. A cell is its first code point, or 0; its two colours as
/// 0xRRGGBB, or -1 for the terminal's own; and its Attributes.
nb::object ScreenCells(const SceneManager& manager);

}  // namespace tactus::python
