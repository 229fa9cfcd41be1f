#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tactus/core/error.hpp>

namespace tactus::detail {

/// What was given for each option of a command. Reading a bad value throws InputError, naming the option.
class Arguments {
public:
    void Add(const std::string& name, std::vector<std::string> values) { given[name] = std::move(values); }

    [[nodiscard]] bool Has(const std::string& name) const { return given.contains(name); }
    [[nodiscard]] std::vector<std::string> All(const std::string& name) const;
    [[nodiscard]] std::optional<std::string> Text(const std::string& name) const;
    [[nodiscard]] std::optional<std::chrono::nanoseconds> Time(const std::string& name) const;
    [[nodiscard]] std::optional<std::uint64_t> Count(
        const std::string& name, std::uint64_t least = 0,
        std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
    /// A number, or "max" for flatOut.
    [[nodiscard]] std::optional<double> Speed(const std::string& name) const;
    /// Each value split at its commas.
    [[nodiscard]] std::vector<std::string> List(const std::string& name) const;
    /// Each value split at its first equals sign. A key may be given once.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> Pairs(const std::string& name) const;

    template <class Parse>
    auto Parsed(const std::string& name, Parse parse) const -> std::optional<decltype(parse(name))> {
        const std::optional<std::string> text = Text(name);
        if (!text) return std::nullopt;
        try {
            return parse(*text);
        } catch (const Error& error) {
            throw InputError(name + ": " + error.what());
        }
    }

private:
    std::map<std::string, std::vector<std::string>> given;
};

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

Command PlayCommand();
Command RunCommand();
Command ReplayCommand();
Command VerifyCommand();
Command InspectCommand();
Command DiffCommand();
Command CheckCommand();
Command ShrinkCommand();
Command SweepCommand();
Command MergeCommand();
Command ServeCommand();
Command JoinCommand();
Command ScenesCommand();

/// In the order of --help.
inline std::vector<Command> AllCommands() {
    return {
        // clang-format off
        PlayCommand(),
        RunCommand(),
        ReplayCommand(),
        VerifyCommand(),
        InspectCommand(),
        DiffCommand(),
        CheckCommand(),
        ShrinkCommand(),
        SweepCommand(),
        MergeCommand(),
        ServeCommand(),
        JoinCommand(),
        ScenesCommand(),
        // clang-format on
    };
}

/// The exit status for an exception.
Status StatusOf(const std::exception_ptr& exception);

}  // namespace tactus::detail
