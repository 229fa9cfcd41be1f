#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

#include <fmt/format.h>

#include <tactus/core/text.hpp>

#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <tactus/process/child.hpp>

namespace tactus::detail {

void RunPosition::Mark(const SceneManager& manager, std::uint64_t nextFrame, std::chrono::nanoseconds frameEnd) {
    frame = nextFrame;
    start = manager.Now();
    end = frameEnd;
    scene[manager.GetCurrentSceneKey().copy(scene.data(), scene.size() - 1)] = '\0';
    if (const Scene* top = manager.GetCurrentScene()) tick = manager.Time().Ticks(top->GetClock()) + 1;
}

#ifdef _WIN32

std::shared_ptr<void> MapSharedMemory(std::size_t bytes) { return {std::calloc(bytes, 1), std::free}; }

ChildResult RunInChild(const std::function<std::string(ChildLink&)>& work, const ChildOptions& /*options*/) {
    ChildResult result;
    std::atomic<std::uint64_t> calls = 0;
    ChildLink link{result.position, calls, [&](std::string_view bytes) { result.sent += bytes; }};
    result.answer = work(link);
    return result;
}

#else

namespace {

constexpr std::array<std::pair<int, const char*>, 7> crashSignals{{{SIGSEGV, "SIGSEGV"},
                                                                   {SIGABRT, "SIGABRT"},
                                                                   {SIGFPE, "SIGFPE"},
                                                                   {SIGILL, "SIGILL"},
                                                                   {SIGBUS, "SIGBUS"},
                                                                   {SIGTRAP, "SIGTRAP"},
                                                                   {SIGKILL, "SIGKILL"}}};

/// The memory that both processes see. The pipe carries what was sent, and then the answer.
struct SharedFacts {
    enum class Ending : std::uint8_t { None, Returned, BadInput, Threw };

    RunPosition position;
    std::atomic<std::uint64_t> calls = 0;
    Ending ending = Ending::None;
    std::size_t answerBytes = 0;
};

struct Pipes {
    int answer;
    /// The standard error of a quiet child.
    int errors;
};

class ChildPipes {
public:
    ChildPipes() { Expect(pipe(ends.data()) == 0 && pipe(errorEnds.data()) == 0); }
    ChildPipes(const ChildPipes&) = delete;
    ChildPipes& operator=(const ChildPipes&) = delete;
    ~ChildPipes() {
        for (const int end : {ends[0], ends[1], errorEnds[0], errorEnds[1]}) {
            if (end >= 0) close(end);
        }
    }

    static void Expect(bool succeeded) {
        if (!succeeded) throw Error("cannot start a child process: " + std::generic_category().message(errno));
    }

    /// Keeps one end of each pipe: 0 to read, 1 to write.
    Pipes Keep(std::size_t end) {
        close(std::exchange(ends.at(1 - end), -1));
        close(std::exchange(errorEnds.at(1 - end), -1));
        return {ends.at(end), errorEnds.at(end)};
    }

    const std::shared_ptr<void> memory = MapSharedMemory(sizeof(SharedFacts));
    SharedFacts* const facts = new (memory.get()) SharedFacts;

private:
    std::array<int, 2> ends{-1, -1}, errorEnds{-1, -1};
};

void SendAll(int pipeEnd, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(pipeEnd, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) _exit(1);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

[[noreturn]] void BeChild(const std::function<std::string(ChildLink&)>& work, const ChildOptions& options,
                          SharedFacts& facts, Pipes pipes) {
    const int pipeEnd = pipes.answer;
    // A test framework's handlers would carry on with its next test in this process.
    for (const auto& [number, name] : crashSignals) std::signal(number, SIG_DFL);
    // Only the parent reads the pipe, so an error on it means that the parent has died.
    std::thread{[pipeEnd] {
        for (pollfd watched{pipeEnd, 0, 0}; poll(&watched, 1, -1) < 0;) {
        }
        _exit(1);
    }}.detach();
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    if (options.quiet) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(pipes.errors, STDERR_FILENO);
    }
    std::string answer;
    auto ending = SharedFacts::Ending::Returned;
    try {
        ChildLink link{facts.position, facts.calls, [&](std::string_view bytes) { SendAll(pipeEnd, bytes); }};
        answer = work(link);
    } catch (const InputError& error) {
        answer = error.what();
        ending = SharedFacts::Ending::BadInput;
    } catch (...) {
        answer = MessageOf(std::current_exception());
        ending = SharedFacts::Ending::Threw;
    }
    SendAll(pipeEnd, answer);
    facts.answerBytes = answer.size();
    facts.ending = ending;
    std::fflush(nullptr);
    _exit(0);
}

/// False if patience ran out before the pipe closed. Only the end of the child's `errors` is kept.
bool ReceiveAll(Pipes pipes, const SharedFacts& facts, const ChildOptions& options, std::string& bytes,
                std::string& errors) {
    constexpr std::size_t mostErrorBytes = 4096;
    // Each wait counts for no more than was asked, so that time spent stopped by Ctrl-Z is not held against the child.
    constexpr std::chrono::milliseconds wait{20};
    std::chrono::nanoseconds waited{};
    std::uint64_t calls = 0;
    for (std::array<char, 65'536> chunk;;) {
        std::array<pollfd, 2> watched{{{pipes.answer, POLLIN, 0}, {pipes.errors, POLLIN, 0}}};
        const auto began = std::chrono::steady_clock::now();
        const int ready = poll(watched.data(), watched.size(), wait.count());
        if (const std::uint64_t made = facts.calls; std::exchange(calls, made) != made) waited = {};
        waited += std::min<std::chrono::nanoseconds>(wait, std::chrono::steady_clock::now() - began);
        if (options.whileWaiting) options.whileWaiting();
        if (watched[0].revents == 0 && waited > options.patience) return false;
        if (watched[1].revents != 0) {
            const ssize_t length = read(pipes.errors, chunk.data(), chunk.size());
            if (length == 0) pipes.errors = -1;
            if (length > 0) errors.append(chunk.data(), static_cast<std::size_t>(length));
            errors.erase(0, errors.size() - std::min(errors.size(), mostErrorBytes));
        }
        if (ready >= 0 && watched[0].revents == 0) continue;
        const ssize_t length = ready < 0 ? -1 : read(pipes.answer, chunk.data(), chunk.size());
        if (length == 0 || (length < 0 && errno != EINTR)) return true;
        if (length > 0) bytes.append(chunk.data(), static_cast<std::size_t>(length));
    }
}

/// The last line, if it is what the C or C++ library prints before it aborts.
std::string LastWordsIn(std::string_view errors) {
    errors = errors.substr(0, errors.find_last_not_of('\n') + 1);
    const std::string_view line = Trim(errors.substr(errors.rfind('\n') + 1));
    const bool isCause = Lower(line).find("assert") != std::string::npos || line.starts_with("what():");
    return isCause ? Printable(line) : "";
}

std::string DescribeDeath(int status) {
    if (!WIFSIGNALED(status)) return fmt::format("ended the program with status {}", WEXITSTATUS(status));
    for (const auto& [number, name] : crashSignals) {
        if (number == WTERMSIG(status)) return fmt::format("crashed with {}", name);
    }
    return fmt::format("crashed with signal {}", WTERMSIG(status));
}

}  // namespace

std::shared_ptr<void> MapSharedMemory(std::size_t bytes) {
    void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ChildPipes::Expect(memory != MAP_FAILED);
    return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

ChildResult RunInChild(const std::function<std::string(ChildLink&)>& work, const ChildOptions& options) {
    ChildPipes plumbing;
    SharedFacts& facts = *plumbing.facts;
    std::fflush(nullptr);  // or the child would write what is waiting too
    const pid_t child = fork();
    ChildPipes::Expect(child >= 0);
    if (child == 0) BeChild(work, options, facts, plumbing.Keep(1));

    ChildResult result;
    std::string errors;
    const bool ended = ReceiveAll(plumbing.Keep(0), facts, options, result.sent, errors);
    if (!ended) kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    result.position = facts.position;
    if (!ended || facts.ending == SharedFacts::Ending::None) {
        result.death = ended ? DescribeDeath(status) : "hung";
        if (ended) result.finalMessage = LastWordsIn(errors);
        return result;
    }
    result.answer = result.sent.substr(result.sent.size() - facts.answerBytes);
    result.sent.resize(result.sent.size() - facts.answerBytes);
    if (facts.ending == SharedFacts::Ending::BadInput) throw InputError(result.answer);
    if (facts.ending == SharedFacts::Ending::Threw) throw Error(result.answer);
    return result;
}

#endif

}  // namespace tactus::detail
