#include <cstdlib>

#include <tactus/cli/successor.hpp>
#include <tactus/core/error.hpp>

#ifdef __linux__

#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/process/child.hpp>
#include <tactus/process/system.hpp>

namespace tactus::detail {
namespace {

/// Holds the number of the descriptor that has the message, after a question mark for a trial.
constexpr std::string_view inheritanceVariable = "TACTUS_RELOAD";
constexpr std::string_view passedMark = "the trial has passed";

class Descriptor {
public:
    explicit Descriptor(int number) : number(number) {
        if (number < 0) throw Error(std::generic_category().message(errno));
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(number); }

    /// Opening this gives a descriptor with a position of its own.
    [[nodiscard]] std::string Path() const { return fmt::format("/proc/self/fd/{}", number); }

    const int number;
};

struct Successor {
    Successor(const std::string& path, const std::string& text)
        : program(open(path.c_str(), O_RDONLY | O_CLOEXEC)), message(memfd_create("reload", 0)) {
        OutputFile file{message.Path()};
        file.Write(text);
        file.Flush();
    }

    /// Returns only if the program cannot be started, with the value of errno.
    [[nodiscard]] int Start(bool isTrial) const {
        // Not the words that Main was given, since the program may have taken some for itself.
        std::string line = ReadWhole("/proc/self/cmdline");
        std::vector<char*> words;
        for (std::size_t at = 0; at < line.size(); at = line.find('\0', at) + 1) words.push_back(&line[at]);
        words.push_back(nullptr);
        std::string setting = fmt::format("{}={}{}", inheritanceVariable, isTrial ? "?" : "", message.number);
        std::vector<char*> environment{setting.data()};
        for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
        environment.push_back(nullptr);
        fexecve(program.number, words.data(), environment.data());
        return errno;
    }

    Descriptor program, message;
};

}  // namespace

std::optional<FileStamp> StampOf(const std::string& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0) return std::nullopt;
    return FileStamp{facts.st_dev, facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
}

std::string PathOfProgram() {
    if (IsInSharedLibrary()) throw InputError("--reload needs a game that is a program of its own, not a module");
    return std::filesystem::read_symlink(runningProgram).string();
}

std::function<void()> TrySuccessor(const std::string& path, const std::string& message,
                                   std::chrono::nanoseconds patience) {
    const auto successor = std::make_shared<Successor>(path, message);
    const Descriptor output{memfd_create("trial", MFD_CLOEXEC)};
    const auto start = [&](ChildLink& /*link*/) {
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(output.number, stream);
        const int error = successor->Start(true);
        if (error == ETXTBSY) return std::string{};
        throw Error("it cannot be started: " + std::generic_category().message(error));
    };
    const ChildResult result = RunInChild(start, {.patience = patience});
    if (result.death.empty()) return {};

    const std::string printed = ReadWhole(output.Path());
    const std::string_view lines = std::string_view{printed}.substr(0, printed.find_last_not_of('\n') + 1);
    const std::string last{lines.substr(lines.rfind('\n') + 1)};
    if (last == passedMark) return [successor] { RefuseFile("start", "the new program", successor->Start(false)); };
    const bool hasSaidWhy = result.death.ends_with("status 1") && !last.empty();
    throw Error(hasSaidWhy ? last : "it " + result.death + (last.empty() ? "" : ": " + last));
}

std::optional<Inheritance> TakeInheritance() {
    const char* const variable = std::getenv(std::string{inheritanceVariable}.c_str());
    if (variable == nullptr) return std::nullopt;
    const bool isTrial = *variable == '?';
    const Descriptor message{ParseInteger<int>(variable + (isTrial ? 1 : 0)).value_or(-1)};
    unsetenv(std::string{inheritanceVariable}.c_str());
    // A program that is started from a descriptor is listed under that one's number.
    prctl(PR_SET_NAME, program_invocation_short_name);
    return Inheritance{ReadWhole(message.Path()), isTrial};
}

void EndTrial(const std::string& fault) {
    const std::string line = fmt::format("\n{}\n", fault.empty() ? passedMark : Printable(fault));
    std::_Exit(write(STDERR_FILENO, line.data(), line.size()) > 0 && fault.empty() ? 0 : 1);
}

}  // namespace tactus::detail

#else

namespace tactus::detail {

std::string PathOfProgram() { throw InputError("--reload works only on Linux"); }
std::optional<FileStamp> StampOf(const std::string& /*path*/) { return std::nullopt; }
std::function<void()> TrySuccessor(const std::string& /*path*/, const std::string& /*message*/,
                                   std::chrono::nanoseconds /*patience*/) {
    return PathOfProgram(), nullptr;
}
std::optional<Inheritance> TakeInheritance() { return std::nullopt; }
void EndTrial(const std::string& /*fault*/) { std::abort(); }

}  // namespace tactus::detail

#endif
