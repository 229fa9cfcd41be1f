#include <csignal>
#include <filesystem>
#include <iostream>

#ifndef _WIN32
#include <poll.h>
#include <unistd.h>
#endif

#include <tactus/cli/dispatch.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/process/watchdog.hpp>
#include <tactus/process/windows.hpp>
#include <tactus/program.hpp>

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
