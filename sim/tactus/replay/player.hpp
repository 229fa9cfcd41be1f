#pragma once

#include <chrono>
#include <functional>
#include <istream>
#include <memory>

#include <tactus/core/limits.hpp>
#include <tactus/frames/frame_source.hpp>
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
    ~Player() override;

    /// Runs one frame; false if there was none left.
    bool Step();
    /// Runs all that are left.
    const Verdict& Run();

    /// Goes, either way, to the last frame that ends at or before the instant, by way of the nearest keyframe that can
    /// be restored. Returns why it had to replay from further back, if it did. Observers see nothing of it, and
    /// references into the simulation are not good after it, but for services that the host has put there. Going back
    /// throws if the stream cannot.
    std::string Seek(Duration instant);

    struct Span {
        std::chrono::nanoseconds start, end;
    };
    /// The part of the timeline that the recording covers; nothing if the stream cannot seek.
    [[nodiscard]] std::optional<Span> GetSpan();

    /// As SceneManager::OnOutput. Before the first frame, the handler also gets what loading the scene emitted.
    void OnOutput(std::function<void(const std::string& name, const std::string& value)> handler);

    [[nodiscard]] const Verdict& GetVerdict() const;
    [[nodiscard]] SceneManager& Manager() override;
    [[nodiscard]] std::optional<std::chrono::nanoseconds> NextEnd() const override;

private:
    FrameResult RunNext(std::chrono::nanoseconds due) override;

    class Reel;
    std::unique_ptr<Reel> reel;
};

}  // namespace tactus
