#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/math/sort.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/session/overlay.hpp>
#include <tactus/session/replay_session.hpp>

namespace tactus::detail {
namespace {

/// Rounded up, so that `inspect --at` takes it for the same frame.
std::string AsMinutes(std::chrono::nanoseconds exact) {
    const auto time = std::chrono::ceil<std::chrono::duration<std::int64_t, std::centi>>(exact);
    return fmt::format("{}:{:02}.{:02}", time / 1min, time % 1min / 1s, time % 1s / 10ms);
}

}  // namespace

ReplayView::ReplayView(Player& player) : player(player), span(player.GetSpan()) { player.Manager().Attach(*this); }

ReplayView::~ReplayView() { player.Manager().Detach(*this); }

void ReplayView::OnEvent(const Event& event) {
    constexpr std::size_t mostKept = 8;
    if (event.kind != Event::Kind::Press) return;
    if (recent.size() == mostKept) recent.pop_front();
    recent.push_back(event);
}

std::optional<std::chrono::nanoseconds> ReplayView::InstantAt(int column) const {
    if (!span || bar.width < 2) return std::nullopt;
    if (column >= bar.x + bar.width - 1) return span->end;
    return span->start + (span->end - span->start) / (bar.width - 1) * std::max(column - bar.x, 0);
}

void ReplayView::Draw(Canvas& canvas) {
    Canvas stage = canvas.Sub(StageIn(canvas));
    if (panel == Panel::Fields) DrawFields(stage);
    if (panel == Panel::Clocks) DrawClocks(stage, player.Manager(), {});
    if (!showsBar) return;
    canvas.Sub({0, stage.Height(), canvas.Width(), barRows}).Clear(look::plain);
    DrawTimeline(canvas, stage.Height());
    DrawInputAndHelp(canvas, stage.Height() + 1);
}

void ReplayView::DrawFields(Canvas& canvas) {
    std::vector<std::string> paths = chosenFields;
    if (paths.empty()) {
        paths = FieldRoots(player.Manager());
        StableSort(paths, [](const std::string& left, const std::string& right) {
            return !left.starts_with("objects.") && right.starts_with("objects.");
        });
    }
    std::vector<std::pair<std::string, Value>> scalars;
    const auto keep = [&](const std::string& path, const Value& scalar) { scalars.emplace_back(path, scalar); };
    for (const std::string& path : paths) FieldPath{path}.ForEachScalar(player.Manager(), keep);
    firstField = std::clamp(firstField, 0, std::max(static_cast<int>(scalars.size()) - (canvas.Height() - 2), 0));
    std::vector<PanelRow> rows;
    for (auto index = static_cast<std::size_t>(firstField); index < scalars.size(); ++index) {
        // Rows past the screen are only counted.
        const auto& [path, value] = scalars[index];
        rows.push_back(std::ssize(rows) > canvas.Height() ? PanelRow{} : PanelRow{{path, ToText(value)}});
    }
    if (rows.empty())
        rows.push_back({{chosenFields.empty() ? "it declares no fields" : "it has none of --fields now"}, look::faint});
    DrawPanel(canvas, fmt::format("{}, frame {}", player.Manager().GetCurrentSceneKey(), player.GetVerdict().frame),
              rows);
}

void ReplayView::DrawTimeline(Canvas& canvas, int y) {
    const std::chrono::nanoseconds now = player.GetVerdict().now;
    const char* const motion = progress ? "going" : !player.NextEnd() ? "end" : paused ? "paused" : "playing";
    const std::string pace = progress           ? fmt::format("{:.0f}%", 100 * *progress)
                             : speed == flatOut ? "max"
                                                : fmt::format("{:.3g}×", speed);
    const int x = canvas.Text(1, y, fmt::format("{:7} {:>7} ", motion, pace), paused ? look::warning : look::accent);
    const std::string time = span ? AsMinutes(now) + " / " + AsMinutes(span->end) : AsMinutes(now);
    canvas.Text(canvas.Width() - 2, y, time, look::plain, Align::Right);

    bar = {x, y, canvas.Width() - x - TextWidth(time) - 2, 1};
    if (!span || bar.width < 2) return;
    const double done = span->end > span->start ? ToSeconds(now - span->start) / ToSeconds(span->end - span->start) : 1;
    const int head = static_cast<int>(std::lround(std::clamp(done, 0.0, 1.0) * (bar.width - 1)));
    canvas.Fill(bar, "─", look::faint);
    canvas.Fill({x, y, head, 1}, "━", look::accent);
    canvas.Text(x + head, y, "●", look::plain);
}

std::vector<std::string> ReplayView::KeysDown() {
    const SceneManager& manager = player.Manager();
    std::vector<std::string> names;
    const auto add = [&](std::size_t who, Key key) {
        const std::string name = who == 1 ? KeyName(key) : fmt::format("p{} {}", who, KeyName(key));
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    };
    for (std::size_t who = 1; const PlayerState& state : SimulationOf(manager).input.State().players) {
        for (const Key key : state.held) add(who, key);
        ++who;
    }
    for (const Event& press : recent) {
        if (manager.Now() - press.at < 300ms) add(static_cast<std::size_t>(press.player), press.key);
    }
    return names;
}

void ReplayView::DrawInputAndHelp(Canvas& canvas, int y) {
    const Verdict& verdict = player.GetVerdict();
    const std::string trouble = verdict.kind == Verdict::Kind::Same      ? note
                                : verdict.kind == Verdict::Kind::Damaged ? "the recording is cut short or damaged here"
                                                                         : verdict.ToText();
    if (progress) {
        canvas.Text(1, y, "esc stops here", look::faint);
    } else if (trouble.empty()) {
        canvas.Text(1, y, "space pause  ,. frame  ←→ 10 s  ↑↓ speed  s state  t take over  q quit", look::faint);
    } else {
        canvas.Text(1, y, trouble.substr(0, trouble.find('\n')), look::warning);
    }
    int x = canvas.Width() - 2;
    for (const std::string& name : KeysDown()) {
        const std::string cap = ' ' + name + ' ';
        canvas.Text(x, y, cap, look::accent.With(Attributes::Reverse), Align::Right);
        x -= TextWidth(cap) + 1;
    }
}

namespace {

/// A fast replay has more frames than a screen can show.
constexpr std::chrono::milliseconds leastBetweenPictures{12};

}  // namespace

ReplaySession::ReplaySession(Player& player, double speed) : player(player), view(player), frames(player, speed) {
    view.speed = speed;
    player.OnOutput([this](const std::string& name, const std::string& value) { AddOutput({name, value}); });
}

std::optional<Session::Time> ReplaySession::Advance(Time now) {
    if (!hasLeft && IsBusy()) {
        WorkOn(now);
        return 0ns;
    }
    frames.SetPaused(view.paused || suspended || hasLeft, now);
    if (frames.RunIfDue(now)) changed = true;
    // A stretch with no frames, or one that fails, is not repeated.
    const Verdict& verdict = player.GetVerdict();
    if (loops && !view.paused && !frames.HasFramesLeft() && verdict.kind == Verdict::Kind::Same && verdict.frame > 0) {
        Seek(0ns);
        return 0ns;
    }
    if (!frames.HasFramesLeft() && !std::exchange(view.paused, true)) {
        changed = true;
        drawnAt.reset();
    }
    const std::optional<Time> wait = frames.Wait(now);
    if (!changed || !drawnAt || now - *drawnAt >= leastBetweenPictures) return wait;
    // The picture is held back, and the next frame may be far off.
    return std::min<Time>(wait.value_or(Time::max()), *drawnAt + leastBetweenPictures - now);
}

// The session has no clock, so it learns from one call to the next how many frames take about a millisecond.
void ReplaySession::WorkOn(Time now) {
    constexpr unsigned mostFrames = 1024;
    if (const std::optional<Time> last = std::exchange(workedAt, now))
        framesInPiece = std::clamp(now - *last < 1ms ? 2 * framesInPiece : framesInPiece / 2, 1U, mostFrames);
    const auto goesOn = [left = framesInPiece]() mutable { return --left > 0; };
    // Until it is done, so that the time that it takes is not then caught up on.
    frames.SetPaused(true, {});
    changed = true;
    try {
        if (goal) return SeekOn(goesOn);
        hasLeft = hasTakenOver = resumption->Prepare(goesOn);
        view.progress = resumption->Progress();
    } catch (const InputError& refusal) {
        Interrupt();
        view.note = Printable(refusal.what());
    }
}

void ReplaySession::SeekOn(const std::function<bool()>& goesOn) {
    const std::string why = player.Seek(*goal, [&] {
        if (!soughtFrom) soughtFrom = player.GetVerdict().now;
        return goesOn();
    });
    if (view.note.empty()) view.note = Printable(why);
    view.ForgetEvents();
    if (player.NextEnd().value_or(Time::max()) <= *goal) {
        const Time end = std::min(*goal, player.GetSpan().value_or(Player::Span{{}, *goal}).end);
        view.progress = ToSeconds(player.GetVerdict().now - *soughtFrom) / ToSeconds(end - *soughtFrom + 1ns);
        return;
    }
    const int more = framesAfterSeek;
    Interrupt();
    for (int count = std::abs(more); count > 0; --count) Step(more < 0);
}

void ReplaySession::Interrupt() {
    goal = soughtFrom = workedAt = std::nullopt;
    framesAfterSeek = 0;
    framesInPiece = 1;
    resumption.reset();
    view.progress.reset();
    drawnAt.reset();
}

bool ReplaySession::TakeChange(Time now) {
    // On the way, drawing would only slow the work.
    const Time rest = IsBusy() ? 100ms : leastBetweenPictures;
    if (!changed || (drawnAt && now - *drawnAt < rest)) return false;
    if (!drawnAt && goal) {
        drawnAt = now;
        return false;
    }
    changed = false;
    drawnAt = shown = now;
    return true;
}

void ReplaySession::SetSuspended(bool away, Time now) {
    suspended = away;
    if (away) frames.SetPaused(true, now);
}

void ReplaySession::Note(std::string sentence) {
    Session::Note(std::move(sentence));
    changed = true;
}

void ReplaySession::Draw(Canvas& canvas) {
    canvas.SetViewer(view.viewer);
    Canvas stage = canvas.Sub(view.StageIn(canvas));
    Manager().Render(stage);
    notice.Draw(stage, shown);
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
    const Time instant = std::min(Position(), player.GetSpan().value_or(Player::Span{{}, Position()}).end);
    switch (key) {
        case Key::Q: return Leave();
        case Key::Escape: view.paused = true; return IsBusy() ? Interrupt() : Leave();
        case Key::T: return TakeOver();
        case Key::V: return ChangeViewer();
        case Key::Space: return SetPaused(!view.paused);
        case Key::Period: return Step(false);
        case Key::Comma: return Step(true);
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

void ReplaySession::Step(bool isBack) {
    view.paused = true;
    if (goal) {
        framesAfterSeek += isBack ? -1 : 1;
    } else if (isBack) {
        Seek(player.GetVerdict().now - 1ns);
    } else {
        Interrupt();
        frames.RunAtOnce([](const FrameResult& /*frame*/) { return false; });
    }
}

void ReplaySession::Seek(Time instant) {
    Interrupt();
    goal = std::clamp(instant, 0ns, limits::timelineEnd);
    view.note.clear();
}

void ReplaySession::ChangeViewer() {
    const std::vector<PlayerInfo>& players = Manager().Players();
    const auto next = std::ranges::upper_bound(players, view.viewer, {}, &PlayerInfo::number);
    view.viewer = next != players.end() ? next->number : 0;
    Note(next == players.end() ? "as a watcher sees it"
                               : fmt::format("as player {}{} sees it", next->number,
                                             next->name.empty() ? "" : ' ' + Excerpt(next->name)));
}

void ReplaySession::TakeOver() {
    if (!resume) return;
    Interrupt();
    view.paused = true;
    try {
        resumption = resume(player.GetVerdict().now);
    } catch (const Error& refusal) {
        view.note = Printable(refusal.what());
    }
}

}  // namespace tactus::detail
