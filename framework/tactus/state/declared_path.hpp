#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tactus/state/schema.hpp>

namespace tactus::detail {

/// Checks a path against types alone, so that it needs no element in a list. `rest` follows `path`, which is of that
/// type. Gives the paths that could have been meant where it goes wrong, and none if it is right or only a value can
/// tell, as with the key of a map.
std::vector<std::string> CorrectPath(const Schema& schema, TypeId type, const std::string& path, std::string_view rest);

}  // namespace tactus::detail
