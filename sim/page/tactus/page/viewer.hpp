#pragma once

#include <chrono>
#include <istream>
#include <string>
#include <vector>

#include <tactus/page/reply.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/session/replay_session.hpp>

namespace tactus::detail {

/// What can be told of a recording without running it, as far as it is good.
struct Outline {
    /// The inputs in one short stretch of the timeline. Releases, repeats and moves of the mouse are left out.
    struct Mark {
        /// The end of the frame in which the first arrives, and what that one is.
        std::chrono::nanoseconds at{};
        std::string action;
        std::uint64_t count = 0;
    };

    static constexpr int mostMarks = 4000;

    /// Reads the stream to its end. Throws as RecordingReader's constructor does.
    Outline(std::istream& stream, Player::Span span);

    std::string scene;
    std::uint64_t frames = 0;
    std::chrono::nanoseconds shortestFrame = std::chrono::seconds{1};
    std::vector<Mark> marks;
    /// The end of every frame that has an input worth a mark.
    std::vector<std::chrono::nanoseconds> inputs;
};

/// A recording that is watched in the browser page, which has controls of its own. It begins paused.
class PageReplay {
public:
    /// The player reads `stream`, which must be able to seek.
    PageReplay(Player& player, std::istream& stream, PageClock clock);

    /// Its length, and the marks for its timeline.
    [[nodiscard]] Value Describe() const;

    /// Show does the work, a slice at a time. To play on from the end is to start again.
    void Seek(std::chrono::nanoseconds instant);
    void SetPaused(bool paused);
    void SetSpeed(double speed) { session.SetSpeed(speed, clock()); }
    void SetSuspended(bool away) { session.SetSuspended(away, clock()); }
    /// By one frame. It does nothing while a long seek is under way.
    void Step(bool isBack);
    /// Pauses at the last frame before, or the first after, that has an input.
    void JumpToInput(bool isBack);

    /// Goes on with a seek, or runs the frames that are due. Gives the picture if that has changed.
    PageReply Show();

private:
    void SeekOn(std::chrono::nanoseconds until);
    PageReply Draw();

    Player& player;
    PageClock clock;
    Player::Span span;
    Outline outline;
    ReplaySession session{player, 1};
    /// Where the seek that is under way is going, and where it began to replay.
    std::optional<std::chrono::nanoseconds> goal, soughtFrom;
    /// Why the last seek was slow, or why the picture is not that of the frame.
    std::string note;
    std::optional<std::uint64_t> drawnFrame;
};

}  // namespace tactus::detail
