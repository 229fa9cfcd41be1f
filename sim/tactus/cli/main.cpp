#include <csignal>
#include <filesystem>
#include <iostream>

#include <unistd.h>

#include <tactus/program.hpp>
#ifndef _WIN32
#include <poll.h>
#endif

#include <tactus/cli/dispatch.hpp>
#include <tactus/core/text.hpp>

namespace tactus {

namespace {

bool ReaderHasLeft() {
#ifdef _WIN32
    return false;
#else
    pollfd out{STDOUT_FILENO, 0, 0};
    return poll(&out, 1, 0) == 1 && (out.revents & (POLLERR | POLLHUP)) != 0;
#endif
}

int RunProgram(const Game& game, int argc, const char* const* argv, FrontEnd* frontEnd,
               const std::vector<ProgramCommand>& commands) {
#ifdef SIGPIPE
    // A reader that goes away, as `head` does, must not end a server or cut a recording short. Unlike SIG_IGN, a
    // handler is not handed down to programs that the game starts.
    if (std::signal(SIGPIPE, [](int /*signal*/) {}) == SIG_IGN) std::signal(SIGPIPE, SIG_IGN);
#endif
#ifdef SIGXFSZ
    // A limit on file size is then reported like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    const std::string program = argc > 0 ? std::filesystem::path{argv[0]}.filename().string() : game.Name();
    const detail::Console console{std::cout, std::cerr, isatty(STDERR_FILENO) != 0,
                                  isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0, ReaderHasLeft};
    detail::Invocation invocation{game, detail::Printable(program), console};
    invocation.frontEnd = frontEnd;
    const detail::Status status = detail::Dispatch(invocation, {argv + std::min(argc, 1), argv + argc}, commands);
    if (invocation.signal != 0) {
        // The shell must see the signal, or a script would go on after Ctrl-C.
        std::signal(invocation.signal, SIG_DFL);
        std::raise(invocation.signal);
    }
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
