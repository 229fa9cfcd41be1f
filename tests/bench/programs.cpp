#include <array>
#include <csignal>

#include <bench/bench.hpp>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bench {
namespace {

using Steady = std::chrono::steady_clock;

[[noreturn]] void Become(const std::vector<std::string>& words) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
    execvp(arguments[0], arguments.data());
    _exit(127);
}

Usage Await(pid_t child, Steady::time_point start, const std::string& program) {
    int status = 0;
    rusage used{};
    wait4(child, &status, 0, &used);
    if (status != 0 && WTERMSIG(status) != SIGTERM) throw std::runtime_error(program + " failed");
    const auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    return {std::chrono::duration<double>{Steady::now() - start}.count(),
            seconds(used.ru_utime) + seconds(used.ru_stime), 1024 * static_cast<double>(used.ru_maxrss)};
}

}  // namespace

Usage RunProgram(const std::vector<std::string>& words) {
    const Steady::time_point start = Steady::now();
    const pid_t child = fork();
    if (child != 0) return Await(child, start, words.at(0) + ' ' + words.at(1));
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), stream);
    Become(words);
}

namespace {

/// Gives `use` a function that waits up to 50 ms for what the program prints. Then ends the program.
Usage UseInTerminal(const std::vector<std::string>& words,
                    const std::function<void(const std::function<std::string()>&)>& use) {
    const Steady::time_point start = Steady::now();
    const winsize size{.ws_row = 24, .ws_col = 80};
    int terminal = -1;
    const pid_t child = forkpty(&terminal, nullptr, nullptr, &size);
    if (child == 0) Become(words);
    std::array<char, 4096> shown{};
    use([&] {
        pollfd watched{terminal, POLLIN, 0};
        const ssize_t length = poll(&watched, 1, 50) > 0 ? read(terminal, shown.data(), shown.size()) : 0;
        if (length < 0) throw std::runtime_error(words.at(0) + " ended early");
        return std::string{shown.data(), static_cast<std::size_t>(length)};
    });
    kill(child, SIGTERM);
    while (read(terminal, shown.data(), shown.size()) > 0) {
    }
    const Usage usage = Await(child, start, words.at(0));
    close(terminal);
    return usage;
}

}  // namespace

Usage RunInTerminal(const std::vector<std::string>& words, std::chrono::seconds length) {
    return UseInTerminal(words, [&](const auto& printed) {
        for (const Steady::time_point end = Steady::now() + length; Steady::now() < end;) printed();
    });
}

double TimeInTerminal(const std::vector<std::string>& words, const std::pair<std::string, std::string>& texts,
                      const std::function<void()>& act) {
    double seconds = 0;
    UseInTerminal(words, [&](const auto& printed) {
        const auto await = [&](const std::string& text) {
            for (std::string shown; shown.find(text) == std::string::npos;) shown += printed();
        };
        await(texts.first);
        const Steady::time_point start = Steady::now();
        act();
        await(texts.second);
        seconds = std::chrono::duration<double>{Steady::now() - start}.count();
    });
    return seconds;
}

}  // namespace bench
