#pragma once

#include <deque>
#include <memory>

#include <tactus/core/limits.hpp>
#include <tactus/net/link.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus::detail {

struct GuestOptions {
    std::string token{};
    std::string name{};
    bool watches = false;
    /// Each is sent once the game has gone that far past where it was when this client joined.
    std::shared_ptr<const EventList> script = std::make_shared<EventList>();
    /// It leaves once the game has gone this far past there.
    std::chrono::nanoseconds stay = limits::timelineEnd;
};

/// The client's side of the protocol: it runs the server's simulation from the stream, and checks it. It has no socket
/// and no clock. If the server refuses it or fails before there is a simulation, a call throws InputError; anything
/// later is in the verdict.
class Guest {
public:
    using Time = std::chrono::nanoseconds;

    /// Says hello. Throws InputError for a name or a script that no server takes.
    Guest(const Game& game, GuestOptions given, std::shared_ptr<Link> link, Time now);

    void Receive(std::string_view bytes) { reader.Push(bytes); }
    /// Acts on one message or record that has come; false if there was none.
    bool Step(Time now);
    /// Call several times a second.
    void Patrol(Time now);
    /// The connection has ended, and Step has nothing left.
    void Disconnect(const std::string& why);
    void Leave();

    /// False, and nothing is sent, if the event is too large or too many wait. The event of a watcher, and any but a
    /// Resize before the game starts, is passed over.
    bool Send(const Event& event, Time now);

    [[nodiscard]] bool IsOver() const { return over; }
    /// Null until the first keyframe has come.
    [[nodiscard]] Replayer* Replica() { return hasKeyframe ? &*replayer : nullptr; }
    /// Nothing until the server has let it in.
    [[nodiscard]] const std::optional<Welcome>& Seat() const { return welcome; }
    /// Nothing unless the game is waiting for players.
    [[nodiscard]] const std::optional<Lobby>& Waiting() const { return lobby; }
    [[nodiscard]] std::size_t UnsentEvents() const { return options.script->Count() - scripted + outbox.size(); }

private:
    void Handle(NetMessage message);
    void Apply(Record record);
    void SendWhatIsDue(Time now);
    void Fail(const std::string& why);

    const Game& game;
    GuestOptions options;
    std::shared_ptr<Link> link;
    MessageReader reader{limits::serverMessageBytes};
    RecordingDecoder decoder;
    std::optional<Replayer> replayer;
    std::optional<Welcome> welcome;
    std::optional<Lobby> lobby;
    /// Half of what the server allows, since the network may bunch messages up.
    Allowance allowance{limits::clientBytesPerSecond / 2};
    std::deque<std::string> outbox;
    std::size_t scripted = 0;
    std::size_t frameEventBytes = 0;
    Time lastHeard;
    Time lastSent;
    bool hasKeyframe = false;
    bool started = false;
    bool over = false;
};

}  // namespace tactus::detail
