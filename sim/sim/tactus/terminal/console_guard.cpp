#ifdef _WIN32

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <tactus/core/error.hpp>
#include <tactus/process/windows.hpp>
#include <tactus/terminal/console_guard.hpp>

namespace tactus::detail {
namespace {

struct ConsoleTakeover {
    HANDLE input = INVALID_HANDLE_VALUE;
    HANDLE usualBuffer = INVALID_HANDLE_VALUE;
    HANDLE buffer = INVALID_HANDLE_VALUE;
    DWORD usualMode = 0;
    std::string finalMessage;
    LPTOP_LEVEL_EXCEPTION_FILTER usualFilter = nullptr;
    void (*usualOnAbort)(int) = SIG_DFL;
    std::atomic<bool> isTaken = false;
};

/// Never destroyed, because it is used at exit.
ConsoleTakeover& consoleTakeover = *new ConsoleTakeover;

HANDLE OpenConsoleDevice(const wchar_t* name) {
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                       0, nullptr);
}

void CloseConsoleDevices() {
    for (HANDLE device : {consoleTakeover.buffer, consoleTakeover.usualBuffer, consoleTakeover.input}) {
        if (device != INVALID_HANDLE_VALUE) CloseHandle(device);
    }
}

/// False if it had been given back already.
bool GiveConsoleBack() {
    if (!consoleTakeover.isTaken.exchange(false)) return false;
    SetConsoleActiveScreenBuffer(consoleTakeover.usualBuffer);
    SetConsoleMode(consoleTakeover.input, consoleTakeover.usualMode);
    // Keys that are still waiting would reach the shell as typing.
    FlushConsoleInputBuffer(consoleTakeover.input);
    return true;
}

LONG WINAPI OnCrash(EXCEPTION_POINTERS* crash) {
    ConsoleGuard::PutBackForGood();
    return consoleTakeover.usualFilter != nullptr ? consoleTakeover.usualFilter(crash) : EXCEPTION_CONTINUE_SEARCH;
}

void OnAbort(int signal) {
    ConsoleGuard::PutBackForGood();
    std::signal(signal, consoleTakeover.usualOnAbort);
    std::raise(signal);
}

}  // namespace

ConsoleGuard::ConsoleGuard(std::string finalMessage) {
    ConsoleTakeover& held = consoleTakeover;
    if (held.isTaken) throw Error("the console is already in use");
    held.input = OpenConsoleDevice(L"CONIN$");
    held.usualBuffer = OpenConsoleDevice(L"CONOUT$");
    held.buffer = CreateConsoleScreenBuffer(GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                                            CONSOLE_TEXTMODE_BUFFER, nullptr);
    if (held.buffer == INVALID_HANDLE_VALUE || GetConsoleMode(held.input, &held.usualMode) == 0) {
        const std::string cause = std::system_category().message(static_cast<int>(GetLastError()));
        CloseConsoleDevices();
        throw InputError("cannot open the console: " + cause);
    }
    held.finalMessage = std::move(finalMessage);
    [[maybe_unused]] static const int registered = std::atexit(PutBackForGood);
    held.usualFilter = SetUnhandledExceptionFilter(OnCrash);
    held.usualOnAbort = std::signal(SIGABRT, OnAbort);
    // Room for OnCrash to run in, after the stack has overflowed.
    ULONG spareStack = 64 << 10;
    SetThreadStackGuarantee(&spareStack);

    held.isTaken = true;
    // With processed input the classic console would keep Shift and an arrow for selecting text. The extended flags
    // alone turn off Quick Edit, which would keep the mouse for that.
    SetConsoleMode(held.input, ENABLE_WINDOW_INPUT | ENABLE_MOUSE_INPUT | ENABLE_EXTENDED_FLAGS);
    const CONSOLE_CURSOR_INFO hidden{.dwSize = 25, .bVisible = FALSE};
    SetConsoleCursorInfo(held.buffer, &hidden);
    SetConsoleActiveScreenBuffer(held.buffer);
}

ConsoleGuard::~ConsoleGuard() {
    GiveConsoleBack();
    std::signal(SIGABRT, consoleTakeover.usualOnAbort);
    SetUnhandledExceptionFilter(consoleTakeover.usualFilter);
    CloseConsoleDevices();
}

void* ConsoleGuard::Input() const { return consoleTakeover.input; }
void* ConsoleGuard::Buffer() const { return consoleTakeover.buffer; }

void ConsoleGuard::PutBackForGood() {
    if (GiveConsoleBack()) WriteText(GetStdHandle(STD_ERROR_HANDLE), consoleTakeover.finalMessage);
}

}  // namespace tactus::detail

#endif
