#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tactus/core/error.hpp>
#include <tactus/files/files.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/session/front_end.hpp>
#include <tactus/state/value.hpp>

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
struct Handoff;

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
    /// A command that runs scenes also takes --threads.
    bool runsScenes = true;
};

Command PlayCommand();
Command RunCommand();
Command ReplayCommand();
Command VerifyCommand();
Command InspectCommand();
Command DiffCommand();
Command CheckCommand();
Command ExploreCommand();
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
        ExploreCommand(),
        ShrinkCommand(),
        SweepCommand(),
        MergeCommand(),
        ServeCommand(),
        JoinCommand(),
        ScenesCommand(),
        // clang-format on
    };
}

Status StatusOf(const std::exception_ptr& exception);

/// A command's output streams.
struct Console {
    std::ostream& out;
    std::ostream& err;
    /// Progress is shown only on a terminal.
    bool errIsTerminal = false;
    /// Both the keyboard and the screen are a terminal.
    bool isInteractive = false;
    /// Whether `out` is a pipe that nobody reads any more.
    bool (*readerHasLeft)() = [] { return false; };
};

enum class Output : std::uint8_t { Text, Recording };

/// One command as it runs: what it was given, the files it has read, and its result.
class Invocation {
public:
    Invocation(Game game, std::string program, Console console)
        : game(std::move(game)), program(std::move(program)), console(console) {}

    /// The text must be safe for a terminal. It goes to stdout, unless --json is to print `result` instead.
    void Print(std::string_view lines);
    /// To stderr, and into the result.
    void Warn(const std::string& warning);

    [[nodiscard]] std::function<void(const std::string&)> Warner() {
        return [this](const std::string& warning) { Warn(warning); };
    }

    /// The functions that read a file note it as an input, and throw InputError if it is an output too.
    std::string ReadFile(const std::string& path);
    std::ifstream OpenFile(const std::string& path);
    /// Throws InputError if the file that `option` names is an input or another output, or if text would replace a
    /// recording. Claim every output before opening any, so that a refused command changes nothing.
    std::optional<std::string> ClaimOutput(const std::string& option, Output kind = Output::Text);
    void ClaimOutput(const std::string& path, const std::string& purpose, Output kind = Output::Text);

    /// As ClaimOutput, for every file of the folder, existing or not, whose name `isOutput` accepts.
    void ClaimOutputsIn(const std::filesystem::path& folder, const std::string& purpose,
                        const std::function<bool(const std::string& name)>& isOutput) const;

    void UseThreads(std::size_t threads) { game.UseWorkers(&pool.emplace(threads)); }

    Game game;
    const std::string program;
    const Console console;
    /// The program's own front end; null for the terminal.
    FrontEnd* frontEnd = nullptr;
    /// The command's name and what follows it.
    std::vector<std::string> words;
    /// What an earlier build has handed on under --reload; null if this is the first.
    std::shared_ptr<const Handoff> handoff;
    /// Starts the next build in place of this program. It is called once the command has ended well.
    std::function<void()> successor;
    Arguments arguments;
    bool json = false;
    /// An object, which --json prints however the command ends.
    Value result = Value::Object();
    std::vector<std::string> warnings;
    /// The signal that ended the work. The program raises it again once all is written.
    int signal = 0;

private:
    struct UsedFile {
        std::string path;
        /// What an output is for; empty for an input.
        std::string purpose;
    };

    void NoteInput(const std::string& path);
    void ExpectUnused(const std::string& path, const std::string& purpose) const;

    std::optional<ThreadPool> pool;
    std::vector<UsedFile> files;
};

/// One line on stderr that long work keeps up to date, if stderr is a terminal. It is wiped at the end.
class Progress {
public:
    static constexpr std::chrono::milliseconds interval{200};

    explicit Progress(const Console& console) : console(console) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { Wipe(); }

    /// Calls `describe` only when it is time for a new line.
    void Show(const std::function<std::string()>& describe);
    /// Call before printing anything else.
    void Wipe();

private:
    const Console& console;
    std::chrono::steady_clock::time_point next = std::chrono::steady_clock::now() + 2 * interval;
    bool shown = false;
};

/// "12s of 1m (20%)", in whole seconds; without `total`, only the first.
std::string DescribeProgress(std::chrono::nanoseconds now, std::optional<std::chrono::nanoseconds> total = {});

}  // namespace tactus::detail
