#pragma once

#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tactus/net/protocol.hpp>
#include <tactus/pacing/frame_loop.hpp>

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

/// What a player holds while the game waits to start: keys, controls, and the mouse and the screen as they last were.
class HeldInput {
public:
    /// False for an event that leaves nothing held, such as text.
    static bool Concerns(const Event& event);
    void Take(const Event& event);

    /// The events that lead to it.
    std::vector<Event> events;
};

/// A server's frames, and the players' events that wait for them. Events of one instant arrive by player, and each
/// player's in the order that they were added.
class ScheduledFrames final : public FrameSource {
public:
    using Time = std::chrono::nanoseconds;

    ScheduledFrames(SceneManager& manager, const Pacing& pacing) : grid(manager, pacing) {}

    /// Returns the event's instant: the wanted one if that is still to come and within the limit, and else the next;
    /// but none before that of the same player's last event.
    Time Add(Event event, Time wanted = {});

    [[nodiscard]] SceneManager& Manager() override { return grid.Manager(); }
    [[nodiscard]] std::optional<Time> NextEnd() const override { return grid.NextEnd(); }
    FrameResult RunNext(Time due) override;

private:
    FrameGrid grid;
    /// By instant and player.
    std::multimap<std::pair<Time, int>, Event> waiting;
    std::array<Time, limits::players + 1> lastOfPlayer{};
};

}  // namespace tactus::detail
