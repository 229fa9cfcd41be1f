#pragma once

#include <functional>
#include <memory>

#include <boost/asio/any_io_executor.hpp>

#include <tactus/pacing/frame_loop.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/pacing/time_source.hpp>

namespace tactus {

/// Ticks one simulation on the caller's executor. It starts no thread and handles no signal. Call it from that
/// executor only; its hooks may call it, or destroy it. Destroying it ends the run without calling the handler.
class Runner {
public:
    /// The manager must outlive the runner. Without `time` it follows the steady clock.
    Runner(const boost::asio::any_io_executor& executor, SceneManager& manager, const Pacing& pacing = {},
           std::shared_ptr<TimeSource> time = {});
    /// For a Player, whose frames are those of its recording: of `pacing`, only the speed and the spin count.
    Runner(const boost::asio::any_io_executor& executor, detail::FrameSource& source, const Pacing& pacing = {},
           std::shared_ptr<TimeSource> time = {});
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Called after every frame: the place to draw.
    void OnFrame(std::function<void(const FrameResult&)> hook);
    /// The handler is called once, through the executor, however the run ends. Exceptions are reported only to it.
    void Start(std::function<void(const RunResult&)> handler);
    void Cancel();

    /// Stops the whole timeline, which no scene can detect. Pauses do not nest.
    void Pause();
    void Resume();
    [[nodiscard]] bool IsPaused() const;
    /// Pauses, and runs one frame.
    void Step();

    /// Throws InputError unless it is valid in a Pacing.
    void SetSpeed(double speed);
    [[nodiscard]] double GetSpeed() const;

    /// The event gets the instant of the timeline that matches the wall clock now.
    void Feed(Event event);

private:
    class Loop;
    std::shared_ptr<Loop> loop;
};

}  // namespace tactus
