#pragma once

#include <map>
#include <memory>
#include <vector>

#include <tactus/engine/calls.hpp>
#include <tactus/engine/random_streams.hpp>
#include <tactus/input/input_log.hpp>
#include <tactus/tasks/scheduler.hpp>
#include <tactus/time/timeline_service.hpp>

namespace tactus::detail {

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
    /// Null for the usual one. Returns another of the usual ones, which a replacement can pass calls on to.
    std::unique_ptr<ITimeService> SetService(ITimeService* replacement);

    /// That of the scene with this id: made on first use, and kept until EndScene.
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
