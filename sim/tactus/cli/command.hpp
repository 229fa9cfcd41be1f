#pragma once

#include <string>
#include <vector>

namespace tactus::detail {

class Invocation;

/// The exit status of the program.
enum class Status : int { Good = 0, Failed = 1, BadInput = 2, Damaged = 3 };

struct Option {
    /// "--for", "-o,--out", or "FILE" for one that is given by its place. Arguments knows it by the last name.
    std::string names;
    /// What --help calls its value; empty for a flag that takes none.
    std::string value;
    std::string help;
    bool repeats = false;
    bool required = false;
};

using Options = std::vector<Option>;

inline Options operator+(Options left, const Options& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

struct Command {
    std::string name;
    std::string summary;
    /// What follows the program's name. SCENE stands for the game's first scene.
    std::string example;
    /// Every command also takes --json and --help.
    Options options;
    Status (*run)(Invocation&) = nullptr;
    /// If so, it also takes --threads.
    bool runsScenes = true;
};

}  // namespace tactus::detail
