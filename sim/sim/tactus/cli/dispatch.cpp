#include <algorithm>
#include <csignal>
#include <iostream>
#include <ostream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/cli/command_line.hpp>
#include <tactus/cli/dispatch.hpp>
#include <tactus/cli/reload.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/process/watchdog.hpp>
#include <tactus/process/windows.hpp>

#ifndef _WIN32
#include <poll.h>
#include <unistd.h>
#endif

namespace tactus::detail {
namespace {

std::string Overview(const std::string& program, const std::vector<Command>& commands) {
    std::string text = fmt::format("Usage: {} [COMMAND] [OPTIONS]\n\nCommands:\n", program);
    for (const Command& command : commands) text += fmt::format("  {:8} {}\n", command.name, command.summary);
    return text + fmt::format(
                      "\nEach has --help with an example: {} run --help\n"
                      "Exit status: 0 good; 1 the simulation differed or failed; 2 bad usage or input;\n"
                      "3 the recording is cut short or damaged, and good up to there.\n",
                      program);
}

std::string VersionOf(const Game& game) {
    if (game.Name() == "tactus") return "tactus " TACTUS_VERSION;
    return fmt::format("{} (tactus " TACTUS_VERSION ")", Printable(Trim(game.Name() + ' ' + game.Version())));
}

/// Takes the command's name off the words. A scene, a flag or nothing in its place means the first command.
Command TakeCommand(const Game& game, const std::vector<Command>& commands, std::vector<std::string>& words) {
    if (words.empty() || words.front().starts_with('-')) return commands.front();
    if (const auto named = std::ranges::find(commands, words.front(), &Command::name); named != commands.end()) {
        words.erase(words.begin());
        return *named;
    }
    const std::vector<std::string> scenes = game.SceneKeys();
    if (std::ranges::find(scenes, words.front()) != scenes.end()) return commands.front();
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const Command& command : commands) names.push_back(command.name);
    throw InputError(UnknownName("command", words.front(), names) + "; or name a scene to play: " + Join(scenes));
}

/// tactus's commands, and then the program's own, which have only a name and a summary here.
std::vector<Command> ListCommands(const std::vector<ProgramCommand>& ownCommands) {
    std::vector<Command> commands = AllCommands();
    for (const ProgramCommand& own : ownCommands) {
        auto listed = std::ranges::find(commands, own.name, &Command::name);
        if (listed == commands.end()) listed = commands.insert(listed, {own.name, {}, {}, {}});
        listed->summary = own.summary;
    }
    return commands;
}

Status RunWords(Invocation& invocation, std::vector<std::string> words,
                const std::vector<ProgramCommand>& ownCommands) {
    const Game& game = invocation.game;
    const auto answer = [&](const std::string& text) {
        invocation.json = false;
        invocation.Print(text);
        return Status::Good;
    };
    if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
    const std::vector<Command> commands = ListCommands(ownCommands);
    const std::string first = words.empty() ? "" : words.front();
    if (first == "--help" || first == "-h" || first == "help") return answer(Overview(invocation.program, commands));
    if (first == "--version") return answer(VersionOf(game));

    Command command = TakeCommand(game, commands, words);
    if (const auto own = std::ranges::find(ownCommands, command.name, &ProgramCommand::name);
        own != ownCommands.end()) {
        invocation.json = false;
        return static_cast<Status>(own->run(words));
    }
    if (!game.SceneKeys().empty()) boost::algorithm::replace_all(command.example, "SCENE", game.SceneKeys().front());
    if (command.runsScenes)
        command.options.push_back(
            {"--threads", "N", "Threads for a scene's parallel loops; no result depends on it (default: 1)"});
    CommandLine line = ParseCommandLine(invocation.program, command, std::move(words));
    if (!line.help.empty()) return answer(line.help);
    invocation.arguments = std::move(line.arguments);
    invocation.json = invocation.arguments.Has("--json");
    if (const auto threads = invocation.arguments.Count("--threads", 1, limits::threads))
        invocation.UseThreads(static_cast<std::size_t>(*threads));
    return command.run(invocation);
}

}  // namespace

Status Dispatch(Invocation& invocation, std::vector<std::string> words,
                const std::vector<ProgramCommand>& ownCommands) {
    const Console& console = invocation.console;
    // Known before parsing, so that a fault in the words is JSON too.
    invocation.json = std::ranges::find(words, "--json") != words.end();
    Status status{};
    try {
        ReceiveHandoff(invocation);
        invocation.words = std::move(words);
        if (invocation.handoff) invocation.words = invocation.handoff->words;
        status = RunWords(invocation, invocation.words, ownCommands);
        if (invocation.successor && invocation.signal == 0 && console.out.flush()) invocation.successor();
    } catch (...) {
        status = StatusOf(std::current_exception());
        const std::string message = DescribeFailure(std::current_exception());
        invocation.result.Add("error", message);
        console.out.flush();
        console.err << invocation.program << ": " << Printable(message) << '\n';
    }
    if (invocation.json)
        console.out << ToJson(invocation.result.Add("warnings", Value::ListOf(invocation.warnings))) << '\n';
    if (console.out.flush() || console.readerHasLeft()) return status;
    console.err << invocation.program << ": cannot write the result to standard output\n";
    return status == Status::Good ? Status::BadInput : status;
}

}  // namespace tactus::detail

namespace tactus {
namespace {

#ifdef _WIN32

/// The program's arguments and streams, as UTF-8.
class ProcessIo {
public:
    ProcessIo(int argc, const char* const* argv) : words(detail::ArgumentsInUtf8(argc, argv)) {}

    detail::Console MakeConsole() {
        using detail::IsConsole;
        // A line of progress is rewritten by an escape sequence.
        DWORD mode = 0;
        const bool showsProgress = GetConsoleMode(err, &mode) != 0 && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
        return {IsConsole(out) ? outStream : std::cout, IsConsole(err) ? errStream : std::cerr, showsProgress,
                IsConsole(GetStdHandle(STD_INPUT_HANDLE)) && IsConsole(out)};
    }

    std::vector<std::string> words;

private:
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE), err = GetStdHandle(STD_ERROR_HANDLE);
    detail::ConsoleStreamBuffer outBuffer{out}, errBuffer{err};
    std::ostream outStream{&outBuffer}, errStream{&errBuffer};
};

#else

bool ReaderHasLeft() {
    pollfd out{STDOUT_FILENO, 0, 0};
    return poll(&out, 1, 0) == 1 && (out.revents & (POLLERR | POLLHUP)) != 0;
}

/// The program's arguments and streams, which report a failure to write and raise no signal for it.
class ProcessIo {
public:
    ProcessIo(int argc, const char* const* argv) : words(argv, argv + argc) {
        // A reader that goes away, as `head` does, must not end a server or cut a recording short. Unlike SIG_IGN, a
        // handler is not handed down to programs that the game starts.
        if (std::signal(SIGPIPE, [](int /*signal*/) {}) == SIG_IGN) std::signal(SIGPIPE, SIG_IGN);
        // A limit on file size is then reported like a full disk.
        std::signal(SIGXFSZ, SIG_IGN);
    }

    detail::Console MakeConsole() {
        return {std::cout, std::cerr, isatty(STDERR_FILENO) != 0,
                isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0, ReaderHasLeft};
    }

    std::vector<std::string> words;
};

#endif

int RunProgram(const Game& game, int argc, const char* const* argv, FrontEnd* frontEnd,
               const std::vector<ProgramCommand>& commands) {
    ProcessIo io{argc, argv};
    const std::vector<std::string>& words = io.words;
    const std::string program = argc > 0 ? detail::NativePath(words[0]).filename().string() : game.Name();
    detail::Invocation invocation{game, detail::Printable(program), io.MakeConsole()};
    invocation.frontEnd = frontEnd;
    const detail::Status status =
        detail::Dispatch(invocation, {words.begin() + std::min(argc, 1), words.end()}, commands);
    std::cout.flush();
    if (invocation.signal != 0) detail::EndBySignal(invocation.signal);
    return static_cast<int>(status);
}

}  // namespace

int Main(const Game& game, int argc, const char* const* argv) { return RunProgram(game, argc, argv, nullptr, {}); }

int Main(const Game& game, int argc, const char* const* argv, const std::vector<ProgramCommand>& commands) {
    return RunProgram(game, argc, argv, nullptr, commands);
}

int Main(const Game& game, int argc, const char* const* argv, FrontEnd& frontEnd,
         const std::vector<ProgramCommand>& commands) {
    return RunProgram(game, argc, argv, &frontEnd, commands);
}

}  // namespace tactus
