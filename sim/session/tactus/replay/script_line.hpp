#pragma once

#include <string_view>
#include <vector>

#include <tactus/core/table.hpp>
#include <tactus/input/event.hpp>

namespace tactus::detail {

/// The events that the fields after a line's time stand for. Throws InputError, without a place.
std::vector<Event> ReadAction(std::vector<Field> fields, const DecimalMarks& marks = {});
/// The events of one line that has no time, with spaces between its fields.
std::vector<Event> ReadAction(std::string_view line);

}  // namespace tactus::detail
