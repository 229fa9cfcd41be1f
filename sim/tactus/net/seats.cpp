#include <algorithm>
#include <utility>

#include <tactus/net/seats.hpp>
#include <tactus/net/token.hpp>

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

}  // namespace tactus::detail
