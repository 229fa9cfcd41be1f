#pragma once

#include <chrono>
#include <istream>
#include <optional>
#include <vector>

#include <tactus/replay/format.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/time/clock.hpp>

namespace tactus::detail {

/// Works out from the frames of a recording which --fps made them.
class FrameRateFinder {
public:
    void Add(std::chrono::nanoseconds length);
    /// The default if the frames do not say otherwise.
    [[nodiscard]] Rate Find() const;

private:
    std::optional<std::chrono::nanoseconds> shortest;
    std::chrono::nanoseconds last{};
};

struct PlannedFrame {
    std::chrono::nanoseconds end{};
    /// False for an Advance.
    bool isFrame = true;

    bool operator==(const PlannedFrame&) const = default;
};

BOOST_DESCRIBE_STRUCT(PlannedFrame, (), (end, isFrame))

/// All that comes into a simulation, in memory, so that it can be changed and run again.
struct Scenario {
    /// Reads as much of a recording as is good. Throws as RecordingReader's constructor does.
    static Scenario Read(std::istream& stream);

    /// One that begins where the simulation is, and has no frames. Throws if no snapshot can be taken.
    static Scenario From(SceneManager& manager);

    /// Loads the first scene, or restores the first keyframe, in a manager from ManagerFor. Returns what
    /// SceneManager::Restore does.
    std::vector<std::string> Open(SceneManager& manager) const;  // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] std::chrono::nanoseconds Start() const { return first.now; }
    [[nodiscard]] std::chrono::nanoseconds End() const { return frames.empty() ? Start() : frames.back().end; }
    [[nodiscard]] Rate FindFrameRate() const;

    /// Adds frames on the grid of `fps`, up to `end`.
    void ExtendTo(std::chrono::nanoseconds end, Rate fps);
    /// Keeps that many frames, and the events in them.
    void CutTo(std::size_t frameCount);

    RecordingHeader header;
    /// Restored in place of loading the scene, if the header says so.
    Keyframe first;
    /// In order of instant.
    std::vector<Event> events;
    std::vector<PlannedFrame> frames;
    /// Why the recording was not whole, if it was not.
    std::string damage;
};

BOOST_DESCRIBE_STRUCT(Scenario, (), (header, first, events, frames))

/// Feeds the events of one frame, and runs it. Nothing is left waiting, so any manager at its start can be given.
FrameResult RunPlannedFrame(SceneManager& manager, const std::vector<Event>& events, const PlannedFrame& frame);

/// Draws one viewer's picture, at the size that the simulation was last told of for that player.
Canvas RenderOffScreen(const SceneManager& manager, int viewer = 1);
/// Draws the picture of a watcher and of every player who is here, and gives that of player 1.
Canvas RenderEveryView(const SceneManager& manager);

}  // namespace tactus::detail
