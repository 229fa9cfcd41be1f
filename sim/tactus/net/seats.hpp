#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace tactus::detail {

/// Gives out player numbers. Each has a secret, with which its player can come back until another is given the seat.
class Seats {
public:
    using Time = std::chrono::nanoseconds;

    explicit Seats(std::size_t count) : seats(count) {}

    /// The player whose secret this is, whether or not the seat is taken.
    [[nodiscard]] std::optional<int> OwnerOf(const std::string& secret) const;
    /// A seat for a newcomer: one that has no owner, or else the one that has been open to others for longest.
    [[nodiscard]] std::optional<int> FindFree(Time now) const;

    void Take(int player, std::string secret) { At(player) = {std::move(secret), true}; }
    /// Until `keptUntil`, only its owner can have it.
    void Leave(int player, Time keptUntil);
    /// As if nobody had ever had it.
    void Clear(int player) { At(player) = {}; }
    [[nodiscard]] std::size_t Taken() const;

private:
    struct Seat {
        std::string secret{};
        bool taken = false;
        Time keptUntil = Time::min();
    };

    Seat& At(int player) { return seats.at(static_cast<std::size_t>(player - 1)); }

    std::vector<Seat> seats;
};

}  // namespace tactus::detail
