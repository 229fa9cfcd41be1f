#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/net/protocol.hpp>
#include <tactus/net/scene_output.hpp>
#include <tactus/replay/verdict.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

struct GuestOptions {
    std::string token{};
    std::string name{};
    /// From the GuestSeat of an earlier connection to the same room, to be that player again.
    std::string secret{};
    /// A watcher takes no seat, and predicts nothing.
    bool watches = false;
    bool predicts = true;
    /// The player's events take effect this much later, and that much less is predicted. At most 1 s.
    std::chrono::nanoseconds delay{};
    /// The picture waits when it is this far past what is confirmed. At most 5 s.
    std::chrono::nanoseconds window = 500ms;
    /// Called with what the scene emits from the instant of joining on. It may call Send and Leave.
    std::function<void(const SceneOutput& output)> onOutput{};
    /// Told why prediction is off (once for each cause), and when the guest differs from the server. The line is safe
    /// for a terminal. The callback must not call the guest.
    std::function<void(const std::string& line)> log{};
};

struct GuestSeat {
    /// 0 for a watcher.
    int player = 0;
    /// Whoever shows this to the room gets the seat.
    std::string secret;
    /// The room's instant when the guest joined.
    std::chrono::nanoseconds joinedAt{};
};

struct GuestStats {
    std::chrono::nanoseconds roundTrip{};
    /// How far the predicted instant is ahead of the room's.
    std::chrono::nanoseconds lead{};
    std::uint64_t sentEvents = 0;
    /// Events that the room did not apply at the instant that they were stamped with.
    std::uint64_t lateEvents = 0;
    /// Events that Send has accepted but not yet sent.
    std::uint64_t unsentEvents = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t framesRunAgain = 0;
    /// In frames.
    std::uint64_t longestRollback = 0;
    /// What in the scene keeps it from being predicted now; empty if nothing does.
    std::string obstacle{};
};

/// A player or watcher of a Room. It replays and checks the room's simulation, and shows a prediction that has its own
/// player's events at once. It has no socket and no clock: `now` is any steady reading.
class Guest {
public:
    using Time = std::chrono::nanoseconds;

    /// Says hello. The game must outlive it. Throws InputError for options out of range.
    Guest(const Game& game, std::shared_ptr<Link> link, Time now, GuestOptions options = {});
    Guest(const Guest&) = delete;
    Guest& operator=(const Guest&) = delete;
    ~Guest();

    /// Call Advance after received bytes or a disconnection. What came before the connection ended is still played.
    void Receive(std::string_view bytes);
    void Disconnect(std::string why);

    /// Does the next piece of work, such as one frame. Returns how long after `now` to call again, which is 0 while
    /// there is more. Throws InputError if the room refuses it or fails before there is a simulation; anything later is
    /// in the verdict.
    Time Advance(Time now);
    /// False, and nothing is sent, if the event is too large or too many wait. The event of a watcher is passed
    /// over, and before the game starts so is any that leaves nothing held, such as text. Throws as SceneManager::Feed
    /// does, and for a Join or a Leave.
    bool Send(const Event& event, Time now);
    /// Gives up the seat, and closes the link.
    void Leave();
    [[nodiscard]] bool IsOver() const;
    /// It is over because the connection broke, stalled or was too slow, so it makes sense to join again.
    [[nodiscard]] bool IsLost() const;

    /// The simulation to draw. It is null at first, and any Advance may make it another.
    [[nodiscard]] const SceneManager* Shown() const;
    /// The room's simulation, as far as it has been heard of; null at first.
    [[nodiscard]] const SceneManager* Confirmed() const;
    /// Whether the confirmed simulation has matched the room's hash in every frame.
    [[nodiscard]] const Verdict& GetVerdict() const;
    /// Nothing until the room has admitted this guest.
    [[nodiscard]] const std::optional<GuestSeat>& Seat() const;
    /// Nothing unless the game is waiting for players.
    [[nodiscard]] std::optional<Lobby> Waiting() const;
    [[nodiscard]] GuestStats Stats() const;

private:
    class Client;
    std::unique_ptr<Client> client;
};

}  // namespace tactus
