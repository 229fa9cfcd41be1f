#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include <tactus/canvas/canvas.hpp>
#include <tactus/net/scene_output.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

/// A simulation as it is being shown to someone: played live, replayed or joined.
class SessionView {
public:
    virtual ~SessionView() = default;

    /// Draws the scenes, and then the overlay, over what the canvas holds.
    virtual void Draw(Canvas& canvas) {
        canvas.SetViewer(Viewer());
        Manager().Render(canvas);
        DrawOverlay(canvas);
    }
    /// Draws only what tactus itself shows: the clocks under F3, a replay's bar, a guest's seat.
    virtual void DrawOverlay(Canvas& canvas) = 0;
    /// The number of the player whose screen this is, or 0 for a watcher.
    [[nodiscard]] virtual int Viewer() const { return 1; }
    /// To draw pictures of your own, with VisitInDrawOrder and Time().Alpha. Keep no reference to a node.
    [[nodiscard]] virtual const SceneManager& Manager() = 0;
};

/// How a front end reaches the session. Call these on the thread that called Main, until Close.
struct FrontEndHooks {
    /// Send a Resize first. Positions and sizes are in cells of the canvas.
    std::function<void(const Event& event)> send;
    /// While the player is away, as after Ctrl-Z, a game or a replay of their own waits for them.
    std::function<void(bool away)> suspend;
    /// Ends the session in good order, as closing a window should.
    std::function<void()> leave;
};

/// A source of events and a place to draw. Given to Main, it takes the terminal's place in `play`, `replay` and `join`.
/// An exception from it ends the command.
class FrontEnd {
public:
    virtual ~FrontEnd() = default;

    /// Called once there is something to show, and so never for a command that shows nothing.
    virtual void Open(FrontEndHooks hooks) = 0;
    /// The place to send the events that have come. Called before due frames are run, and at least as often as
    /// PollEvery says.
    virtual void Poll() {}
    /// Nothing for a front end that needs no polling.
    [[nodiscard]] virtual std::optional<std::chrono::nanoseconds> PollEvery() const {
        return std::chrono::milliseconds{4};
    }
    /// What a node has emitted, before the Show of its frame. Frames that a seek or a late join skips give nothing.
    virtual void Hear(const SceneOutput& /*output*/) {}
    /// The picture may have changed. Frames that a slow Show makes late are merged, and no step is lost.
    virtual void Show(SessionView& view) = 0;
    /// Follows every Open that returned, however the session ends.
    virtual void Close() noexcept {}
};

}  // namespace tactus
