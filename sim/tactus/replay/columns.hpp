#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tactus/scene/field_path.hpp>
#include <tactus/state/value.hpp>

// State as the cells of a CSV file.
namespace tactus::detail {

/// A run may go on to other scenes, so a column may name a field of any. Gives a simulation at the start of the first
/// other scene that has the field; nothing if `manager` has it, or if no scene has.
std::optional<SceneManager> StartSceneWith(const SceneManager& manager, FieldPath& path, bool mayComeLater);

/// True if a cell is NaN or an infinity, or is a list that holds one.
bool HasNonFinite(std::string_view cell);

/// Quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string CsvCell(const Value& scalar);

/// 16 hex digits.
std::string FormatHash(std::uint64_t hash);

}  // namespace tactus::detail
