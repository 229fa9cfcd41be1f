#ifndef _WIN32

#include <csignal>
#include <cstdlib>

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>
#include <sys/ioctl.h>

#include <tactus/terminal/keyboard.hpp>
#include <tactus/terminal/screen.hpp>
#include <tactus/terminal/terminal.hpp>
#include <tactus/terminal/terminal_guard.hpp>

namespace tactus::detail {
namespace {

std::string_view Variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool SendsEscapeForAlt() {
    return Variable("TERM").find("rxvt") != std::string_view::npos || Variable("TERM").starts_with("putty") ||
           Variable("COLORTERM").starts_with("rxvt");
}

std::size_t WeightOf(const std::vector<Event>& events) {
    std::size_t bytes = 0;
    for (const Event& event : events) bytes += sizeof event + event.text.size();
    return bytes;
}

/// Stops this process, and the rest of its job if asked: a shell or a `make` that started it. Returns when continued.
void StopThisProcess(bool withJob) {
    struct sigaction action{}, handled{};
    action.sa_handler = SIG_IGN;
    sigaction(SIGTSTP, &action, &handled);
    if (withJob) kill(0, SIGTSTP);
    action.sa_handler = SIG_DFL;
    sigaction(SIGTSTP, &action, nullptr);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &handled, nullptr);
}

}  // namespace

class Terminal::Device : public std::enable_shared_from_this<Device> {
public:
    Device(const boost::asio::any_io_executor& executor, FrontEndHooks hooks, TerminalOptions options)
        : hooks(std::move(hooks)),
          signals(executor, SIGWINCH, SIGTSTP, SIGCONT),
          guard(std::move(options.finalMessage)),
          line(executor, fcntl(guard.Device(), F_DUPFD_CLOEXEC, 0)),

          foregroundCheck(executor),
          decoder(options.keyHold, SendsEscapeForAlt()),
          screen(ChooseColorDepth(Variable("TERM"), Variable("COLORTERM"), Variable("NO_COLOR")),
                 [this](std::string_view bytes) { return Send(bytes); }),
          size(Measure()) {
        // A serial line, or a container's terminal, may never have been given a size.
        if (size == Size{}) size = {80, 24};
    }

    void Start() {
        boost::asio::post(line.get_executor(), [begin = Then(&Device::Begin)] { begin({}); });
    }

    Canvas& NewFrame() { return screen.NewFrame(size); }

    void Flush() {
        if (isWaitingToWrite || !guard.IsTaken() || screen.Flush()) return;
        isWaitingToWrite = true;
        line.async_wait(Line::wait_write, Then(&Device::OnWritable));
    }

private:
    using Line = boost::asio::posix::stream_descriptor;

    /// A handler that does nothing if its wait was cancelled, or the terminal is gone.
    std::function<void(boost::system::error_code)> Then(void (Device::*action)()) {
        return [weak = weak_from_this(), action](boost::system::error_code error) {
            if (const auto self = weak.lock(); self && !error) (self.get()->*action)();
        };
    }

    void Begin() {
        hooks.send(Event::Resize(size.width, size.height));
        AwaitSignal();
        decoder.OnJobControl([this](Key letter) {
            if (letter != Key::Z) return static_cast<void>(kill(0, letter == Key::C ? SIGINT : SIGQUIT));
            Post([](Device& device) { device.Suspend(true); });
        });
        Listen();
    }

    /// From any thread. The action is dropped if the terminal is gone by then.
    void Post(std::function<void(Device&)> action) {
        boost::asio::post(line.get_executor(), [weak = weak_from_this(), action = std::move(action)] {
            if (const auto self = weak.lock()) action(*self);
        });
    }

    std::size_t Send(std::string_view bytes) {
        const ssize_t written = write(guard.Device(), bytes.data(), bytes.size());
        if (written >= 0) return static_cast<std::size_t>(written);
        // Reading reports a terminal that has been closed.
        return errno == EAGAIN ? 0 : errno == EINTR ? Send(bytes) : bytes.size();
    }

    void OnWritable() {
        isWaitingToWrite = false;
        Flush();
    }

    void Listen() {
        keyboard.emplace(
            guard.Device(), decoder,
            Keyboard::Hooks{
                .deliver = [this](std::vector<Event> events) { Deliver(std::move(events)); },
                .isBehind = [this] { return undelivered > limits::undeliveredBytes; },
                .closed = [this] { Post([](Device& /*device*/) { throw Error("the terminal was closed"); }); }});
    }

    void Deliver(std::vector<Event> events) {
        undelivered += WeightOf(events);
        Post([events = std::move(events)](Device& device) {
            device.undelivered -= WeightOf(events);
            for (const Event& event : events) device.hooks.send(event);
        });
    }

    void AwaitSignal() {
        signals.async_wait([weak = weak_from_this()](boost::system::error_code error, int signal) {
            const auto self = weak.lock();
            if (!self || error) return;
            if (signal == SIGWINCH) self->OnResize();
            if (signal == SIGTSTP) self->Suspend(false);
            // After a SIGSTOP, which gave no warning, the shell has changed the terminal's modes.
            if (signal == SIGCONT && !std::exchange(self->expectsToContinue, false)) self->Leave();
            self->AwaitSignal();
        });
    }

    [[nodiscard]] Size Measure() const {
        winsize window{};
        ioctl(guard.Device(), TIOCGWINSZ, &window);
        return {std::min<int>(window.ws_col, limits::coordinate), std::min<int>(window.ws_row, limits::coordinate)};
    }

    /// Repaints even at the same size: the window may have shrunk and grown again, and lost what it showed.
    void OnResize() {
        screen.Repaint();
        const Size measured = Measure();
        if (measured == size) return Flush();
        size = measured;
        hooks.send(Event::Resize(size.width, size.height));
    }

    /// The terminal is put back before the rest of the job is stopped, since the shell takes it as soon as any of it
    /// stops.
    void Suspend(bool withJob) {
        Leave();
        expectsToContinue = true;
        StopThisProcess(withJob);
    }

    /// Gives the terminal back, until this job is next found to be in the foreground.
    void Leave() {
        if (!guard.IsTaken()) return;
        keyboard.reset();
        Deliver(decoder.ReleaseAll());
        hooks.suspend(true);
        guard.GiveBack();
        line.cancel();
        isWaitingToWrite = false;
        ReturnAfter(0ms);
    }

    void ReturnAfter(std::chrono::milliseconds delay) {
        foregroundCheck.expires_after(delay);
        foregroundCheck.async_wait(Then(&Device::Return));
    }

    /// A shell sends no signal when it brings a running job to the foreground.
    void Return() {
        if (!guard.TakeAgain()) return ReturnAfter(100ms);
        screen.Restart();
        if (Measure() != Size{}) OnResize();
        Flush();
        hooks.suspend(false);
        Listen();
    }

    FrontEndHooks hooks;
    boost::asio::signal_set signals;
    TerminalGuard guard;
    Line line;

    boost::asio::steady_timer foregroundCheck;
    InputDecoder decoder;
    Screen screen;
    Size size;
    bool isWaitingToWrite = false;
    bool expectsToContinue = false;
    std::atomic<std::size_t> undelivered = 0;
    /// Last, so that its thread ends before anything that it uses.
    std::optional<Keyboard> keyboard;
};

void Terminal::Open(FrontEndHooks hooks) {
    device = std::make_shared<Device>(executor, std::move(hooks), options);
    device->Start();
}

void Terminal::Poll() {}
std::optional<std::chrono::nanoseconds> Terminal::PollEvery() const { return std::nullopt; }
void Terminal::PutBackForGood() { TerminalGuard::PutBackForGood(); }
void Terminal::Show(SessionView& view) {
    view.Draw(device->NewFrame());
    device->Flush();
}

}  // namespace tactus::detail

#endif
