#include <fmt/format.h>

#include <tactus/session/joined_session.hpp>

namespace tactus::detail {

std::string DescribeSeat(const Guest& guest) {
    const int player = guest.Seat()->player;
    return player == 0 ? "watching" : fmt::format("player {}", player);
}

std::optional<Session::Time> JoinedSession::Advance(Time now) {
    catchingUp = guest.Step(now);
    changed = changed || catchingUp;
    if (!catchingUp && loss) guest.Disconnect(*loss);
    if (now >= nextPatrol) {
        guest.Patrol(now);
        nextPatrol = now + patrolEvery;
    }
    if (catchingUp) return 0ns;
    readOn();
    return nextPatrol - now;
}

void JoinedSession::Take(const Event& event, Time now) {
    if (!guest.Send(event, now)) ++refusedEvents;
}

// The seat is shown while the game waits for players, and for its first moments.
void JoinedSession::DrawOverlay(Canvas& canvas) {
    if (Manager().Now() - guest.Seat()->now >= 3s) return;
    const std::optional<Lobby>& lobby = guest.Waiting();
    const std::string waiting =
        lobby ? fmt::format("waiting for players, {} of {} · ", lobby->present, lobby->needed) : "";
    canvas.Text(canvas.Width() / 2, 0, fmt::format(" you are {} · {}ctrl-c leaves ", DescribeSeat(guest), waiting),
                Style{}.With(Attributes::Reverse), Align::Center);
}

}  // namespace tactus::detail
