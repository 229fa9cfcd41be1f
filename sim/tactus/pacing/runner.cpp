#include <algorithm>

#include <boost/asio/execution/outstanding_work.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/prefer.hpp>

#include <tactus/pacing/frame_grid.hpp>
#include <tactus/pacing/pace.hpp>
#include <tactus/pacing/runner.hpp>
#include <tactus/pacing/steady_time.hpp>

namespace tactus {

/// Shared with the handlers that are on their way, so that it outlives a Runner destroyed by its own hook.
class Runner::Loop : public std::enable_shared_from_this<Loop> {
public:
    using FrameHook = std::function<void(const FrameResult&)>;

    Loop(const boost::asio::any_io_executor& executor, detail::FrameSource& source, const Pacing& pacing,
         std::shared_ptr<TimeSource> given)
        : source(source),
          speed(pacing.speed),
          executor(executor),
          time(given ? std::move(given) : detail::MakeSteadyTime(executor, pacing.spin)) {
        detail::Validate(pacing);
    }

    void Start(std::function<void(const RunResult&)> onEnd) {
        if (running) throw Error("this runner has already been started");
        handler = std::move(onEnd);
        // A paused run waits for nothing, and must still keep the caller's context running.
        work = boost::asio::prefer(executor, boost::asio::execution::outstanding_work.tracked);
        result = std::make_shared<RunResult>();
        running = true;
        Restart(source.Manager().Now());
    }

    void End(bool cancelled) {
        if (!running) return;
        result->cancelled = cancelled;
        Stop();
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
        if (std::exchange(paused, wanted) != wanted) Restart(source.Manager().Now());
    }

    void SetSpeed(double wanted) {
        detail::ValidateSpeed(wanted);
        // The part of the next frame that has been waited for is kept.
        const std::chrono::nanoseconds now = source.Manager().Now();
        pace.Follow(now);
        const auto reached = IsPaced() ? std::min(pace.InstantAt(time->Now()), source.NextEnd().value_or(now)) : now;
        speed = wanted;
        Restart(reached);
    }

    void Step() {
        SetPaused(true);
        Later(&Loop::RunOneFrame, false);
    }

    void Feed(Event event) {
        SceneManager& manager = source.Manager();
        pace.Follow(manager.Now());
        if (!IsPaced()) pace.Anchor({}, manager.Now(), 1);
        manager.FeedAt(pace.Stamp(IsPaced() ? time->Now() : 0ns, manager.Now()), std::move(event));
    }

    std::unique_ptr<detail::FrameGrid> grid;
    detail::FrameSource& source;
    /// Held while it is called, so that it may replace itself or destroy the runner.
    std::shared_ptr<FrameHook> hook;
    double speed;
    bool paused = false;

private:
    using Action = void (Loop::*)();

    [[nodiscard]] bool IsPaced() const { return running && !paused && speed != flatOut; }

    void Interrupt() {
        ++epoch;
        time->CancelWait();
    }

    void Restart(std::chrono::nanoseconds instant) {
        Interrupt();
        pace.Follow(source.Manager().Now());
        if (IsPaced()) pace.Anchor(time->Now(), instant, speed);
        if (running && !paused) Later(&Loop::Tick);
    }

    /// A handler for `action`. One that `expires` does nothing if the loop has been interrupted since.
    auto Bind(Action action, bool expires) {
        return [weak = weak_from_this(), action, expires, made = epoch] {
            const std::shared_ptr<Loop> self = weak.lock();
            if (!self || !self->running || (expires && made != self->epoch)) return;
            const std::shared_ptr<RunResult> result = self->result;
            try {
                (self.get()->*action)();
            } catch (...) {
                result->error = std::current_exception();
                self->End(false);
            }
        };
    }
    void Later(Action action, bool expires = true) { boost::asio::post(executor, Bind(action, expires)); }

    void Tick() {
        const std::uint64_t began = epoch;
        if (speed == flatOut) {
            RunBatch();
        } else if (const auto end = source.NextEnd()) {
            const std::chrono::nanoseconds reading = time->Now();
            pace.Follow(source.Manager().Now());
            if (pace.InstantAt(reading) >= *end) Report(pace.RunFrame(source, reading));
        }
        if (epoch == began) Schedule();
    }

    void Schedule() {
        const auto end = source.NextEnd();
        if (!end) return End(false);
        if (speed == flatOut) return Later(&Loop::Tick);
        const std::chrono::nanoseconds reading = time->Now();
        pace.Follow(source.Manager().Now());
        const std::chrono::nanoseconds wait = pace.Wait(reading, *end);
        if (wait == 0ns) return Later(&Loop::Tick);
        time->Wait(reading, wait, Bind(&Loop::Tick, true));
    }

    /// About a millisecond of frames: long enough to hide the cost of a post, short enough to share the executor.
    void RunBatch() {
        constexpr std::uint64_t mostFrames = 4096;
        const std::uint64_t began = epoch;
        const std::chrono::nanoseconds start = time->Now();
        for (std::uint64_t frame = 0; frame < batch && epoch == began && source.NextEnd(); ++frame) {
            Report(source.RunNext({}));
        }
        batch = time->Now() - start < 1ms ? std::min(2 * batch, mostFrames) : (batch + 1) / 2;
    }

    void RunOneFrame() {
        if (source.NextEnd()) Report(source.RunNext({}));
        if (running && !source.NextEnd()) End(false);
    }

    void Report(const FrameResult& frame) {
        if (speed != flatOut) result->dropped += frame.dropped;
        if (const std::shared_ptr<FrameHook> held = hook) (*held)(frame);
    }

    boost::asio::any_io_executor executor;
    boost::asio::any_io_executor work;
    std::shared_ptr<TimeSource> time;
    detail::Pace pace;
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
double Runner::GetSpeed() const { return loop->speed; }
void Runner::Feed(Event event) { loop->Feed(std::move(event)); }

}  // namespace tactus
