#pragma once

#include <deque>

#include <tactus/canvas/canvas.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/resume.hpp>
#include <tactus/scene/field_path.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// Draws what is shown of a replay beside its scenes: a panel over them, and two rows with the timeline, the speed and
/// the input.
class ReplayView final : private Observer {
public:
    enum class Panel : std::uint8_t { None, Fields, Clocks };

    explicit ReplayView(Player& player);
    ReplayView(const ReplayView&) = delete;
    ReplayView& operator=(const ReplayView&) = delete;
    ~ReplayView() override;

    /// The part of the canvas that is left for the scenes.
    [[nodiscard]] Rect StageIn(const Canvas& canvas) const {
        return {0, 0, canvas.Width(), canvas.Height() - (showsBar ? barRows : 0)};
    }
    void Draw(Canvas& canvas);
    void Toggle(Panel other) { panel = panel == other ? Panel::None : other; }
    /// Call after a seek.
    void ForgetEvents() { recent.clear(); }
    /// The names of the keys that are held, or were pressed a moment ago.
    [[nodiscard]] std::vector<std::string> KeysDown();

    /// Mouse positions are tested against where the timeline bar was last drawn.
    [[nodiscard]] bool IsOnBar(Point point) const { return showsBar && bar.Contains(point); }
    [[nodiscard]] std::optional<std::chrono::nanoseconds> InstantAt(int column) const;

    Panel panel = Panel::None;
    double speed = 1;
    bool paused = false;
    bool showsBar = true;
    /// The paths that the panel of fields shows; if there are none, the scene's fields, the services and the objects.
    std::vector<std::string> chosenFields;
    /// How far the panel of fields is scrolled.
    int firstField = 0;
    /// Shown in place of the help.
    std::string note;
    /// From 0 to 1, while a seek or a taking over is under way.
    std::optional<double> progress;
    /// Whose picture is shown.
    int viewer = 1;

private:
    static constexpr int barRows = 2;

    void OnEvent(const Event& event) override;
    void DrawFields(Canvas& canvas);
    void DrawTimeline(Canvas& canvas, int y);
    void DrawInputAndHelp(Canvas& canvas, int y);

    Player& player;
    std::optional<Player::Span> span;
    Rect bar;
    /// The latest presses, which are shown for a moment even if the key is up again.
    std::deque<Event> recent;
};

/// A recording that someone watches, and steers with the keys and the mouse. It is over when they leave or, if they
/// have only watched, at its end.
class ReplaySession final : public Session {
public:
    /// Replaces the player's output handler.
    ReplaySession(Player& player, double speed);
    ~ReplaySession() override { player.OnOutput({}); }

    std::optional<Time> Advance(Time now) override;
    void Take(const Event& event, Time now) override;
    void SetSuspended(bool away, Time now) override;
    void Note(std::string sentence) override;
    void Leave() override { hasLeft = true; }

    bool TakeChange(Time now) override;
    [[nodiscard]] bool IsOver() const override { return hasLeft || (!steered && !loops && !frames.HasFramesLeft()); }
    void Draw(Canvas& canvas) override;
    void DrawOverlay(Canvas& canvas) override { view.Draw(canvas); }
    [[nodiscard]] int Viewer() const override { return view.viewer; }
    [[nodiscard]] const SceneManager& Manager() override { return player.Manager(); }

    /// For a front end that has controls of its own. A replay that is at its end stays paused.
    void SetPaused(bool paused) { view.paused = paused || (!goal && !frames.HasFramesLeft()); }
    /// Throws InputError unless it is valid in a Pacing.
    void SetSpeed(double speed, Time now);
    /// Moves by one frame, and pauses.
    void Step(bool isBack);
    /// Only sets the goal, in place of any other: Advance goes there a little at a time. The view shows any note that
    /// Player::Seek returns.
    void Seek(Time instant);
    /// Stops a seek, or a taking over, where it is.
    void Interrupt();
    [[nodiscard]] bool IsBusy() const { return goal || resumption; }
    /// Where the replay is, or where it is going.
    [[nodiscard]] Time Position() const { return goal.value_or(player.GetVerdict().now); }
    /// Shows the picture of the next player who is here, and after the last that of a watcher.
    void ChangeViewer();
    /// Prepares to carry on from the frame on the screen. The session is over once TakeResumption has the result.
    void TakeOver();
    [[nodiscard]] bool HasTakenOver() const { return hasTakenOver; }
    std::unique_ptr<Resumption> TakeResumption() { return hasTakenOver ? std::move(resumption) : nullptr; }
    [[nodiscard]] ReplayView& View() { return view; }

    /// Makes a Resumption at an instant of the same recording. Without it, nobody can take over.
    std::function<std::unique_ptr<Resumption>(Time instant)> resume;
    /// At its end, it begins again.
    bool loops = false;

private:
    void TakeKey(Key key, Time now);
    void ChangeSpeed(double factor, Time now);
    /// Does a little of a seek, or of a taking over.
    void WorkOn(Time now);
    void SeekOn(const std::function<bool()>& goesOn);

    Player& player;
    ReplayView view;
    PacedLoop frames;
    /// Where the seek that is under way is going, where it began to replay, and by how many frames it is then to move.
    std::optional<Time> goal, soughtFrom;
    int framesAfterSeek = 0;
    std::unique_ptr<Resumption> resumption;
    bool hasTakenOver = false;
    /// How many frames a piece of such work runs, and when the last piece began.
    unsigned framesInPiece = 1;
    std::optional<Time> workedAt;
    /// When it was last drawn; nothing if it is to be drawn without delay.
    std::optional<Time> drawnAt;
    /// The same, but never forgotten. A notice goes by this, since a replay's own time may stand still or go back.
    Time shown{};
    bool changed = true;
    bool steered = false;
    bool dragging = false;
    bool suspended = false;
    bool hasLeft = false;
};

}  // namespace tactus::detail
