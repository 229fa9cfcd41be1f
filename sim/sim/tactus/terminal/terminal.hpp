#pragma once

#include <memory>
#include <string>
#include <utility>

#include <boost/asio/any_io_executor.hpp>

#include <tactus/session/front_end.hpp>
#include <tactus/terminal/keys.hpp>

namespace tactus::detail {

struct TerminalOptions {
    std::chrono::nanoseconds keyHold = defaultKeyHold;
    /// For stderr, if the program crashes or exits while it has the terminal.
    std::string finalMessage{};
};

/// The front end on the user's keyboard, mouse and screen: a POSIX terminal, or the Windows console. From Open to Close
/// it has the terminal, which is put back as it was however the program ends; what is printed meanwhile appears then.
/// Ctrl-C is a signal and no event, and so are Ctrl-Z and Ctrl-\ on POSIX.
class Terminal final : public FrontEnd {
public:
    /// Its hooks are called through the executor.
    Terminal(boost::asio::any_io_executor executor, TerminalOptions options)
        : executor(std::move(executor)), options(std::move(options)) {}

    /// For a program that is about to be ended by force. It may be called on any thread, with or without a Terminal.
    static void PutBackForGood();

    /// Throws InputError if there is no terminal.
    void Open(FrontEndHooks hooks) override;
    void Poll() override;
    [[nodiscard]] std::optional<std::chrono::nanoseconds> PollEvery() const override;
    /// A POSIX terminal is never waited for: one that is behind misses pictures.
    void Show(SessionView& view) override;
    void Close() noexcept override { device.reset(); }

private:
    class Device;

    boost::asio::any_io_executor executor;
    TerminalOptions options;
    std::shared_ptr<Device> device;
};

}  // namespace tactus::detail
