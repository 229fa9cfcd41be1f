#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <tactus/core/edition.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

/// What tactus's own tools may read of a simulation, beyond what SceneManager gives. Nothing here runs it or changes
/// its state.
class Inspector {
public:
    struct ClockStatus {
        std::uint64_t ticks = 0;
        int pauseCount = 0;
        /// Neither paused nor at scale 0.
        bool isRunning = false;
        /// When its next step is due, if it is running.
        std::chrono::nanoseconds due{};
    };
    struct FirstScene {
        std::string key;
        Params params;
    };

    enum class SceneEdge : std::uint8_t {
        /// Before its Awake.
        Begins,
        /// It is the current scene, and a change to the stack or a Quit is about to be made.
        WillChange,
        HasEnded
    };

    enum class LoopWay : std::uint8_t { InPlace, Backwards, OnWorkers };

    explicit Inspector(const SceneManager& manager) : simulation(*manager.simulation) {}

    /// The second form uses the image's memory again.
    [[nodiscard]] StateImage Capture() const;
    void Capture(StateImage& image) const;
    /// Why what Capture gives now could not be restored; empty if it could.
    [[nodiscard]] std::string Blocker() const;
    /// Names an undeclared member that has changed since its Awake; empty if none has.
    [[nodiscard]] std::string ChangedMember() const;
    /// A sentence for each class that was used and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

    /// Nothing if a node has read this parameter of the settings. Otherwise the parameters that nodes have asked for.
    [[nodiscard]] std::optional<std::vector<std::string>> AskedInPlaceOf(const std::string& param) const;
    [[nodiscard]] Edition GetEdition() const;
    /// With the game's own assets and rates.
    [[nodiscard]] Settings GetSettings() const;
    /// Nothing unless loading this scene is all that has happened.
    [[nodiscard]] std::optional<FirstScene> Opening() const;

    /// Whatever the time service says. Nothing for a clock that has ended.
    [[nodiscard]] std::optional<ClockStatus> StatusOf(Clock clock) const;
    /// Its name, or "#7" for the seventh clock if that has none.
    [[nodiscard]] std::string LabelOf(Clock clock) const;
    /// When the next step of any clock is due; far off if none is running.
    [[nodiscard]] std::chrono::nanoseconds NextStep() const;
    /// The last frame ended at the tick that its limits gave.
    [[nodiscard]] bool ReachedLastTick() const;
    /// False while a frame, or the events of this instant, are only partly run.
    [[nodiscard]] bool IsBetweenFrames() const;
    [[nodiscard]] bool IsBeingRecorded() const;
    /// Throws, naming `call`, if the simulation is calling the caller.
    void ExpectOutside(const char* call) const;

    [[nodiscard]] bool HasWaitingEvents() const;
    /// How many scenes are on the stack.
    [[nodiscard]] std::size_t SceneCount() const;
    /// Null if it has been destroyed.
    [[nodiscard]] const GameObject* FindObject(std::uint64_t id) const;

    /// Player 1's.
    [[nodiscard]] Size ScreenSize() const;
    /// For each player, from player 1.
    [[nodiscard]] std::vector<std::vector<Key>> HeldKeys() const;
    /// The keys that nodes have asked about since the last call; none at the first.
    [[nodiscard]] std::vector<Key> TakeAskedKeys() const;
    void WatchScenes(std::function<void(const std::string& key, SceneEdge edge)> hook) const;
    /// The hook is given each destroyed object after its Stop, and before its destructor.
    void WatchObjectEnds(std::function<void(const GameObject&)> hook) const;
    /// The hook says how each parallel loop is to be run, which changes nothing in a sound one.
    void WatchLoops(std::function<LoopWay(const CallSite& site)> hook) const;

private:
    Simulation& simulation;
};

}  // namespace tactus::detail
