#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include <tactus/frames/frame_grid.hpp>

namespace tactus::detail {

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
