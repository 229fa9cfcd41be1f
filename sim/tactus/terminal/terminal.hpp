#pragma once

#include <functional>
#include <memory>

#include <boost/asio/any_io_executor.hpp>

#include <tactus/canvas/canvas.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/terminal/held_keys.hpp>

namespace tactus::detail {

struct TerminalOptions {
    std::chrono::nanoseconds keyHold = defaultKeyHold;
    /// For stderr, if the program crashes or exits while it has the terminal.
    std::string lastWords{};
    /// Called with true as the user suspends the program, and with false when it has the terminal again.
    std::function<void(bool suspended)> onSuspend{};
};

/// The user's keyboard, mouse and screen. It is put back as it was however the program ends, and what is printed
/// meanwhile appears then. It keeps the executor busy while it exists; do not destroy it from one of its own calls.
class Terminal {
public:
    /// `onEvent` is called through the executor: first with a Resize, then with all that the user does. Ctrl-C, Ctrl-Z
    /// and Ctrl-\ are signals, not events. Throws InputError if there is no terminal.
    Terminal(const boost::asio::any_io_executor& executor, std::function<void(const Event&)> onEvent,
             TerminalOptions options = {});
    ~Terminal();

    /// Throws InputError on a system where no Terminal can be made.
    static void ExpectSupport();

    /// For a program that is about to be ended by force. It may be called on any thread, with or without a Terminal.
    static void PutBackForGood();
    /// The canvas is blank, and as large as the screen. Present never waits: a terminal that is behind misses frames.
    Canvas& NewFrame();
    void Present();

private:
    class Device;
    std::shared_ptr<Device> device;
};

}  // namespace tactus::detail
