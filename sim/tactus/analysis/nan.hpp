#pragma once

#include <string>

#include <tactus/state/image.hpp>

namespace tactus::detail {

/// The first declared field that holds a NaN, with its owner: `scene "cart": state.x`. Empty if none does.
std::string FindNan(const StateImage& image);

}  // namespace tactus::detail
