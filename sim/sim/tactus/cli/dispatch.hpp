#pragma once

#include <tactus/cli/command.hpp>
#include <tactus/program.hpp>

namespace tactus::detail {

/// Runs the command that the words name, and reports its result or its failure. Throws nothing.
Status Dispatch(Invocation& invocation, std::vector<std::string> words,
                const std::vector<ProgramCommand>& ownCommands = {});

}  // namespace tactus::detail
