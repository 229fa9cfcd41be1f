#pragma once

#include <chrono>
#include <istream>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <tactus/page/reply.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/scene/field_path.hpp>
#include <tactus/session/replay_session.hpp>

namespace tactus::detail {

/// What is known of a recording without running it, up to any damage.
struct Outline {
    /// The inputs in one short stretch of the timeline. Releases, repeats and moves of the mouse are left out.
    struct Mark {
        /// The end of the frame in which the first input arrives, and a description of that input.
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

    /// Only sets the target: Show does the seeking, a slice at a time. Playing from the end starts again.
    void Seek(std::chrono::nanoseconds instant);
    void SetPaused(bool paused);
    void SetSpeed(double speed) { session.SetSpeed(speed, clock()); }
    void SetSuspended(bool away) { session.SetSuspended(away, clock()); }
    void Step(bool isBack) { session.Step(isBack); }
    void ChangeViewer();
    /// Pauses at the last frame before, or the first after, that has an input.
    void JumpToInput(bool isBack);

    /// Stops a seek where it is, and pauses there.
    void Interrupt() {
        if (session.IsBusy()) session.Interrupt(), session.SetPaused(true);
    }

    /// Goes on with a seek, or runs the frames that are due. Gives the picture if that has changed.
    PageReply Show();

private:
    PageReply Draw();

    Player& player;
    PageClock clock;
    Player::Span span;
    Outline outline;
    ReplaySession session{player, 1};
    /// Why the picture is not that of the frame.
    std::string note;
    std::optional<std::uint64_t> drawnFrame;
};

/// The scene's fields, the objects, the services and the clocks, as the rows of a tree that someone opens and closes.
class StateTree {
public:
    /// A long list shows this many items, and a row that opens as many more.
    static constexpr std::size_t itemsAtOnce = 100;

    void Toggle(const std::string& id);
    /// Shows what is at a field path above the rest; an empty path takes that away. Throws InputError for a wrong one.
    void Find(const SceneManager& manager, const std::string& path);
    /// The visible rows, each with `id`, `depth`, `name` and `text`. A branch also has `isOpen`, and a number has the
    /// `path` for NumberAt.
    Value Rows(const SceneManager& manager);

    /// The path is a field's, or such as "clocks.UI.ticks". A bool is 0 or 1. Nothing if no number is there.
    std::optional<double> NumberAt(const SceneManager& manager, const std::string& path);

private:
    class Writer;

    FieldPath plotted;
    /// The ids of the rows that the user has toggled. At first the four roots are open, and all other rows closed.
    std::set<std::string> toggled;
    std::string found;
};

/// Reads one number in every frame of a recording.
class PagePlot {
public:
    /// The run is cut into this many stretches. Of each it keeps the least and the greatest value, and any gap.
    static constexpr std::int64_t mostStretches = 250'000;

    PagePlot(Player& player, std::string path, PageClock clock);

    /// Runs on for a slice of time. Gives the new points as pairs of doubles: seconds, and the number or else NaN.
    PageReply Continue();

private:
    struct Sample {
        std::chrono::nanoseconds at{};
        double value = 0;
    };

    void TakeSample();
    void EndStretch();

    Player& player;
    std::string path;
    PageClock clock;
    StateTree state;
    std::chrono::nanoseconds stretchLength = 1ns;
    std::int64_t stretch = 0;
    std::optional<Sample> least, greatest, gap;
    std::string points;
};

}  // namespace tactus::detail
