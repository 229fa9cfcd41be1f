#pragma once

#include <exception>

#include <tactus/cli/command.hpp>

namespace tactus::detail {

/// The exit status for an exception.
Status StatusOf(const std::exception_ptr& exception);

}  // namespace tactus::detail
