#pragma once

#include <cstdint>
#include <optional>

#include <tactus/scene/scene_manager.hpp>
#include <tactus/time/timeline.hpp>

namespace tactus::detail {

class Simulation;
struct SceneMembers;
struct StackedScene;

/// Runs a simulation forward: it alone decides in which order steps, events, Update and the observers come.
class Stepper {
public:
    explicit Stepper(Simulation& simulation) : simulation(simulation) {}

    FrameResult Advance(Instant length);
    FrameResult RunFrame(Instant length, const FrameLimits& frameLimits);

    /// Runs a frame that ends with the next step of a running clock. Gives false if a change of scale on the way has
    /// put that step off.
    bool RunFrameToStep(const ClockRecord& clock);

    /// With no clock, each step is of whichever clock the current scene then has.
    FrameResult Step(std::optional<Clock> clock, std::uint64_t count);

    /// False until the first frame, and again after a restart.
    [[nodiscard]] bool HasRun() const { return hasRun; }
    /// For a restore, which leaves no frame under way.
    void Reset(bool toTheStart) {
        hasRun = !toTheStart;
        inFrame = reachedLastTick = false;
    }
    /// False while a frame, or the events of this instant, are only partly run.
    [[nodiscard]] bool IsBetweenFrames() const;
    /// The last frame ended at the tick that its limits gave.
    [[nodiscard]] bool ReachedLastTick() const { return reachedLastTick; }

private:
    // In the functions below, `lastStep` is the timeline's step count at which the frame's budget is spent.

    FrameResult AdvanceWithin(Instant length, const FrameLimits& frameLimits);
    FrameResult Run(Instant length, const FrameLimits& frameLimits, bool isFrame);
    /// Runs steps and delivers events up to `end`; or up to an earlier instant, if the frame's limits are reached
    /// there.
    void RunUntil(Instant end, std::uint64_t lastStep);
    /// Runs the steps that are due by `until`. It gives false early, after a step that read events, deferred some work
    /// or reached one of the frame's limits; call AfterSteps then.
    bool RunSteps(Simulation& engine, Instant until, std::uint64_t lastStep);
    /// Does the work that steps deferred. Returns where the frame now ends: at `end`, or here if its limits are
    /// reached.
    Instant AfterSteps(Instant end, std::uint64_t lastStep);
    /// Fast paths of RunUntil for a simulation with no observer. DeliverFirstEvents delivers the events that precede
    /// any step, and gives false if others come by `end`. RunRest goes on after RunSteps has given false.
    bool DeliverFirstEvents(Instant end);
    void RunRest(Instant end, std::uint64_t lastStep);
    void StepMembers(StackedScene& scene, Clock clock);
    void RunUpdate(Simulation& engine);
    void UpdateWithMembers(Scene& scene, SceneMembers& members);
    template <class Work>
    void RunTasks(const Scheduler& scheduler, Work run);
    void DeliverEvents();
    void Sample();
    void ReportFrame(const FrameResult& frame);

    Simulation& simulation;
    bool hasRun = false;
    bool inFrame = false;
    bool reachedLastTick = false;
};

}  // namespace tactus::detail
