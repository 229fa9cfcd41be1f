#pragma once

#include <functional>
#include <memory>

#include <boost/asio/any_io_executor.hpp>

#include <tactus/pacing/pacing.hpp>
#include <tactus/pacing/time_source.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

/// How all the simulations of a Host follow the wall clock.
struct HostPacing {
    /// Seconds of timeline in a second of wall time, from 0.001 to 1,000,000.
    double speed = 1;
    /// Frames in a second of timeline; at least 4.
    Rate fps = Hz(60);
    /// The simulations are spread over this many moments of each frame, up to 1024. More slots let the executor's
    /// other work in sooner, and wake the thread more often.
    std::size_t slots = 16;
};

/// The hooks and limits of one simulation in a Host.
struct HostedRun {
    /// Called after each of its frames.
    std::function<void(const FrameResult&)> onFrame{};
    /// Called once, through the executor, however the run ends. Exceptions are reported only here.
    std::function<void(const RunResult&)> onEnd{};
    /// The run ends at this instant of its timeline, at `limits.lastTick`, or when the simulation quits.
    std::chrono::nanoseconds until = detail::limits::timelineEnd;
    FrameLimits limits{};
};

/// Totals since a Host was made.
struct HostLoad {
    /// Wall time spent in frames and their hooks.
    std::chrono::nanoseconds busy{};
    /// Frames of the grid that were run as part of a longer one, to catch up. No step is lost by it.
    std::uint64_t framesLeftOut = 0;
    /// Timeline that could not be caught up on. Every simulation that was running lost the same.
    std::chrono::nanoseconds dropped{};
};

/// Ticks many simulations on the caller's executor, from one timer. It starts no thread and handles no signal; for more
/// cores, give each thread a Host. Call it from that executor only; its hooks may call it, or destroy it. Destroying it
/// ends the runs without calling their handlers.
class Host {
public:
    /// A Host never reuses an id. A call with the id of a run that has ended does nothing.
    using Id = std::uint64_t;

    /// Without `time` it follows the steady clock. Throws InputError if the pacing is not valid.
    explicit Host(const boost::asio::any_io_executor& executor, const HostPacing& pacing = {},
                  std::shared_ptr<TimeSource> time = {});
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    /// Runs the simulation from now on. The manager must stay where it is until the run has ended.
    Id Add(SceneManager& manager, HostedRun run = {});
    /// Ends the run as cancelled.
    void Remove(Id id);
    [[nodiscard]] bool Has(Id id) const;
    [[nodiscard]] std::size_t Count() const;

    /// Stops the run's whole timeline, which no scene can detect. Pauses do not nest.
    void Pause(Id id);
    void Resume(Id id);
    [[nodiscard]] bool IsPaused(Id id) const;

    /// The event gets the instant of that timeline that matches the wall clock now.
    void Feed(Id id, Event event);

    /// For RecorderOptions::keyframeOffset: it spreads the keyframes of any number of runs evenly over `every`.
    [[nodiscard]] static std::chrono::nanoseconds KeyframeOffset(Id id, Duration every = 10s);

    [[nodiscard]] HostLoad Load() const;
    /// Called with the timeline that was dropped, each time some is. An exception from it leaves the executor's `run`.
    void OnOverload(std::function<void(std::chrono::nanoseconds dropped)> hook);

private:
    class Wheel;
    std::shared_ptr<Wheel> wheel;
};

}  // namespace tactus
