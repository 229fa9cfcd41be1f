#include <algorithm>
#include <optional>
#include <utility>

#include <boost/asio/execution/outstanding_work.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/prefer.hpp>

#include <tactus/pacing/driver.hpp>
#include <tactus/pacing/runner.hpp>

namespace tactus {

/// A PacedLoop and its Driver. A running frame shares it, so that it outlives a Runner that its own hook destroys.
class Runner::Loop : public std::enable_shared_from_this<Loop> {
public:
    using FrameHook = std::function<void(const FrameResult&)>;

    Loop(const boost::asio::any_io_executor& executor, detail::FrameSource& source, const Pacing& pacing,
         std::shared_ptr<TimeSource> given)
        : frames(source, pacing.speed),
          executor(executor),
          driver(
              executor, [this](std::chrono::nanoseconds& now) { return Advance(now); }, std::move(given), pacing.spin) {
        detail::Validate(pacing);
    }

    void Start(std::function<void(const RunResult&)> onEnd) {
        if (running) throw Error("this runner has already been started");
        handler = std::move(onEnd);
        // A paused run waits for nothing, and must still keep the caller's context running.
        work = boost::asio::prefer(executor, boost::asio::execution::outstanding_work.tracked);
        result = std::make_shared<RunResult>();
        running = true;
        Reschedule();
    }

    void End(bool cancelled) {
        if (!running) return;
        result->cancelled = cancelled;
        Stop();
        frames.SetPaused(true, {});
        boost::asio::post(executor, [weak = weak_from_this(), onEnd = std::move(handler), ended = result] {
            if (onEnd && !weak.expired()) onEnd(*ended);
        });
    }

    void Stop() {
        running = false;
        work = nullptr;
        Interrupt();
    }

    void SetPaused(bool wanted) {
        if (std::exchange(paused, wanted) != wanted) Reschedule();
    }

    void SetSpeed(double wanted) {
        frames.SetSpeed(wanted, driver.Now());
        Reschedule();
    }

    void Step() {
        SetPaused(true);
        boost::asio::post(executor, [weak = weak_from_this()] {
            if (const std::shared_ptr<Loop> self = weak.lock()) self->Guard([&] { self->RunOneFrame(); });
        });
    }

    void Feed(Event event) { frames.Feed(std::move(event), driver.Now()); }

    /// Null for a Player, which is its own source of frames.
    std::unique_ptr<detail::FrameGrid> grid;
    detail::PacedLoop frames;
    /// Shared with its running call, so that it may replace itself or destroy the runner.
    std::shared_ptr<FrameHook> hook;
    bool paused = false;

private:
    /// Stops the driver, and any batch of frames that is running.
    void Interrupt() {
        ++epoch;
        driver.Stop();
    }

    void Reschedule() {
        Interrupt();
        frames.SetPaused(!running || paused, driver.Now());
        if (running && !paused) driver.Wake();
    }

    /// An exception from `action` ends the run.
    template <class Action>
    void Guard(Action action) {
        if (!running) return;
        const std::shared_ptr<RunResult> ofThisRun = result;
        try {
            action();
        } catch (...) {
            ofThisRun->error = std::current_exception();
            End(false);
        }
    }

    std::optional<std::chrono::nanoseconds> Advance(std::chrono::nanoseconds& now) {
        const std::shared_ptr<Loop> self = shared_from_this();
        std::optional<std::chrono::nanoseconds> wait;
        Guard([&, began = epoch] {
            if (frames.Speed() == flatOut) {
                RunBatch();
            } else if (const std::optional<FrameResult> frame = frames.RunIfDue(now)) {
                Report(*frame);
            }
            if (epoch != began) return;
            wait = frames.Wait(now = driver.Now());
            if (!wait) End(false);
        });
        return wait;
    }

    /// About a millisecond of frames: long enough to hide the cost of a post, short enough to share the executor.
    void RunBatch() {
        constexpr std::uint64_t mostFrames = 4096;
        const std::chrono::nanoseconds start = driver.Now();
        frames.RunAtOnce([&, began = epoch, left = batch](const FrameResult& frame) mutable {
            Report(frame);
            return --left > 0 && epoch == began;
        });
        batch = driver.Now() - start < 1ms ? std::min(2 * batch, mostFrames) : (batch + 1) / 2;
    }

    void RunOneFrame() {
        frames.RunAtOnce([&](const FrameResult& frame) { return Report(frame), false; });
        if (running && !frames.HasFramesLeft()) End(false);
    }

    void Report(const FrameResult& frame) {
        if (frames.Speed() != flatOut) result->dropped += frame.dropped;
        if (const std::shared_ptr<FrameHook> held = hook) (*held)(frame);
    }

    boost::asio::any_io_executor executor;
    boost::asio::any_io_executor work;
    detail::Driver driver;
    std::function<void(const RunResult&)> handler;
    /// Shared with the call of the handler, because a frame goes on, and may throw, after its run is cancelled.
    std::shared_ptr<RunResult> result;
    bool running = false;
    std::uint64_t epoch = 0;
    std::uint64_t batch = 1;
};

Runner::Runner(const boost::asio::any_io_executor& executor, SceneManager& manager, const Pacing& pacing,
               std::shared_ptr<TimeSource> time) {
    auto grid = std::make_unique<detail::FrameGrid>(manager, pacing);
    loop = std::make_shared<Loop>(executor, *grid, pacing, std::move(time));
    loop->grid = std::move(grid);
}

Runner::Runner(const boost::asio::any_io_executor& executor, detail::FrameSource& source, const Pacing& pacing,
               std::shared_ptr<TimeSource> time)
    : loop(std::make_shared<Loop>(executor, source, pacing, std::move(time))) {}

// NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer does not fail.
Runner::~Runner() {
    loop->hook.reset();
    loop->Stop();
}

void Runner::OnFrame(std::function<void(const FrameResult&)> hook) {
    loop->hook = hook ? std::make_shared<Loop::FrameHook>(std::move(hook)) : nullptr;
}

void Runner::Start(std::function<void(const RunResult&)> handler) { loop->Start(std::move(handler)); }
void Runner::Cancel() { loop->End(true); }
void Runner::Pause() { loop->SetPaused(true); }
void Runner::Resume() { loop->SetPaused(false); }
bool Runner::IsPaused() const { return loop->paused; }
void Runner::Step() { loop->Step(); }
void Runner::SetSpeed(double speed) { loop->SetSpeed(speed); }
double Runner::GetSpeed() const { return loop->frames.Speed(); }
void Runner::Feed(Event event) { loop->Feed(std::move(event)); }

}  // namespace tactus
