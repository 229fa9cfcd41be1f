#ifndef _WIN32

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <tactus/core/error.hpp>
#include <tactus/terminal/terminal_guard.hpp>

#ifdef __ELF__
// A sanitizer ends the program without a signal or exit, and its report would be lost with the screen.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());
#endif

namespace tactus::detail {
namespace {

// The alternate screen, no cursor, no wrapping; mouse buttons, drags and moves, in SGR form; focus; bracketed paste;
// all five parts of the kitty keyboard protocol, and the question of which the terminal has. Between them, xterm is
// told to save its mode 1036 and set it, so that Alt sends ESC before a letter and does not make another letter of it.
constexpr std::string_view enterModes =
    "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h\x1b[?1004h\x1b[?2004h"
    "\x1b[?1036s\x1b[?1036h\x1b[>31u\x1b[?u";
// It begins by ending a frame that may be half written.
constexpr std::string_view leaveModes =
    "\x1b[?2026l\x1b[m\x1b[<u\x1b[?1036r\x1b[?2004l\x1b[?1004l\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?7h\x1b["
    "?25h"
    "\x1b[?1049l";

constexpr std::array fatalSignals{SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGABRT, SIGTRAP, SIGSYS,  SIGQUIT,   SIGINT,
                                  SIGTERM, SIGHUP, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF};

bool IsFault(int signal) { return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL; }

/// Gives up on a terminal that takes nothing for five seconds.
void WriteAll(int device, std::string_view bytes) {
    constexpr int patienceMilliseconds = 5000;
    while (!bytes.empty()) {
        const ssize_t written = write(device, bytes.data(), bytes.size());
        pollfd writable{device, POLLOUT, 0};
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR && (errno != EAGAIN || poll(&writable, 1, patienceMilliseconds) == 0)) {
            return;
        }
    }
}

/// Opened afresh: to stop a copy of stdin from blocking would do the same to the shell's, even after exit.
int OpenDevice() {
    constexpr int flags = O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const char* name = ttyname(STDIN_FILENO);
    int device = name != nullptr ? open(name, flags) : -1;
    // After su, the device itself belongs to someone else.
    if (device < 0) device = open("/dev/tty", flags);
    if (device < 0) throw InputError("cannot open the terminal: " + std::generic_category().message(errno));
    return device;
}

/// All that a signal handler needs. Take and GiveBack call only what is safe in one.
struct SavedTerminal {
    void Take() {
        tcgetattr(device, &before);
        raw = before;
        // ISIG stays, so that Ctrl-\ still ends a game that hangs.
        raw.c_lflag = (raw.c_lflag | NOFLSH) & ~static_cast<tcflag_t>(ICANON | ECHO | ECHONL | IEXTEN);
        raw.c_iflag &= ~static_cast<tcflag_t>(ICRNL | INLCR | IGNCR | IXON | ISTRIP);
        // Ctrl-Z is read as a key, so that the terminal can be put back before any of the job stops.
        if (raw.c_cc[VSUSP] == 'Z' - '@') raw.c_cc[VSUSP] = _POSIX_VDISABLE;
        raw.c_cc[VMIN] = 1;
        raw.c_cc[VTIME] = 0;
        taken = true;
        tcsetattr(device, TCSANOW, &raw);
        WriteAll(device, enterModes);
        for (const auto& [stream, copy] : streams) dup2(printed, stream);
    }

    void GiveBack() {
        if (!taken.exchange(false)) return;
        // A signal to the whole job may have given the terminal to the shell already. Touching it must not then stop
        // this process, and modes that the shell has set since must stay.
        sigset_t blocked, usual;
        sigemptyset(&blocked);
        sigaddset(&blocked, SIGTTOU);
        pthread_sigmask(SIG_BLOCK, &blocked, &usual);
        WriteAll(device, leaveModes);
        // Reports that are still waiting would reach the shell as typing.
        if (!IsInBackground(device)) tcflush(device, TCIFLUSH);
        termios now{};
        tcgetattr(device, &now);
        if (!IsInBackground(device) || now.c_lflag == raw.c_lflag) tcsetattr(device, TCSANOW, &before);
        pthread_sigmask(SIG_SETMASK, &usual, nullptr);
        for (const auto& [stream, copy] : streams) dup2(copy, stream);
        std::array<char, 4096> chunk{};
        for (ssize_t length = 0; (length = pread(printed, chunk.data(), chunk.size(), shown)) > 0; shown += length) {
            WriteAll(device, {chunk.data(), static_cast<std::size_t>(length)});
        }
    }

    int device = -1;
    pid_t owner = 0;
    termios before{};
    termios raw{};
    std::atomic<bool> taken = false;
    std::string finalMessage;

    /// Those of stdout and stderr that are the terminal, each with a copy. They write to `printed` meanwhile.
    std::vector<std::pair<int, int>> streams;
    std::FILE* printedFile = nullptr;
    int printed = -1;
    off_t shown = 0;

    std::vector<std::pair<int, struct sigaction>> replacedActions;
    stack_t replacedStack{};
    /// A separate stack for signal handlers, which cannot run on one that has overflowed.
    std::vector<char> signalStack = std::vector<char>(std::size_t{256} << 10);
};

std::atomic<SavedTerminal*> takeover = nullptr;

void PutBackAtTheEnd() {
    SavedTerminal* current = takeover;
    // A forked child shares the terminal, and must leave it alone.
    if (current == nullptr || current->owner != getpid()) return;
    current->GiveBack();
    WriteAll(STDERR_FILENO, current->finalMessage);
    current->owner = 0;
}

void OnFatalSignal(int signal, siginfo_t* info, void* /*context*/) {
    PutBackAtTheEnd();
    if (const SavedTerminal* current = takeover) {
        for (const auto& [number, action] : current->replacedActions) sigaction(number, &action, nullptr);
    }
    // A real fault comes again on return, with its address for a debugger.
    if (!IsFault(signal) || info->si_code <= 0) raise(signal);
}

void CatchEveryEnd(SavedTerminal& current) {
    [[maybe_unused]] static const int registered = std::atexit(PutBackAtTheEnd) + std::at_quick_exit(PutBackAtTheEnd);
#ifdef __ELF__
    if (__sanitizer_set_death_callback != nullptr) __sanitizer_set_death_callback(PutBackAtTheEnd);
#endif
    stack_t stack{};
    stack.ss_sp = current.signalStack.data();
    stack.ss_size = current.signalStack.size();
    sigaltstack(&stack, &current.replacedStack);

    for (const int signal : fatalSignals) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        // A signal that the program handles or ignores does not end it, unless it is a crash.
        if (action.sa_handler == SIG_DFL || IsFault(signal) || signal == SIGABRT) {
            current.replacedActions.emplace_back(signal, action);
        }
    }
    struct sigaction action{};
    action.sa_sigaction = OnFatalSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigfillset(&action.sa_mask);
    for (const auto& [signal, replaced] : current.replacedActions) sigaction(signal, &action, nullptr);
}

void KeepWhatIsPrinted(SavedTerminal& current) {
    current.printedFile = std::tmpfile();
    if (current.printedFile == nullptr) return;
    current.printed = fileno(current.printedFile);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (isatty(stream) != 0) current.streams.emplace_back(stream, fcntl(stream, F_DUPFD_CLOEXEC, 0));
    }
    // Or it would see a file at its first use, and keep back whole blocks that a crash would lose.
    if (isatty(STDOUT_FILENO) != 0) std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

}  // namespace

TerminalGuard::TerminalGuard(std::string finalMessage) {
    if (takeover != nullptr) throw Error("the terminal is already in use");
    const int device = OpenDevice();
    // A job that was started in the background stops here, until it has the terminal.
    std::fflush(stdout);
    tcdrain(device);
    auto* current = new SavedTerminal;
    current->device = device;
    current->owner = getpid();
    current->finalMessage = std::move(finalMessage);
    takeover = current;
    KeepWhatIsPrinted(*current);
    CatchEveryEnd(*current);
    current->Take();
}

TerminalGuard::~TerminalGuard() {
    GiveBack();
    SavedTerminal* current = takeover;
    for (const auto& [signal, action] : current->replacedActions) sigaction(signal, &action, nullptr);
    sigaltstack(&current->replacedStack, nullptr);
    takeover = nullptr;
    for (const auto& [stream, copy] : current->streams) close(copy);
    if (current->printedFile != nullptr) std::fclose(current->printedFile);
    close(current->device);
    delete current;
}

int TerminalGuard::Device() const { return takeover.load()->device; }
bool TerminalGuard::IsTaken() const { return takeover.load()->taken; }

void TerminalGuard::GiveBack() {
    std::fflush(stdout);
    takeover.load()->GiveBack();
}

void TerminalGuard::PutBackForGood() { PutBackAtTheEnd(); }

bool IsInBackground(int device) {
    const pid_t foreground = tcgetpgrp(device);
    return foreground > 0 && foreground != getpgrp();
}

bool TerminalGuard::TakeAgain() {
    if (IsInBackground(Device())) return false;
    if (!IsTaken()) takeover.load()->Take();
    return true;
}

}  // namespace tactus::detail

#endif
