#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tactus/main.hpp>
#include <tactus/session/front_end.hpp>

namespace tactus {

/// A command of the program's own. It is listed in --help, and takes the place of one of tactus's with the same name.
struct ProgramCommand {
    std::string name;
    /// One line for --help.
    std::string summary;
    /// Gets the words after the name, --help and --json among them, and returns the exit status. An exception is
    /// reported as for any command: with status 2 for an InputError, and otherwise 1.
    std::function<int(const std::vector<std::string>& words)> run;
};

/// As Main(game, argc, argv), with more commands.
int Main(const Game& game, int argc, const char* const* argv, const std::vector<ProgramCommand>& commands);
/// As Main with more commands, but `play`, `replay` and `join` use this front end in place of the terminal.
int Main(const Game& game, int argc, const char* const* argv, FrontEnd& frontEnd,
         const std::vector<ProgramCommand>& commands = {});

}  // namespace tactus
