#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <tactus/input/event_list.hpp>

namespace tactus::detail {

/// As ParseScript, but the events stay packed.
EventList ReadScript(std::string_view text, const std::string& source,
                     const std::function<void(const std::string&)>& warn);

}  // namespace tactus::detail
