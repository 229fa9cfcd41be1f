#pragma once

#include <list>

#include <boost/test/unit_test.hpp>
#include <support/probe.hpp>

#include <tactus/net/guest.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/net/room.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::test {

/// Holds what is sent until the test carries it over.
struct Pipe : Link {
    void Send(std::string_view sent) override { bytes += sent; }
    [[nodiscard]] std::size_t Queued() const override { return bytes.size(); }
    void Close() override { closed = true; }

    std::string bytes;
    bool closed = false;
};

/// A server of the probe "a" and its clients, which do not predict and hear of everything at once.
struct RoomRig : ProbeRig {
    struct Peer {
        std::shared_ptr<Pipe> up = std::make_shared<Pipe>(), down = std::make_shared<Pipe>();
        Room::Id id = 0;
        /// Nothing for one whose bytes the test writes.
        std::optional<Guest> guest;
        bool reads = true;

        [[nodiscard]] std::uint64_t Hash() { return guest->Confirmed()->Hash(); }
    };

    void Open(RoomOptions options = {.keyframeEvery = 1s}) {
        a.fixedUpdate = [this](Probe& probe) {
            for (const Event& event : probe.Input(anyPlayer).Events()) {
                probe.value = 2 * probe.value + event.player;
                if (&probe == &Top() && event.text.size() < 100)
                    Note(std::to_string(probe.Tick()) + ':' + detail::DescribeEvent(event));
            }
        };

        manager.LoadScene("a");
        options.pacing.fps = Hz(50);
        options.log = [this](const std::string& line) { serverLog += line + '\n'; };
        room.emplace(manager, [bits = 0U]() mutable { return ++bits; }, std::move(options));
        room->Advance(now);
    }

    Peer& Connect() {
        Peer& peer = peers.emplace_back();
        peer.id = room->Connect(peer.down, "peer" + std::to_string(peers.size()), now);
        return peer;
    }
    Peer& Join(GuestOptions options = {}, const Game* other = nullptr) {
        Peer& peer = Connect();
        options.predicts = false;
        peer.guest.emplace(other != nullptr ? *other : game, peer.up, now, std::move(options));
        Carry();
        return peer;
    }
    /// One that has been let in, and then sends whatever the test says.
    Peer& JoinByHand(bool watches = false) {
        Peer& peer = Connect();
        Say(peer, detail::MakeGreeting() + detail::Encode(detail::Hello{.game = game.Name(), .watches = watches}));
        return peer;
    }
    void Say(Peer& peer, const std::string& bytes) { room->Receive(peer.id, bytes, now); }

    void Carry() {
        for (Peer& peer : peers) {
            Say(peer, std::exchange(peer.up->bytes, {}));
            if (peer.up->closed) room->Disconnect(peer.id);
            while (peer.reads && !peer.down->bytes.empty()) {
                const std::string bytes = std::exchange(peer.down->bytes, {});
                room->Drained(peer.id);
                if (!peer.guest) continue;
                peer.guest->Receive(bytes);
                Settle(peer);
            }
        }
    }

    void Settle(Peer& peer) const {
        while (peer.guest->Advance(now) == 0ns) {
        }
    }

    void Frames(int count) {
        for (; count > 0; --count) {
            room->Advance(now);
            room->Advance(now += 20ms);
            for (Peer& peer : peers) {
                if (peer.guest && peer.reads) Settle(peer);
            }
            Carry();
        }
    }

    [[nodiscard]] boost::test_tools::assertion_result Logged(const std::string& words) const {
        boost::test_tools::assertion_result result{serverLog.find(words) != std::string::npos};
        result.message() << "the log was:\n" << serverLog;
        return result;
    }

    std::chrono::nanoseconds now = 1h;

    std::string serverLog;
    std::optional<Room> room;
    std::list<Peer> peers;
};

}  // namespace tactus::test
