#pragma once

#include <functional>
#include <string>
#include <utility>

#include <tactus/net/room.hpp>
#include <tactus/session/overlay.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// A room's simulation, as a player at the server sees it: with no delay, and nothing to predict. Whoever runs the room
/// tells it what has happened.
class HostedSession final : public Session {
public:
    /// Takes a seat. `stop` must end the game, and lead to End.
    HostedSession(Room& room, const SceneManager& manager, const std::string& name, std::function<void()> stop)
        : room(room), manager(manager), player(room.AddLocalPlayer(name)), stop(std::move(stop)) {}

    void NoteFrame() { changed = true; }
    /// A line of the room's log.
    void Note(std::string line);
    void End() { over = true; }

    std::optional<Time> Advance(Time /*now*/) override { return std::nullopt; }
    void Take(const Event& event, Time now) override;
    void Leave() override { stop(); }

    bool TakeChange(Time /*now*/) override { return std::exchange(changed, false); }
    [[nodiscard]] bool IsOver() const override { return over; }
    void DrawOverlay(Canvas& canvas) override;
    [[nodiscard]] const SceneManager& Manager() override { return manager; }

private:
    Room& room;
    const SceneManager& manager;
    int player;
    std::function<void()> stop;
    Notice notice;
    bool showsClocks = false;
    bool changed = true;
    bool over = false;
};

}  // namespace tactus::detail
