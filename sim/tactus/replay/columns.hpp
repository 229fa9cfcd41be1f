#pragma once

#include <string>
#include <utility>
#include <vector>

#include <tactus/state/value.hpp>

// State as the cells of a CSV file.
namespace tactus::detail {

/// Null if the state has nothing at the path.
const Value* FindField(const Value& state, const std::string& wanted);

/// The scalars under the chosen paths ("energy", "bodies[1].position"), in the order chosen; all of them if none is.
std::vector<std::pair<std::string, Value>> ChooseScalars(const Value& state, const std::vector<std::string>& chosen);

/// Throws InputError, listing the fields, unless the state has something at each path.
void ExpectFields(const Value& state, const std::vector<std::string>& chosen);

/// Quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string CsvCell(const Value& scalar);

/// 16 hex digits.
std::string FormatHash(std::uint64_t hash);

}  // namespace tactus::detail
