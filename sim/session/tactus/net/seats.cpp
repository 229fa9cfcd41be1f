#include <algorithm>
#include <utility>

#include <tactus/net/protocol.hpp>
#include <tactus/net/seats.hpp>

namespace tactus::detail {

std::optional<int> Seats::OwnerOf(const std::string& secret) const {
    if (secret.empty()) return std::nullopt;
    const auto seat = std::ranges::find_if(seats, [&](const Seat& one) { return IsSameToken(secret, one.secret); });
    return seat == seats.end() ? std::nullopt : std::optional{static_cast<int>(seat - seats.begin()) + 1};
}

std::optional<int> Seats::FindFree(Time now) const {
    const auto seat =
        std::ranges::min_element(seats, {}, [](const Seat& one) { return std::pair{one.taken, one.keptUntil}; });
    if (seat == seats.end() || seat->taken || seat->keptUntil > now) return std::nullopt;
    return static_cast<int>(seat - seats.begin()) + 1;
}

Allowance Seats::Take(int player, std::string secret) {
    Seat& seat = At(player);
    seat.secret = std::move(secret);
    seat.taken = true;
    return seat.allowance;
}

void Seats::Leave(int player, Time keptUntil, const Allowance& left) {
    Seat& seat = At(player);
    seat.taken = false;
    seat.keptUntil = std::max(keptUntil, left.HalfFullAt());
    seat.allowance = left;
}

std::size_t Seats::Taken() const { return static_cast<std::size_t>(std::ranges::count(seats, true, &Seat::taken)); }

bool HeldInput::Concerns(const Event& event) {
    using enum Event::Kind;
    const Event::Kind kind = event.kind;
    return kind == Press || kind == Release || kind == Control || kind == MouseMove || kind == Resize || kind == Blur;
}

void HeldInput::Take(const Event& event) {
    using enum Event::Kind;
    std::erase_if(events, [&](const Event& old) {
        if (event.kind == Blur) return old.kind == Press || old.kind == Control;
        return old.kind == (event.kind == Release ? Press : event.kind) && old.key == event.key &&
               old.name == event.name;
    });
    if (Concerns(event) && event.kind != Release && event.kind != Blur) events.push_back(event);
}

ScheduledFrames::Time ScheduledFrames::Add(Event event, Time wanted) {
    const Time now = Manager().Now();
    Time& last = lastOfPlayer.at(static_cast<std::size_t>(event.player));
    last = std::max(last, wanted > now && wanted <= now + limits::stampAhead ? wanted : now + 1ns);
    const std::pair key{last, event.player};
    waiting.emplace(key, std::move(event));
    return last;
}

FrameResult ScheduledFrames::RunNext(Time due) {
    const Time end = grid.EndFor(due);
    while (!waiting.empty() && waiting.begin()->first.first <= end) {
        auto entry = waiting.extract(waiting.begin());
        Manager().FeedAt(entry.key().first, std::move(entry.mapped()));
    }
    return grid.RunNext(due);
}

}  // namespace tactus::detail
