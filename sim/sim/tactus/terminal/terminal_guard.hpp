#pragma once

#include <string>

namespace tactus::detail {

/// True while another job has the terminal.
bool IsInBackground(int device);

/// Takes over the terminal, and puts it back however the program ends: by an exception, exit, abort, a crash, a stack
/// overflow or any signal that can be caught. What the program prints meanwhile is kept, and shown then.
/// There can be one at a time.
class TerminalGuard {
public:
    /// `finalMessage` goes to stderr if the program ends while this exists. Throws InputError if there is no terminal.
    explicit TerminalGuard(std::string finalMessage);
    TerminalGuard(const TerminalGuard&) = delete;
    TerminalGuard& operator=(const TerminalGuard&) = delete;
    ~TerminalGuard();

    /// Open for reading and writing, without blocking.
    [[nodiscard]] int Device() const;
    [[nodiscard]] bool IsTaken() const;

    /// Puts the terminal back for a while.
    void GiveBack();
    /// Restores the terminal before the program is ended by force. Safe on any thread, and with no guard.
    static void PutBackForGood();
    /// False while another job has the terminal.
    bool TakeAgain();
};

}  // namespace tactus::detail
