#include <fmt/format.h>

#include <tactus/net/protocol.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

std::optional<Session::Time> LiveSession::Advance(Time now) {
    frames.SetPaused(suspended || hasLeft, now);
    if (const std::optional<FrameResult> frame = frames.RunIfDue(now)) {
        const Time before = std::exchange(worked, processorTime());
        meter.Add(*frame, worked - before);
        changed = true;
    }
    return frames.Wait(now);
}

void LiveSession::Take(const Event& event, Time now) {
    if (!TakeClocksKey(event, showsClocks)) frames.Feed(player == 1 ? event : event.From(player), now);
}

void LiveSession::DrawOverlay(Canvas& canvas) {
    notice.Draw(canvas, Manager().Now());
    if (showsClocks) DrawClocks(canvas, Manager(), meter.Describe());
}

void HostedSession::Note(std::string sentence) {
    Session::Note(std::move(sentence));
    changed = true;
}

void HostedSession::Take(const Event& event, Time now) {
    if (TakeClocksKey(event, showsClocks)) {
        changed = true;
    } else if (!room.Waiting() || HeldInput::Concerns(event)) {
        room.Feed(event.From(player), now);
        changed = changed || event.kind == Event::Kind::Resize;
    }
}

void HostedSession::DrawOverlay(Canvas& canvas) {
    if (manager.Now() - began < 3s) DrawSeat(canvas, fmt::format("player {}", player), room.Waiting());
    notice.Draw(canvas, manager.Now());
    if (showsClocks || (room.Counts().joined == 0 && manager.Now() - began < 30s) || room.Waiting())
        DrawFooter(canvas, "others join with this link, which F3 shows again: " + invitation);
    if (!showsClocks) return;
    const RoomCounts counts = room.Counts();
    DrawClocks(canvas, manager, {fmt::format("hosting: {} connected, {} playing", counts.connected, counts.players)});
}

namespace {

JoinedOptions WithSendableScript(const Game& game, JoinedOptions options) {
    if (options.lag > limits::handshake / 2)
        throw InputError("the lag can be at most " + FormatDuration(std::chrono::milliseconds{limits::handshake} / 2));
    if (options.guest.watches && options.script->Count() > 0)
        throw InputError("a client that watches can send no events");
    for (std::size_t index = 0; index < options.script->Count(); ++index) {
        const Event event = options.script->At(index);
        const auto refuse = [&](const std::string& why) {
            throw InputError(fmt::format("the script's event at {} {}", FormatDuration(event.at), why));
        };
        ExpectKnownControl(game.Controls(), event);
        if (event.player != 1) refuse("names a player, and a client acts only as the one that the server makes it");
        if (event.kind == Event::Kind::Join || event.kind == Event::Kind::Leave) {
            refuse("is a join or a leave, which only the server makes");
        }
        if (Encode(event).size() > limits::clientMessageBytes) {
            refuse(fmt::format("is over the limit of {} KiB for a message", limits::clientMessageBytes / 1024));
        }
    }
    return options;
}

std::vector<std::string> DescribePrediction(const GuestStats& stats, std::chrono::nanoseconds stayed) {
    const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
    std::vector<std::string> lines{
        fmt::format("round trip {:.0f} ms, lead {:.0f} ms", 1000 * ToSeconds(stats.roundTrip),
                    1000 * ToSeconds(stats.lead)),
        fmt::format("rollbacks {}, or {:.1f} a second", stats.rollbacks,
                    real(stats.rollbacks) / std::max(ToSeconds(stayed), 1.0)),
        fmt::format("by {:.1f} frames on average, {} at most",
                    real(stats.framesRunAgain) / std::max(real(stats.rollbacks), 1.0), stats.longestRollback),
        fmt::format("events sent {}, late {}", stats.sentEvents, stats.lateEvents)};
    if (!stats.obstacle.empty()) lines.push_back("not predicting: " + stats.obstacle);
    return lines;
}

}  // namespace

std::string DescribeSeat(const Guest& guest) {
    const int player = guest.Seat()->player;
    return player == 0 ? "watching" : fmt::format("player {}", player);
}

Lag::Time Lag::Advance(Time now) {
    Time wait = Time::max();
    for (Queue* queue : {&received, &sent}) {
        for (auto held = queue->rbegin(); held != queue->rend() && !held->first; ++held) held->first = now + oneWay;
        for (; !queue->empty() && queue->front().first <= now; queue->pop_front()) queue->front().second();
        if (!queue->empty()) wait = std::min(wait, *queue->front().first - now);
    }
    return wait;
}

JoinedSession::JoinedSession(const Game& game, std::shared_ptr<Link> link, Time now, JoinedOptions given)
    : options(WithSendableScript(game, std::move(given))),
      lag(std::make_shared<Lag>(std::move(link), options.lag / 2)),
      guest(game, lag, now, WithHooks(options.guest)) {}

void JoinedSession::Receive(std::string_view bytes) {
    lag->Receive([this, kept = std::string{bytes}] { guest.Receive(kept); });
}

GuestOptions JoinedSession::WithHooks(GuestOptions given) {
    given.onOutput = [this](const SceneOutput& output) {
        if (options.guest.onOutput) options.guest.onOutput(output);
        AddOutput(output);
    };
    given.log = [this](const std::string& line) {
        if (options.guest.log) options.guest.log(line);
        notice.Set(line);
    };
    return given;
}

void JoinedSession::Disconnect(std::string why) {
    lag->Receive([this, why = std::move(why)] {
        guest.Disconnect(why);
        isDisconnected = true;
    });
}

std::vector<std::string> JoinedSession::DescribeUnsentEvents() const {
    std::vector<std::string> sentences;
    const std::size_t scriptedLeft = options.script->Count() - scripted;
    const char* const ending = hasLeft                                             ? "this client left"
                               : guest.GetVerdict().kind == Verdict::Kind::Damaged ? "the connection ended"
                                                                                   : "the game ended";
    if (scriptedLeft > 0) {
        sentences.push_back(fmt::format("{} before {} of the script's events; the last is at {}", ending, scriptedLeft,
                                        FormatDuration(options.script->InstantOf(options.script->Count() - 1))));
    }
    if (const std::uint64_t waiting = guest.Stats().unsentEvents; waiting > 0)
        sentences.push_back(fmt::format("{} while {} events were waiting to be sent", ending, waiting));
    if (refusedEvents > 0)
        sentences.push_back(fmt::format("{} events were not sent, as too large or too many at once", refusedEvents));
    return sentences;
}

std::optional<Session::Time> JoinedSession::Advance(Time now) {
    lag->Advance(now);
    const Time wait = guest.Advance(now);
    catchingUp = wait == 0ns;
    if (const Verdict& verdict = guest.GetVerdict(); verdict.frame > 0 && !guest.IsOver()) {
        FollowScript(now);
        // After a frame that differs it stays for the next keyframe, which names the fields.
        if (verdict.kind == Verdict::Kind::Same && Stayed(*guest.Confirmed()) >= options.stay) Leave();
    }
    if (!catchingUp) options.readOn();
    return std::min(wait, lag->Advance(now));
}

void JoinedSession::FollowScript(Time now) {
    if (guest.Shown() == nullptr) return;
    const std::size_t due = options.script->CountUpTo(std::min(Stayed(*guest.Shown()), options.stay));
    while (scripted < due && guest.Send(options.script->At(scripted), now)) ++scripted;
}

void JoinedSession::Take(const Event& event, Time now) {
    if (TakeClocksKey(event, showsClocks)) return;
    if (event.kind == Event::Kind::Resize) drawn.reset();
    if (!guest.Send(event, now)) ++refusedEvents;
}

bool JoinedSession::TakeChange(Time /*now*/) {
    if (catchingUp) return false;
    const Look look{guest.Shown(), guest.Shown()->Now(), guest.Stats().rollbacks, guest.Waiting(), showsClocks};
    return std::exchange(drawn, look) != look;
}

// The seat is shown while the game waits for players, and for its first moments.
void JoinedSession::DrawOverlay(Canvas& canvas) {
    if (Stayed(Manager()) < 3s) DrawSeat(canvas, DescribeSeat(guest), guest.Waiting());
    notice.Draw(canvas, Manager().Now());
    if (showsClocks) DrawClocks(canvas, Manager(), DescribePrediction(guest.Stats(), Stayed(Manager())));
}

}  // namespace tactus::detail
