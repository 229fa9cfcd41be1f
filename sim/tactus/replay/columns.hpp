#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tactus/engine/scene_fields.hpp>
#include <tactus/state/value.hpp>

// State as the cells of a CSV file.
namespace tactus::detail {

/// Null if the state has nothing at the path.
const Value* FindField(const Value& state, const std::string& wanted);

/// The paths that `wanted` stands for, with the index of each element in place of each "[*]".
std::vector<std::string> ExpandPath(const Value& state, const std::string& wanted);
/// What the state has at the path: a list if that has a "[*]". Nothing if it has nothing there.
std::optional<Value> GatherField(const Value& state, const std::string& wanted);

/// The scalars under the chosen paths ("energy", "bodies[*].position"), in the order chosen; all of them if none is.
std::vector<std::pair<std::string, Value>> ChooseScalars(const Value& state, const std::vector<std::string>& chosen);

/// Throws InputError, which names the nearest paths, unless the simulation has something at each of these.
void ExpectFields(const SceneManager& manager, const std::vector<std::string>& chosen);
/// Throws InputError for a path that its root's declarations rule out, whatever the lists on its way hold.
void ExpectDeclared(const SceneManager& manager, const std::string& path);

/// True if a cell is NaN or an infinity, or is a list that holds one.
bool HasNonFinite(std::string_view cell);

/// Quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string CsvCell(const Value& scalar);

/// 16 hex digits.
std::string FormatHash(std::uint64_t hash);

}  // namespace tactus::detail
