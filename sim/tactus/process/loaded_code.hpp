#pragma once

// What this program and its shared libraries are made of.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tactus::detail {

/// Differs between two builds whose code differs. Nothing on a system where the code cannot be read.
std::optional<std::uint64_t> DigestOfProgram();

/// The shared libraries that link libm, other than the language's runtime and those that tactus itself uses.
std::vector<std::string> LibrariesThatUseLibm();

}  // namespace tactus::detail
