#pragma once

#include <chrono>
#include <functional>
#include <istream>
#include <map>

#include <tactus/core/limits.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/replay/checkpoints.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/replayer.hpp>
#include <tactus/replay/verdict.hpp>

namespace tactus {

struct PlayerOptions {
    /// Check each frame's hash, and stop at the first that differs.
    bool verify = true;
    /// Stop at this instant, in the middle of a frame if need be.
    std::chrono::nanoseconds until = detail::limits::timelineEnd;
    /// Play the inputs under today's edition of the rules, not the recording's: to record them anew, without `verify`.
    bool newestRules = false;
};

/// Replays a recording as it reads it. Step it yourself, or give it to a Runner to play it at any speed.
class Player final : public detail::FrameSource {
public:
    /// Throws if the stream does not begin with the header of a recording of this game. Anything that goes wrong after
    /// that is in the verdict. The game and the stream must outlive the player.
    Player(const Game& game, std::istream& stream, const PlayerOptions& options = {});

    /// Runs one frame; false if there was none left.
    bool Step();
    /// Runs all remaining frames.
    const Verdict& Run();

    /// Goes forward or back to the last frame that ends at or before the instant, from the nearest restorable keyframe,
    /// or from a snapshot that an earlier seek has left in memory. Returns why it had to replay from further back, if
    /// it did. Observers see nothing of a seek. It invalidates references into the simulation, except to services that
    /// the program supplied. Going back throws if the stream cannot seek. `goesOn` is called after each frame; false
    /// stops the seek there, and a later Seek carries on.
    std::string Seek(Duration instant, const std::function<bool()>& goesOn = {});

    struct Span {
        std::chrono::nanoseconds start, end;
    };
    /// The part of the timeline that the recording covers; nothing if the stream cannot seek.
    [[nodiscard]] std::optional<Span> GetSpan();

    /// As SceneManager::OnOutput. Before the first frame, the handler also gets what loading the scene emitted.
    void OnOutput(std::function<void(const std::string& name, const std::string& value)> handler) {
        replayer.OnOutput(std::move(handler));
    }

    [[nodiscard]] const Verdict& GetVerdict() const { return replayer.GetVerdict(); }
    [[nodiscard]] SceneManager& Manager() override { return replayer.Manager(); }
    [[nodiscard]] std::optional<std::chrono::nanoseconds> NextEnd() const override;

private:
    using Time = std::chrono::nanoseconds;

    FrameResult RunNext(Time due) override;
    [[nodiscard]] Time Now() const { return GetVerdict().now; }
    /// Null if the stream cannot seek.
    const detail::RecordingIndex* Index();
    /// Gives the replayer records until it has a frame to run.
    void ReadAhead();
    void RunTo(Time instant, const std::function<bool()>& goesOn);
    /// Goes to the latest place from which `instant` can be reached. Says why, if that is not its last keyframe.
    std::string GoBefore(Time instant);
    void GoTo(const detail::IndexedKeyframe& keyframe);
    /// The keyframe is the last that lies at or before the checkpoint. False if the checkpoint turns out to be no good.
    bool GoTo(const detail::Checkpoints::Checkpoint& checkpoint, const detail::IndexedKeyframe& keyframe);
    [[nodiscard]] const std::string& BlockerOf(const detail::IndexedKeyframe& keyframe) const;
    /// Before format 3 nothing watched undeclared members, so such a keyframe is used only once a replay has passed it.
    [[nodiscard]] bool NeedsVetting() const { return reader.Decoder().Version() < 3; }
    /// True if the replay has gone wrong after a keyframe was restored, which may be the fault of state that it lacks.
    [[nodiscard]] bool IsInDoubt() const;
    /// Replays from the start to `instant`, and uses no keyframe again. Says why, if that has put it right.
    std::string FallBack(Time instant, const std::function<bool()>& goesOn);

    Time until;
    detail::RecordingReader reader;
    detail::Replayer replayer;
    std::optional<detail::RecordingIndex> index;
    detail::Checkpoints checkpoints;
    bool keepsCheckpoints = true;
    Time vettedUpTo{};
    std::map<Time, std::string> foundBlockers;
    /// The keyframe that the state has come from, unless that is the first.
    std::optional<Time> restoredAt;
    /// Why no keyframe is used, if none is.
    std::string doubt;
};

}  // namespace tactus
