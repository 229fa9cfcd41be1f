#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>

#include <tactus/cli/command.hpp>
#include <tactus/files/files.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/session/front_end.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// Where a command's words go.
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

    /// These two note the file as an input, and throw InputError if it is an output too.
    std::string ReadFile(const std::string& path);
    std::ifstream OpenFile(const std::string& path);
    /// Throws InputError if the file that `option` names is an input or another output, or if text would replace a
    /// recording. Claim every output before opening any, so that a refused command changes nothing.
    std::optional<std::string> ClaimOutput(const std::string& option, Output kind = Output::Text);
    void ClaimOutput(const std::string& path, const std::string& purpose, Output kind = Output::Text);

    /// The same for all files of the folder, there or not, whose names `isOutput` accepts.
    void ClaimOutputsIn(const std::filesystem::path& folder, const std::string& purpose,
                        const std::function<bool(const std::string& name)>& isOutput) const;

    /// Gives the game a pool of so many threads.
    void UseThreads(std::size_t threads) { game.UseWorkers(&pool.emplace(threads)); }

    Game game;
    const std::string program;
    const Console console;
    /// The program's own; null for the terminal.
    FrontEnd* frontEnd = nullptr;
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
