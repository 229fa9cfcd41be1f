#pragma once

#include <chrono>

#include <tactus/cli/arguments.hpp>
#include <tactus/cli/command.hpp>
#include <tactus/core/limits.hpp>

// The --patience of `check` and `shrink`.

namespace tactus::detail {

inline Option PatienceOption() {
    return {"--patience", "TIME", "How long one call of the game may take before it counts as hung (default: 30s)"};
}

inline std::chrono::nanoseconds ReadPatience(const Arguments& arguments) {
    const std::chrono::nanoseconds patience = arguments.Time("--patience").value_or(limits::checkPatience);
    if (patience.count() == 0) throw InputError("--patience must be more than 0");
    return patience;
}

}  // namespace tactus::detail
