#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/engine/calls.hpp>
#include <tactus/input/input_log.hpp>
#include <tactus/math/rng.hpp>
#include <tactus/state/containers.hpp>
#include <tactus/tasks/scheduler.hpp>
#include <tactus/time/gate.hpp>
#include <tactus/time/time_service.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {

/// The usual ITimeService: reads and controls a Timeline.
class TimelineService final : public ITimeService {
public:
    TimelineService(Timeline& timeline, const TimeCaller& caller) : timeline(timeline), caller(caller) {}

    [[nodiscard]] double DeltaTime(Clock clock) const override;
    [[nodiscard]] double FixedDeltaTime(Clock clock) const override;
    [[nodiscard]] double UnscaledDeltaTime(Clock clock) const override;
    [[nodiscard]] double StepSize(Clock clock) const override { return timeline.Get(clock).step; }
    [[nodiscard]] std::uint64_t Ticks(Clock clock) const override { return timeline.Get(clock).ticks; }
    [[nodiscard]] double Alpha(Clock clock) const override;
    [[nodiscard]] double Time(Clock clock) const override;
    [[nodiscard]] double UnscaledTime(Clock clock) const override;

    using ITimeService::AddClock;
    Clock AddClock(std::string name, Rate rate, const ClockOptions& options) override;

    [[nodiscard]] double GetTimeScale(Clock clock) const override;
    void SetTimeScale(Clock clock, double scale) override;
    void Pause(Clock clock) override { timeline.ChangePauses(clock, 1); }
    void Resume(Clock clock) override { timeline.ChangePauses(clock, -1); }
    [[nodiscard]] bool IsPaused(Clock clock) const override { return timeline.Get(clock).paused; }
    [[nodiscard]] int GetPauseCount(Clock clock) const override { return timeline.Get(clock).pauses; }
    [[nodiscard]] PauseHold Hold(Clock clock, std::string reason) override;

    void SetGlobalTimeScale(double scale) override;
    void PauseAll() override;
    void ResumeAll() override;

private:
    [[nodiscard]] double ShareOfStep(Clock clock) const;
    [[nodiscard]] bool InStep() const { return timeline.Stepping() != Clock{}; }
    /// The stretch of the timeline that the running step stands for, times a scale.
    [[nodiscard]] double ScaledStep(std::uint32_t millionths) const;

    Timeline& timeline;
    const TimeCaller& caller;
};

using NamedStreams = std::map<std::string, Rng, std::less<>>;

/// On the heap, so that adding a clock leaves references good.
struct ClockStream {
    std::unique_ptr<Rng> rng = std::make_unique<Rng>();
};

}  // namespace tactus::detail

template <>
struct tactus::StateAs<tactus::detail::ClockStream> {
    static const Rng& Save(const detail::ClockStream& stream) { return *stream.rng; }
    static void Load(detail::ClockStream& stream, const Rng& rng) { *stream.rng = rng; }
};

namespace tactus::detail {

struct StepStreams {
    /// By the clock's slot.
    std::vector<ClockStream> clocks;
    NamedStreams named;
};
BOOST_DESCRIBE_STRUCT(StepStreams, (), (clocks, named))

/// What only Update has drawn from. It depends on the frame rate, so it is not hashed.
struct UpdateStreams {
    Rng update;
    NamedStreams named;
};
BOOST_DESCRIBE_STRUCT(UpdateStreams, (), (update, named))

/// The random streams of one simulation. Each depends only on the seed and its name.
class RandomStreams {
public:
    explicit RandomStreams(std::uint64_t seed);

    /// Affects only streams that are created later.
    void SetSeed(std::uint64_t newSeed) { seed = newSeed; }
    /// Reseeds Update's stream, and drops all others except those of the first `clocks` slots.
    void Restart(std::size_t clocks);
    /// Makes each stream what it would be if it were created now, from this seed.
    void Reseed(std::uint64_t newSeed, const Timeline& timeline);
    /// Creates the clock's stream from the seed.
    void AddClock(std::uint32_t slot, const std::string& label);
    void RemoveClock(std::uint32_t slot) { *inSteps.clocks[slot].rng = {}; }
    [[nodiscard]] Rng& OfClock(std::uint32_t slot) { return *inSteps.clocks[slot].rng; }
    [[nodiscard]] Rng& OfUpdate() { return inUpdate.update; }
    /// A named stream joins the hash when a step first draws from it, and the reference stays good even then.
    Rng& Named(std::string_view name, bool fromUpdate);

    [[nodiscard]] const StepStreams& OfSteps() const { return inSteps; }
    [[nodiscard]] const UpdateStreams& OfUpdates() const { return inUpdate; }
    /// `read` overwrites the two stream records in place, so that a restore does not allocate.
    template <class Read>
    void Load(Read read) {
        read(inSteps, inUpdate);
    }

private:
    [[nodiscard]] Rng Make(std::string_view prefix, std::string_view name) const;

    std::uint64_t seed;
    StepStreams inSteps;
    UpdateStreams inUpdate;
};

/// A simulation's timeline and its time service. It keeps in step with the clocks all that exists for each of them: a
/// reader of the input, a random stream, and a lane in each scene's scheduler.
class Clocks final : private ClockWatcher {
public:
    Clocks(Calls& calls, InputLog& input, RandomStreams& random, const std::map<std::string, Rate>& rates);

    [[nodiscard]] Timeline& GetTimeline() { return timeline; }
    [[nodiscard]] const Timeline& GetTimeline() const { return timeline; }

    [[nodiscard]] ITimeService& Service() const { return *service; }
    [[nodiscard]] bool HasUsualService() const { return service == &usualService; }
    [[nodiscard]] bool HasNullService() const;
    /// Pass null for the default service. Returns a new default service, to which a replacement can forward calls.
    std::unique_ptr<ITimeService> SetService(ITimeService* replacement);

    /// The scene's scheduler: created on first use, and kept until EndScene.
    [[nodiscard]] Scheduler& SchedulerFor(NodeId scene);
    void EndScene(NodeId scene) { schedulers.erase(scene); }
    /// Ends a node's holds and clocks, and the tasks that wait for those clocks.
    void EndOwner(NodeId owner);
    /// Starts the timeline, the input and the random streams afresh.
    void Restart();

private:
    void OnClockAdded(const ClockRecord& clock) override;
    void OnMotionChanged(const ClockRecord& clock) override;
    void OnClockEnded(const ClockRecord& clock) override;

    ITimeService* service;
    Timeline timeline;
    TimelineService usualService;
    Calls& calls;
    InputLog& input;
    RandomStreams& random;
    std::map<NodeId, Scheduler> schedulers;
    /// Their tasks are cancelled once the timeline has done with them, since a task's locals may use it.
    std::vector<Clock> endedClocks;
};

}  // namespace tactus::detail
