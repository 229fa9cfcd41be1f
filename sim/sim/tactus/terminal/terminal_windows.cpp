#ifdef _WIN32

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <thread>

#include <tactus/process/windows.hpp>
#include <tactus/terminal/console.hpp>
#include <tactus/terminal/console_guard.hpp>
#include <tactus/terminal/screen.hpp>
#include <tactus/terminal/terminal.hpp>

namespace tactus::detail {

namespace {

/// Reads the console on a thread of its own. Ctrl-C comes as a key, and must end even a game that is stuck.
class ConsoleReader {
public:
    explicit ConsoleReader(HANDLE input) : thread([this, input](const std::stop_token& stop) { Read(input, stop); }) {}

    std::vector<INPUT_RECORD> Take() {
        if (isClosed) throw Error("the console was closed");
        const std::scoped_lock lock{mutex};
        return std::exchange(records, {});
    }

private:
    static bool IsInterrupt(const INPUT_RECORD& record) {
        return record.EventType == KEY_EVENT && record.Event.KeyEvent.uChar.UnicodeChar == 3;
    }

    void Read(HANDLE input, const std::stop_token& stop) {
        constexpr DWORD patience = 20;
        constexpr std::size_t mostKept = 1 << 20;
        while (!stop.stop_requested() && !isClosed) {
            WaitForSingleObject(input, patience);
            DWORD count = 0;
            isClosed = GetNumberOfConsoleInputEvents(input, &count) == 0;
            std::array<INPUT_RECORD, 256> batch{};
            if (count == 0 || ReadConsoleInputW(input, batch.data(), batch.size(), &count) == 0) continue;
            const std::scoped_lock lock{mutex};
            for (const INPUT_RECORD& record : std::span{batch}.first(count)) {
                if (!IsInterrupt(record) && records.size() < mostKept) records.push_back(record);
                if (IsInterrupt(record) && record.Event.KeyEvent.bKeyDown != 0)
                    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
            }
        }
    }

    std::mutex mutex;
    std::vector<INPUT_RECORD> records;
    std::atomic<bool> isClosed = false;
    std::jthread thread;
};

}  // namespace

class Terminal::Device {
public:
    Device(FrontEndHooks hooks, std::string finalMessage) : hooks(std::move(hooks)), guard(std::move(finalMessage)) {
        ChooseHowToDraw();
        FollowWindow();
    }

    void Poll() {
        // No record comes when the window changes and its buffer does not.
        FollowWindow();
        for (const INPUT_RECORD& record : reader.Take()) {
            for (const Event& event : Decode(record)) hooks.send(event);
        }
    }

    void Show(SessionView& view) {
        canvas.Resize(size.width, size.height);
        view.Draw(canvas);
        Paint();
    }

private:
    /// Wine accepts the mode for escape sequences and then prints them, so the test is whether one moves the cursor.
    void ChooseHowToDraw() {
        const char* const noColor = std::getenv("NO_COLOR");
        const bool hasColor = noColor == nullptr || *noColor == '\0';
        const bool acceptsMode =
            SetConsoleMode(guard.Buffer(), ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING |
                                               DISABLE_NEWLINE_AUTO_RETURN) != 0;
        if (acceptsMode) WriteText(guard.Buffer(), "\x1b[1;2H");
        const CONSOLE_SCREEN_BUFFER_INFO facts = Facts();
        if (facts.dwCursorPosition.X == 1) {
            sequences.emplace(hasColor ? ColorDepth::Full : ColorDepth::None);
        } else {
            cells.emplace(ConsoleCells::Options{facts.wAttributes, hasColor, !acceptsMode});
        }
    }

    [[nodiscard]] CONSOLE_SCREEN_BUFFER_INFO Facts() const {
        CONSOLE_SCREEN_BUFFER_INFO facts{};
        GetConsoleScreenBufferInfo(guard.Buffer(), &facts);
        return facts;
    }

    void FollowWindow() {
        const SMALL_RECT window = Facts().srWindow;
        const Point measuredCorner{window.Left, window.Top};
        const Size measured{window.Right - window.Left + 1, window.Bottom - window.Top + 1};
        if (measuredCorner == corner && measured == size) return;
        corner = measuredCorner;
        if (std::exchange(size, measured) != measured) hooks.send(Event::Resize(size.width, size.height));
        Repaint();
    }

    std::vector<Event> Decode(const INPUT_RECORD& record) {
        if (record.EventType == KEY_EVENT) {
            const KEY_EVENT_RECORD& key = record.Event.KeyEvent;
            return input.Take(ConsoleKey{key.bKeyDown != 0, key.wVirtualKeyCode, key.wVirtualScanCode,
                                         key.uChar.UnicodeChar, key.dwControlKeyState, key.wRepeatCount});
        }
        if (record.EventType == MOUSE_EVENT) {
            const MOUSE_EVENT_RECORD& mouse = record.Event.MouseEvent;
            return input.Take(ConsoleMouse{Point{mouse.dwMousePosition.X, mouse.dwMousePosition.Y} - corner,
                                           mouse.dwButtonState, mouse.dwEventFlags, mouse.dwControlKeyState});
        }
        // Microsoft calls this record internal, but nothing else says that held keys will get no release.
        if (record.EventType == FOCUS_EVENT) return input.TakeFocus(record.Event.FocusEvent.bSetFocus != 0);
        // Even at the same size: the window may have shrunk and grown again, and lost what it showed.
        if (record.EventType == WINDOW_BUFFER_SIZE_EVENT) Repaint();
        return {};
    }

    void Repaint() {
        if (sequences) sequences->Forget();
        if (cells) cells->Forget();
        Paint();
    }

    void Paint() {
        if (sequences) return WriteText(guard.Buffer(), sequences->Write(canvas));
        for (const ConsoleCells::Run& run : cells->Write(canvas)) {
            std::vector<CHAR_INFO> row;
            row.reserve(run.cells.size());
            for (const ConsoleCell& cell : run.cells) row.push_back({{cell.unit}, cell.attributes});
            const auto left = static_cast<SHORT>(corner.x + run.start.x),
                       top = static_cast<SHORT>(corner.y + run.start.y);
            const auto length = static_cast<SHORT>(row.size());
            SMALL_RECT area{left, top, static_cast<SHORT>(left + length - 1), top};
            WriteConsoleOutputW(guard.Buffer(), row.data(), {length, 1}, {0, 0}, &area);
        }
    }

    FrontEndHooks hooks;
    ConsoleGuard guard;
    ConsoleReader reader{guard.Input()};
    ConsoleInput input;
    /// Only one of the two writers is in use: escape sequences, or console cells.
    std::optional<ScreenWriter> sequences;
    std::optional<ConsoleCells> cells;
    Canvas canvas{0, 0};
    /// Of the window, which may show only a part of the buffer.
    Point corner;
    Size size;
};

void Terminal::Open(FrontEndHooks hooks) { device = std::make_shared<Device>(std::move(hooks), options.finalMessage); }
void Terminal::Poll() { device->Poll(); }
std::optional<std::chrono::nanoseconds> Terminal::PollEvery() const { return FrontEnd::PollEvery(); }
void Terminal::Show(SessionView& view) { device->Show(view); }
void Terminal::PutBackForGood() { ConsoleGuard::PutBackForGood(); }

}  // namespace tactus::detail

#endif
