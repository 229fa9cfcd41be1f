#pragma once

#include <deque>

#include <tactus/canvas/canvas.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/replay/player.hpp>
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

    double speed = 1;
    bool paused = false;
    bool showsBar = true;
    /// The paths that the panel of fields shows; if there are none, the scene's fields, the services and the objects.
    std::vector<std::string> chosenFields;
    /// How far the panel of fields is scrolled.
    int firstField = 0;
    /// Shown in place of the help.
    std::string note;

private:
    static constexpr int barRows = 2;

    void OnEvent(const Event& event) override;
    void DrawFields(Canvas& canvas);
    void DrawTimeline(Canvas& canvas, int y);
    void DrawInputAndHelp(Canvas& canvas, int y);

    Player& player;
    std::optional<Player::Span> span;
    Panel panel = Panel::None;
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
    void Leave() override { hasLeft = true; }

    bool TakeChange(Time now) override;
    [[nodiscard]] bool IsOver() const override { return hasLeft || (!steered && !frames.HasFramesLeft()); }
    void Draw(Canvas& canvas) override;
    void DrawOverlay(Canvas& canvas) override { view.Draw(canvas); }
    [[nodiscard]] const SceneManager& Manager() override { return player.Manager(); }

    /// For a front end that has controls of its own. A replay that is at its end stays paused.
    void SetPaused(bool paused) { view.paused = paused || !frames.HasFramesLeft(); }
    /// Throws InputError unless it is valid in a Pacing.
    void SetSpeed(double speed, Time now);
    /// Runs one frame, and pauses.
    void StepOn();
    /// As Player::Seek; the view shows any note that it returns.
    void Seek(Time instant, const std::function<bool()>& goesOn = {});
    [[nodiscard]] ReplayView& View() { return view; }

private:
    void TakeKey(Key key, Time now);
    void ChangeSpeed(double factor, Time now);

    Player& player;
    ReplayView view;
    PacedLoop frames;
    /// When it was last drawn; nothing if it is to be drawn without delay.
    std::optional<Time> drawnAt;
    bool changed = true;
    bool steered = false;
    bool dragging = false;
    bool suspended = false;
    bool hasLeft = false;
};

}  // namespace tactus::detail
