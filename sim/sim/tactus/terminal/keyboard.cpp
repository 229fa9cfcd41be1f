#ifndef _WIN32

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <tactus/core/error.hpp>
#include <tactus/terminal/keyboard.hpp>
#include <tactus/terminal/terminal_guard.hpp>

namespace tactus::detail {
namespace {

std::chrono::nanoseconds KeyboardTime() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace

Keyboard::Keyboard(int device, InputDecoder& decoder, Hooks hooks)
    : device(device), decoder(decoder), hooks(std::move(hooks)) {
    if (pipe(stopPipe.data()) != 0) throw Error("cannot read the terminal: " + std::generic_category().message(errno));
    for (const int end : stopPipe) fcntl(end, F_SETFD, FD_CLOEXEC);
    thread = std::thread{[this] { Run(); }};
}

Keyboard::~Keyboard() {
    [[maybe_unused]] const ssize_t written = write(stopPipe[1], "", 1);
    thread.join();
    for (const int end : stopPipe) close(end);
}

void Keyboard::Run() {
    // A read from the background then fails, where it would have stopped the program.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTTIN);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);

    for (;;) {
        const bool rests = hooks.isBehind() || IsInBackground(device);
        const auto deadline = rests ? KeyboardTime() + 20ms : decoder.Deadline();
        const auto wait =
            deadline ? std::clamp<std::int64_t>(
                           std::chrono::ceil<std::chrono::milliseconds>(*deadline - KeyboardTime()).count(), 0, 60'000)
                     : -1;
        std::array<pollfd, 2> watched{{{stopPipe[0], POLLIN, 0}, {device, POLLIN, 0}}};
        poll(watched.data(), rests ? 1 : 2, static_cast<int>(wait));
        if (watched[0].revents != 0) return;
        if (!rests && !Read()) return hooks.closed();
    }
}

// Silence counts only once all that has arrived is read, so a late thread cannot split a sequence.
bool Keyboard::Read() {
    std::array<char, 4096> bytes{};
    const std::chrono::nanoseconds now = KeyboardTime();
    const ssize_t length = read(device, bytes.data(), bytes.size());
    if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR)) return IsInBackground(device);
    std::vector<Event> events =
        length > 0 ? decoder.Feed({bytes.data(), static_cast<std::size_t>(length)}, now) : decoder.Expire(now);
    if (!events.empty()) hooks.deliver(std::move(events));
    return true;
}

}  // namespace tactus::detail

#endif
