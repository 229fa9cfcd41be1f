#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <tactus/net/protocol.hpp>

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

    /// Gives what its last player left of their allowance, so that connecting again buys no more.
    Allowance Take(int player, std::string secret);
    /// Only its owner can have it until `keptUntil`, and until the allowance is enough for a newcomer.
    void Leave(int player, Time keptUntil, const Allowance& left);
    /// As if nobody had ever had it.
    void Clear(int player) { At(player) = {}; }
    [[nodiscard]] std::size_t Taken() const;

private:
    struct Seat {
        std::string secret{};
        bool taken = false;
        Time keptUntil = Time::min();
        Allowance allowance{limits::clientBytesPerSecond};
    };

    Seat& At(int player) { return seats.at(static_cast<std::size_t>(player - 1)); }

    std::vector<Seat> seats;
};

}  // namespace tactus::detail
