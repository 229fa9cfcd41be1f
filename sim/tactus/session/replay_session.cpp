#include <algorithm>

#include <tactus/session/replay_session.hpp>

namespace tactus::detail {
namespace {

/// A fast replay has more frames than a screen can show.
constexpr std::chrono::milliseconds leastBetweenPictures{12};

}  // namespace

ReplaySession::ReplaySession(Player& player, double speed) : player(player), view(player), frames(player, speed) {
    view.speed = speed;
    player.OnOutput([this](const std::string& name, const std::string& value) { AddOutput({name, value}); });
}

std::optional<Session::Time> ReplaySession::Advance(Time now) {
    frames.SetPaused(view.paused || suspended || hasLeft, now);
    if (frames.RunIfDue(now)) changed = true;
    if (!frames.HasFramesLeft() && !std::exchange(view.paused, true)) {
        changed = true;
        drawnAt.reset();
    }
    const std::optional<Time> wait = frames.Wait(now);
    if (!changed || !drawnAt || now - *drawnAt >= leastBetweenPictures) return wait;
    // The picture is held back, and the next frame may be far off.
    return std::min<Time>(wait.value_or(Time::max()), *drawnAt + leastBetweenPictures - now);
}

bool ReplaySession::TakeChange(Time now) {
    if (!changed || (drawnAt && now - *drawnAt < leastBetweenPictures)) return false;
    changed = false;
    drawnAt = now;
    return true;
}

void ReplaySession::SetSuspended(bool away, Time now) {
    suspended = away;
    if (away) frames.SetPaused(true, now);
}

void ReplaySession::Draw(Canvas& canvas) {
    Canvas stage = canvas.Sub(view.StageIn(canvas));
    Manager().Render(stage);
    view.Draw(canvas);
}

void ReplaySession::Take(const Event& event, Time now) {
    if (event.key == Key::MouseLeft) dragging = event.kind == Event::Kind::Press && view.IsOnBar(event.position);
    if (dragging && HasPosition(event)) {
        steered = true;
        if (const auto instant = view.InstantAt(event.position.x)) Seek(*instant);
    } else if (event.kind == Event::Kind::Press || event.kind == Event::Kind::Repeat) {
        steered = true;
        TakeKey(event.key, now);
    } else if (event.kind == Event::Kind::Wheel) {
        view.firstField += event.notches;
    }
    changed = true;
    drawnAt.reset();
}

void ReplaySession::TakeKey(Key key, Time now) {
    constexpr auto leap = 10s;
    const Time instant = player.GetVerdict().now;
    switch (key) {
        case Key::Q:
        case Key::Escape: return Leave();
        case Key::Space: return SetPaused(!view.paused);
        case Key::Period: return StepOn();
        case Key::Comma: view.paused = true; return Seek(instant - 1ns);
        case Key::Left: return Seek(instant - leap);
        case Key::Right: return Seek(instant + leap);
        case Key::Home: return Seek(0ns);
        case Key::End: return Seek(limits::timelineEnd);
        case Key::Up:
        case Key::Equal: return ChangeSpeed(2, now);
        case Key::Down:
        case Key::Minus: return ChangeSpeed(0.5, now);
        case Key::S: view.Toggle(ReplayView::Panel::Fields); return;
        case Key::F3: view.Toggle(ReplayView::Panel::Clocks); return;
        case Key::PageDown: view.firstField += 10; return;
        case Key::PageUp: view.firstField -= 10; return;
        case Key::H: view.showsBar = !view.showsBar; return;
        default: return;
    }
}

void ReplaySession::ChangeSpeed(double factor, Time now) {
    constexpr double slowest = 1.0 / 64, fastest = 256;
    const double wanted = std::min(view.speed, 2 * fastest) * factor;
    SetSpeed(wanted > fastest ? flatOut : std::max(wanted, std::min(view.speed, slowest)), now);
}

void ReplaySession::SetSpeed(double speed, Time now) {
    frames.SetSpeed(speed, now);
    view.speed = speed;
}

void ReplaySession::StepOn() {
    view.paused = true;
    frames.RunAtOnce([](const FrameResult& /*frame*/) { return false; });
}

void ReplaySession::Seek(Time instant, const std::function<bool()>& goesOn) {
    // Until the next Advance, so that the time that the seek takes is not then caught up on.
    frames.SetPaused(true, {});
    try {
        view.note = player.Seek(std::clamp(instant, 0ns, limits::timelineEnd), goesOn);
    } catch (const InputError& refusal) {
        view.note = refusal.what();
    }
    view.ForgetEvents();
}

}  // namespace tactus::detail
