#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <list>

#include <tactus/math/rng.hpp>
#include <tactus/net/guest.hpp>
#include <tactus/net/room.hpp>

namespace tactus::test {

/// A room and its guests on a network that is only arithmetic. Time jumps from one thing that happens to the next, and
/// all that is left to chance comes from the seed.
class NetworkModel {
public:
    using Time = std::chrono::nanoseconds;

    /// Each way, a message takes half the round trip, give or take up to the jitter. None overtakes another.
    struct Route {
        Time roundTrip{};
        Time jitter{};
        /// Nothing arrives before this; then all that was held up does.
        Time stalledUntil{};
        /// 0 for no limit.
        std::int64_t bytesPerSecond = 0;
    };

    class Wire final : public Link {
    public:
        Wire(NetworkModel& model, const Route& route) : model(model), route(route) {}

        void Send(std::string_view bytes) override {
            if (!bytes.empty()) Put(bytes);
        }
        [[nodiscard]] std::size_t Queued() const override { return 0; }
        void Close() override { Put({}); }

        [[nodiscard]] Time NextArrival() const {
            return packets.empty() ? Time::max() : std::max(packets.front().first, route.stalledUntil);
        }
        /// Empty for the end of the connection.
        std::string Take() {
            std::string bytes = std::move(packets.front().second);
            packets.pop_front();
            return bytes;
        }

    private:
        void Put(std::string_view bytes) {
            const Time jitter{model.rng.Int(-route.jitter.count(), route.jitter.count())};
            last = std::max(last, model.now + std::max(route.roundTrip / 2 + jitter, Time{}));
            if (route.bytesPerSecond > 0) last += Time{1s} * std::ssize(bytes) / route.bytesPerSecond;
            packets.emplace_back(last, bytes);
        }

        NetworkModel& model;
        const Route& route;
        std::deque<std::pair<Time, std::string>> packets;
        Time last{};
    };

    struct Peer {
        Route route;
        std::shared_ptr<Wire> up{}, down{};
        Room::Id id = 0;
        std::optional<Guest> guest{};
        /// Of its own clock, against the server's.
        double clockRate = 1;
        Time frozenUntil{};
        Time wake{};
        std::vector<SceneOutput> outputs{};
        std::string log{};
    };

    NetworkModel(SceneManager& manager, RoomOptions options, std::uint64_t seed)
        : rng(seed),
          game(manager.GetGame()),
          room(manager, [this] { return static_cast<std::uint32_t>(rng.Next()); }, std::move(options)) {}

    Peer& Join(const Route& route, GuestOptions options = {}, double clockRate = 1, const Game* ownGame = nullptr) {
        Peer& peer = peers.emplace_back(route);
        peer.clockRate = clockRate;
        peer.wake = now;
        peer.up = std::make_shared<Wire>(*this, peer.route);
        peer.down = std::make_shared<Wire>(*this, peer.route);
        options.onOutput = [&peer](const SceneOutput& output) { peer.outputs.push_back(output); };
        options.log = [&peer](const std::string& line) { peer.log += line + '\n'; };
        peer.id = room.Connect(peer.down, "peer" + std::to_string(peers.size()), now);
        peer.guest.emplace(ownGame != nullptr ? *ownGame : game, peer.up, Reading(peer), std::move(options));
        return peer;
    }

    void Send(Peer& peer, const Event& event) const { peer.guest->Send(event, Reading(peer)); }
    void Tap(Peer& peer, Key key) const {
        Send(peer, Event::Press(key));
        Send(peer, Event::Release(key));
    }

    void Run(Time span) {
        const Time end = now + span;
        for (Time next = NextDue(); next <= end; next = NextDue()) {
            now = std::max(now, next);
            RunServer();
            for (Peer& peer : peers) {
                if (NextDue(peer) <= now) aroundGuest([&] { RunGuest(peer); });
            }
        }
        now = end;
    }

    /// Ends the game, and lets every guest hear of it.
    void Finish() {
        room.Finish();
        Run(5s);
    }

    Time now{};
    Rng rng;
    const Game& game;
    std::list<Peer> peers;
    Room room;
    Time serverFrozenUntil{};
    /// Must call the guest's work, and may measure it.
    std::function<void(const std::function<void()>&)> aroundGuest = [](const auto& work) { work(); };

private:
    /// Each guest's clock has an origin of its own.
    [[nodiscard]] Time Reading(const Peer& peer) const {
        return 1h * static_cast<int>(peer.id) + std::chrono::duration_cast<Time>(now * peer.clockRate);
    }

    [[nodiscard]] static Time NextDue(const Peer& peer) {
        return std::max(std::min(peer.wake, peer.down->NextArrival()), peer.frozenUntil);
    }

    [[nodiscard]] Time NextDue() const {
        Time server = roomWake;
        Time guests = Time::max();
        for (const Peer& peer : peers) {
            server = std::min(server, peer.up->NextArrival());
            guests = std::min(guests, NextDue(peer));
        }
        return std::min(std::max(server, serverFrozenUntil), guests);
    }

    void RunServer() {
        if (now < serverFrozenUntil) return;
        for (Peer& peer : peers) {
            while (peer.up->NextArrival() <= now) {
                const std::string bytes = peer.up->Take();
                bytes.empty() ? room.Disconnect(peer.id) : room.Receive(peer.id, bytes, now);
            }
        }
        if (roomWake > now) return;
        const std::optional<Time> wait = room.Advance(now);
        roomWake = wait ? now + *wait : Time::max();
        if (!wait) room.Finish();
    }

    void RunGuest(Peer& peer) const {
        while (peer.down->NextArrival() <= now) {
            const std::string bytes = peer.down->Take();
            bytes.empty() ? peer.guest->Disconnect("it was closed") : peer.guest->Receive(bytes);
        }
        peer.wake = Time::max();
        Time wait{};
        while (wait == Time{}) wait = peer.guest->Advance(Reading(peer));
        if (!peer.guest->IsOver()) peer.wake = now + std::chrono::ceil<Time>(wait / peer.clockRate);
    }

    Time roomWake{};
};

}  // namespace tactus::test
