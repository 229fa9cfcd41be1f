#pragma once

#include <string>

namespace tactus::detail {

/// Takes over the Windows console, and puts it back however the program ends: by an exception, exit, abort or a crash.
/// The game gets a screen buffer of its own, so what the program prints meanwhile is seen afterwards. There can be one
/// at a time.
class ConsoleGuard {
public:
    /// `finalMessage` goes to stderr if the program ends while this exists. Throws InputError if there is no console.
    explicit ConsoleGuard(std::string finalMessage);
    ConsoleGuard(const ConsoleGuard&) = delete;
    ConsoleGuard& operator=(const ConsoleGuard&) = delete;
    ~ConsoleGuard();

    /// The console's input and output, as Windows HANDLEs.
    [[nodiscard]] void* Input() const;
    [[nodiscard]] void* Buffer() const;

    /// Restores the console before the program is ended by force. Safe on any thread, and with no guard.
    static void PutBackForGood();
};

}  // namespace tactus::detail
