// Plays terminal_subject on a Windows console of its own: it puts records into the console's input, as a keyboard and a
// mouse would, and reads the screen. `./run identity windows` runs it under Wine.
#ifdef _WIN32

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <windows.h>

namespace {

HANDLE OpenDevice(const wchar_t* name) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       OPEN_EXISTING, 0, nullptr);
}

/// The screen buffer that is being shown.
struct Shown {
    Shown() { GetConsoleScreenBufferInfo(buffer, &facts); }
    Shown(const Shown&) = delete;
    Shown& operator=(const Shown&) = delete;
    ~Shown() { CloseHandle(buffer); }

    [[nodiscard]] std::vector<CHAR_INFO> Cells() const {
        std::vector<CHAR_INFO> cells(std::size_t(facts.dwSize.X) * std::size_t(facts.dwSize.Y));
        SMALL_RECT all{0, 0, SHORT(facts.dwSize.X - 1), SHORT(facts.dwSize.Y - 1)};
        ReadConsoleOutputW(buffer, cells.data(), facts.dwSize, {0, 0}, &all);
        return cells;
    }
    [[nodiscard]] std::wstring Text() const {
        std::wstring text;
        for (const CHAR_INFO& cell : Cells()) {
            if ((cell.Attributes & COMMON_LVB_TRAILING_BYTE) == 0) text += cell.Char.UnicodeChar;
        }
        return text;
    }

    HANDLE buffer = OpenDevice(L"CONOUT$");
    CONSOLE_SCREEN_BUFFER_INFO facts{};
};

std::string Narrow(const std::wstring& text) { return std::filesystem::path{text}.string(); }

void Expect(bool isSo, const std::string& what) {
    if (!isSo) throw std::runtime_error("expected " + what + ", on this screen: " + Narrow(Shown{}.Text()));
}

void AwaitThat(const std::function<bool()>& isSo, const std::string& what) {
    for (int tries = 0; !isSo(); ++tries, Sleep(30)) Expect(tries < 2000, what);
}

bool Shows(const std::wstring& text) { return Shown{}.Text().find(text) != std::wstring::npos; }
void Await(const std::wstring& text) {
    AwaitThat([&] { return Shows(text); }, '"' + Narrow(text) + '"');
}

DWORD InputMode() {
    DWORD mode = 0;
    GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode);
    return mode;
}

void Send(INPUT_RECORD record) {
    DWORD written = 0;
    WriteConsoleInputW(GetStdHandle(STD_INPUT_HANDLE), &record, 1, &written);
}

void SendKey(bool isDown, WORD virtualKey, wchar_t unit = 0) {
    const auto scanCode = WORD(MapVirtualKeyW(virtualKey, MAPVK_VK_TO_VSC));
    Send({KEY_EVENT, {.KeyEvent = {isDown, 1, virtualKey, scanCode, {unit}, 0}}});
}

void Tap(WORD virtualKey, wchar_t unit = 0) {
    SendKey(true, virtualKey, unit);
    SendKey(false, virtualKey, unit);
}

void SendMouse(COORD place, DWORD buttons, DWORD flags) {
    Send({MOUSE_EVENT, {.MouseEvent = {place, buttons, 0, flags}}});
}

/// A program beside this one. It is ended if a test fails while it runs.
class Program {
public:
    Program(const std::wstring& name, const std::wstring& arguments, DWORD flags = 0) {
        std::wstring own(MAX_PATH, L'\0');
        own.resize(GetModuleFileNameW(nullptr, own.data(), MAX_PATH));
        std::wstring line = L'"' + std::filesystem::path{own}.replace_filename(name).wstring() + L".exe\" " + arguments;
        STARTUPINFOW startup{sizeof startup};
        Expect(CreateProcessW(nullptr, line.data(), nullptr, nullptr, flags == 0, flags, nullptr, nullptr, &startup,
                              &process),
               "to start " + Narrow(line));
    }
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { TerminateProcess(process.hProcess, 1); }

    [[nodiscard]] DWORD Status() const {
        DWORD status = 0;
        Expect(WaitForSingleObject(process.hProcess, 120'000) == WAIT_OBJECT_0, "the program to end");
        GetExitCodeProcess(process.hProcess, &status);
        return status;
    }

private:
    PROCESS_INFORMATION process{};
};

/// The subject, started on a screen that says only "the shell".
class Subject {
public:
    explicit Subject(const std::wstring& arguments, const std::wstring& awaited = L"hello")
        : mode((Clear(), InputMode())), program(L"terminal_subject", arguments) {
        Await(awaited);
    }

    /// It must end with this status, and leave the console as it was.
    void ExpectShell(DWORD expected) const {
        const DWORD status = program.Status();
        Expect(status == expected, "the status " + std::to_string(expected) + ", not " + std::to_string(status));
        Expect(InputMode() == mode, "the mode that there was before");
        Expect(Shows(L"the shell") && !Shows(L"corner"), "the screen that there was before");
    }

private:
    static void Clear() {
        const Shown shown;
        DWORD written = 0;
        FillConsoleOutputCharacterW(shown.buffer, L' ', shown.facts.dwSize.X * shown.facts.dwSize.Y, {0, 0}, &written);
        SetConsoleCursorPosition(shown.buffer, {0, 0});
        WriteConsoleW(shown.buffer, L"the shell\r\n", 11, &written, nullptr);
    }

    DWORD mode;
    Program program;
};

void PlaysAndReplays() {
    const Subject subject{L"play subject --set name=하나 --record 놀이.tactus", L"hello 하나"};
    Expect(!Shows(L"the shell") && (InputMode() & ENABLE_QUICK_EDIT_MODE) == 0, "a screen and a mode of its own");
    SendKey(true, 'A', L'a');
    SendKey(true, VK_UP);
    Await(L"press up");
    Sleep(500);
    Expect(Shows(L"press a") && !Shows(L"release"), "two keys to be held");
    SendKey(false, 'A', L'a');
    Await(L"release a");
    Send({FOCUS_EVENT, {.FocusEvent = {FALSE}}});
    Await(L"release up");
    Tap(0, L'글');
    Await(L"글");
    SendMouse({7, 3}, FROM_LEFT_1ST_BUTTON_PRESSED, 0);
    SendMouse({8, 3}, 0, 0);
    SendMouse({8, 3}, DWORD(-WHEEL_DELTA) << 16, MOUSE_WHEELED);
    for (const wchar_t* line : {L"press mouseleft 7 3", L"release mouseleft 8 3", L"wheel 1 8 3"}) Await(line);

    Tap('Q', L'q');
    subject.ExpectShell(0);
    Expect(Shows(L"recorded to 놀이.tactus"), "a message in Korean");
    Expect(std::filesystem::exists(L"놀이.tactus"), "a file with a Korean name");

    const Subject replay{L"replay 놀이.tactus", L"wheel 1 8 3"};
    Tap('Q', L'q');
    replay.ExpectShell(0);
}

void DrawsInColourOnlyWhatChangesAndFollowsTheWindow() {
    const Subject subject{L"", L"corner"};
    const Shown shown;
    Expect((shown.Cells()[0].Attributes & 0xF) == (FOREGROUND_RED | FOREGROUND_INTENSITY), "red letters");
    DWORD written = 0;
    WriteConsoleOutputCharacterW(shown.buffer, L"stain", 5, {50, 0}, &written);
    Tap('A', L'a');
    Await(L"release a");
    Expect(Shows(L"stain"), "cells that have not changed to be left alone");

    const SMALL_RECT window{0, 0, 59, 19};
    SetConsoleWindowInfo(shown.buffer, TRUE, &window);
    SetConsoleScreenBufferSize(shown.buffer, {60, 20});
    Await(L"resize 60 20");
    AwaitThat([] { return Shown{}.Text().ends_with(L"corner") && !Shows(L"stain"); }, "all to be drawn again");
    Tap('Q', L'q');
    subject.ExpectShell(0);
    Expect(Shows(L"AppData"), "the recording to be kept in the user's folder");
}

void PutsTheConsoleBackHoweverItEnds() {
    const std::pair<WORD, DWORD> endings[]{{'1', 1}, {'2', EXCEPTION_ACCESS_VIOLATION}, {'4', 3}, {'5', 7}};
    for (const auto& [key, status] : endings) {
        const Subject subject{L"--record end.tactus"};
        Tap(key);
        subject.ExpectShell(status);
    }
}

void CtrlCEndsAGameEvenIfItIsStuck() {
    for (const bool isStuck : {false, true}) {
        const Subject subject{L"--record end.tactus"};
        if (isStuck) Tap('6');
        if (isStuck) AwaitThat([] { return std::filesystem::exists("stuck"); }, "it to get stuck");
        GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
        subject.ExpectShell(130);
        Expect(Shows(L"did not stop") == isStuck, "to be told only when it was ended by force");
        Subject{L"verify end.tactus", L"end.tactus:"}.ExpectShell(isStuck ? 3 : 0);
    }
}

void JoinsAServer() {
    const Subject server{L"serve subject --listen 127.0.0.1:0 --record match.tactus", L"listening on 127.0.0.1:"};
    const std::wstring screen = Shown{}.Text();
    const std::size_t start = screen.find(L"127.0.0.1:");
    Subject{L"run subject --for 1s --record match.tactus", L"another program is writing it"}.ExpectShell(2);
    const Subject guest{L"join " + screen.substr(start, screen.find(L' ', start) - start)};
    Tap(VK_LEFT);
    Await(L"release left");
    Tap('Q', L'q');
    guest.ExpectShell(0);
}

int RunTests() {
    std::ofstream report{"report.txt"};
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    SetConsoleCtrlHandler(nullptr, FALSE);
    SetConsoleCtrlHandler([](DWORD /*event*/) { return TRUE; }, TRUE);
    SetEnvironmentVariableW(L"NO_COLOR", nullptr);
    SetEnvironmentVariableW(L"LOCALAPPDATA", std::filesystem::absolute("AppData").c_str());
    try {
        PlaysAndReplays();
        DrawsInColourOnlyWhatChangesAndFollowsTheWindow();
        PutsTheConsoleBackHoweverItEnds();
        CtrlCEndsAGameEvenIfItIsStuck();
        JoinsAServer();
    } catch (const std::exception& error) {
        report << error.what() << '\n';
        return 1;
    }
    report << "all passed\n";
    return 0;
}

}  // namespace

int main(int argc, char** /*argv*/) try {
    if (argc > 1) return RunTests();
    std::filesystem::remove_all("console");
    std::filesystem::create_directory("console");
    std::filesystem::current_path("console");
    const DWORD status = Program{L"windows_tests", L"--inside", CREATE_NO_WINDOW}.Status();
    std::cout << std::ifstream{"report.txt"}.rdbuf();
    return int(status);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}

#endif
