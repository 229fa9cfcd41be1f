#pragma once

#include <cmath>

#include <boost/test/unit_test.hpp>
#include <session/net/network_model.hpp>
#include <support/probe.hpp>

namespace tactus::test {

/// The probe "a" on a modelled network, with a frame and a step every 20 ms. Each press adds a digit to its value: the
/// player's number.
struct PredictionRig : ProbeRig, Observer {
    using Peer = NetworkModel::Peer;

    PredictionRig() {
        a.fixedUpdate = [this](Probe& probe) {
            for (const Event& event : probe.Input(anyPlayer).Events()) {
                if (event.kind != Event::Kind::Press) continue;
                probe.value = std::fmod(10 * probe.value + event.player, 1e12);
                if (onPress) onPress(probe, event);
            }
        };
    }

    NetworkModel& Open(RoomOptions options = {}, const char* scene = "a") {
        manager.LoadScene(scene);
        manager.Attach(*this);
        options.pacing.fps = Hz(50);
        options.log = [this](const std::string& line) { Note(line); };
        return model.emplace(manager, std::move(options), 1);
    }

    void OnEvent(const Event& event) override { applied.push_back(event); }

    static double ValueOf(const SceneManager* shown) { return shown->GetScene<Probe>().value; }
    static double AheadMs(const Peer& peer) { return Ms(peer.guest->Shown()->Now() - peer.guest->Confirmed()->Now()); }
    /// "P" for predicted, "C" for confirmed, "U" for confirmed and unforeseen, and "X" for cancelled.
    static std::string Heard(const Peer& peer) {
        std::string letters;
        for (const SceneOutput& output : peer.outputs) {
            const bool isConfirmed = output.status == SceneOutput::Status::Confirmed;
            letters += isConfirmed ? (output.IsNew() ? 'U' : 'C') : (output.IsNew() ? 'P' : 'X');
        }
        return letters;
    }

    /// The least and the most that the picture is ahead of the server's wall clock, and its longest stride, in ms.
    struct Watched {
        double least = 1e9, most = -1e9, stride = 0;
    };
    Watched Watch(const Peer& peer, std::chrono::nanoseconds span) {
        Watched watched;
        for (auto left = span; left > 0ns; left -= 1ms) {
            const auto before = peer.guest->Shown()->Now();
            model->Run(1ms);
            const auto after = peer.guest->Shown()->Now();
            watched.stride = std::max(watched.stride, std::abs(Ms(after - before)));
            if (after == before) continue;
            watched.least = std::min(watched.least, Ms(after - model->now));
            watched.most = std::max(watched.most, Ms(after - model->now));
        }
        return watched;
    }

    void ExpectAllAgree() {
        model->Finish();
        for (const Peer& peer : model->peers) {
            BOOST_TEST(peer.guest->GetVerdict().ToText().starts_with("the same"), peer.guest->GetVerdict().ToText());
            BOOST_TEST(peer.guest->Shown()->Hash() == manager.Hash());
        }
    }

    std::function<void(Probe&, const Event&)> onPress;
    std::vector<Event> applied;
    std::optional<NetworkModel> model;
};

}  // namespace tactus::test
