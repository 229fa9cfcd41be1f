#pragma once

#include <tactus/cli/command.hpp>

namespace tactus::detail {

struct CommandLine {
    Arguments arguments;
    /// The text for --help, if that was given.
    std::string help;
};

/// Reads the words after a command's name. Throws InputError.
CommandLine ParseCommandLine(const std::string& program, const Command& command, std::vector<std::string> words);

}  // namespace tactus::detail
