#pragma once

#include <tactus/frames/paced_loop.hpp>
#include <tactus/session/replay_view.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// A recording that someone watches, and steers with the keys and the mouse. It is over when they leave or, if they
/// have only watched, at its end.
class ReplaySession final : public Session {
public:
    /// It takes the player's output handler.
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
    /// As Player::Seek, and the view shows what that has to say.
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
