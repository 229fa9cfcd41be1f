#include <cmath>

#include <boost/test/unit_test.hpp>
#include <net/network_model.hpp>
#include <support/probe.hpp>
#include <support/refusal.hpp>

#include <tactus/net/protocol.hpp>

namespace tactus::test {
namespace {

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

    static double ValueOf(const SceneManager* shown) {
        return dynamic_cast<const Probe&>(*shown->GetCurrentScene()).value;
    }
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

struct HalfDeclared : Scene {
    void Start() override {}
    void FixedUpdate() override { shown = ++hidden; }

    int shown = 0, hidden = 0;
    TACTUS_STATE(HalfDeclared, Scene, shown)
};

struct Undeclared : Scene {
    void Start() override {}
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(prediction, PredictionRig)

BOOST_AUTO_TEST_CASE(a_players_own_key_shows_in_the_next_frame_and_nothing_is_run_again) {
    Peer& kim = Open().Join({200ms});
    model->Run(2s);
    const GuestStats before = kim.guest->Stats();
    BOOST_TEST(Ms(before.roundTrip) == 200);
    BOOST_TEST(Ms(before.lead) == 104, boost::test_tools::tolerance(0.01));
    model->Tap(kim, Key::X);
    model->Run(20ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 1);
    BOOST_TEST(ValueOf(&manager) == 0);
    model->Run(1s);
    BOOST_TEST(Ms(applied.back().at) == 2104, boost::test_tools::tolerance(0.001));
    BOOST_TEST(kim.guest->Stats().rollbacks == before.rollbacks);
    BOOST_TEST(kim.guest->Stats().lateEvents == 0U);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(without_prediction_a_key_takes_a_round_trip) {
    Peer& kim = Open().Join({200ms}, {.predicts = false});
    model->Run(2001ms);
    model->Tap(kim, Key::X);
    model->Run(218ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 0);
    model->Run(1ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 1);
}

BOOST_AUTO_TEST_CASE(a_delay_shortens_the_lead_by_as_much_and_puts_the_key_off) {
    Peer& kim = Open().Join({200ms}, {.delay = 60ms});
    model->Run(2s);
    BOOST_TEST(Ms(kim.guest->Stats().lead) == 44, boost::test_tools::tolerance(0.02));
    model->Tap(kim, Key::X);
    model->Run(60ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 0);
    model->Run(20ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 1);
    model->Run(1s);
    BOOST_TEST(kim.guest->Stats().lateEvents == 0U);
}

BOOST_AUTO_TEST_CASE(anothers_keys_cost_one_rollback_which_keeps_the_players_own) {
    Peer& kim = Open().Join({200ms});
    Peer& lee = model->Join({200ms});
    model->Run(2s);
    const GuestStats before = kim.guest->Stats();
    model->Tap(lee, Key::X);
    model->Run(100ms);
    model->Tap(kim, Key::X);
    model->Run(40ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 1);
    model->Run(100ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 21);
    BOOST_TEST(ValueOf(kim.guest->Confirmed()) == 2);
    BOOST_TEST(kim.guest->Stats().rollbacks == before.rollbacks + 1);
    // The frames of a round trip.
    BOOST_TEST(kim.guest->Stats().framesRunAgain - before.framesRunAgain == 10U);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(logic_in_update_is_predicted_on_the_servers_frames) {
    a.update = [](Probe& probe) { probe.value += 1; };
    Peer& kim = Open().Join({200ms});
    model->Run(3s);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == Ms(kim.guest->Shown()->Now()) / 20);
    BOOST_TEST(AheadMs(kim) >= 200);
    BOOST_TEST(kim.log == "");
}

BOOST_AUTO_TEST_CASE(a_game_that_waited_for_its_players_starts_with_its_lead) {
    Peer& kim = Open({.playersToStart = 2}).Join({200ms});
    model->Run(1s);
    BOOST_TEST((kim.guest->Waiting() == Lobby{1, 2}));
    model->Join({20ms});
    while (kim.guest->Shown()->Now() == 0ns) model->Run(1ms);
    BOOST_TEST(AheadMs(kim) >= 200);
    BOOST_TEST(Watch(kim, 2s).stride == 20);
}

BOOST_AUTO_TEST_CASE(a_picture_that_waits_at_the_window_is_still_corrected) {
    Peer& kim = Open().Join({200ms}, {.window = 100ms});
    model->Run(200ms);
    Peer& lee = model->Join({20ms});
    model->Run(2s);
    BOOST_TEST(AheadMs(kim) <= 100);
    model->Tap(lee, Key::X);
    model->Run(40ms);
    // The frame with that key is on its way to Kim, and no other follows it.
    model->serverFrozenUntil = model->now + 1s;
    kim.route.stalledUntil = model->now + 500ms;
    model->Run(200ms);
    const auto waitingAt = kim.guest->Shown()->Now();
    model->Run(299ms);
    BOOST_TEST((kim.guest->Shown()->Now() == waitingAt));
    BOOST_TEST(AheadMs(kim) == 100);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 0);
    model->Run(21ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 2);
    BOOST_TEST(AheadMs(kim) == 100);
}

BOOST_AUTO_TEST_CASE(a_full_window_rolls_back_for_a_correction_that_brings_no_frame) {
    Peer& kim = Open().Join({200ms});
    model->Run(2s);
    model->serverFrozenUntil = model->now + 2s;
    model->Send(kim, Event::Press(Key::X));
    model->Run(1s);
    BOOST_TEST(AheadMs(kim) == 500);
    const std::uint64_t rollbacks = kim.guest->Stats().rollbacks;
    kim.guest->Receive(detail::Encode(detail::Acknowledgement{kim.guest->Shown()->Now() + 1s}));
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 1);
    model->Run(40ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 0);
    BOOST_TEST(AheadMs(kim) == 500);
    BOOST_TEST(kim.guest->Stats().rollbacks == rollbacks + 1);
}

BOOST_AUTO_TEST_CASE(a_player_who_drops_with_a_key_held_lets_go_at_one_instant_for_all) {
    a.fixedUpdate = [](Probe& probe) { probe.value += probe.Input(3).Held(Key::X) ? 1 : 0; };
    Peer& kim = Open().Join({40ms});
    model->Join({300ms});
    model->Run(200ms);
    Peer& third = model->Join({100ms});
    model->Run(2s);
    model->Send(third, Event::Press(Key::X));
    model->Run(1s);
    BOOST_TEST(ValueOf(kim.guest->Shown()) > ValueOf(&manager));
    model->room.Disconnect(third.id);
    const auto droppedAt = manager.Now();
    model->peers.pop_back();
    model->Run(1s);
    BOOST_TEST((applied.back().kind == Event::Kind::Leave && applied.back().at == droppedAt + 1ns));
    const double steps = static_cast<double>(droppedAt / 20ms - applied.rbegin()[1].at / 20ms);
    for (const Peer& peer : model->peers) BOOST_TEST(ValueOf(peer.guest->Shown()) == steps);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(each_tap_is_seen_once_and_in_order_as_the_round_trip_changes) {
    Peer& kim = Open().Join({40ms});
    model->Run(2s);
    onPress = [](Probe& probe, const Event& event) { probe.Emit("tap", std::string{KeyName(event.key)}); };
    for (const auto& [roundTrip, key] : {std::pair{40ms, Key::A}, {300ms, Key::B}, {20ms, Key::C}}) {
        kim.route.roundTrip = roundTrip;
        model->Tap(kim, key);
        BOOST_TEST(Watch(kim, 4s).stride == 20);
        BOOST_TEST(Ms(kim.guest->Stats().lead) == Ms(roundTrip) / 2 + 4, boost::test_tools::tolerance(0.1));
    }
    std::string keys;
    for (const Event& event : applied) keys += event.kind == Event::Kind::Press ? KeyName(event.key) : "";
    BOOST_TEST(keys == "abc");
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 111);
    BOOST_TEST(Heard(kim) == "PCPCPC");
    BOOST_TEST(kim.guest->Stats().lateEvents == 2U);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(a_guest_whose_clock_is_off_keeps_its_lead_and_catches_up_after_a_freeze) {
    Open();
    for (const double rate : {0.98, 1.02}) {
        Peer& peer = model->Join({200ms}, {}, rate);
        model->Run(2s);
        const auto expectLead = [&](std::chrono::nanoseconds span) {
            const Watched watched = Watch(peer, span);
            BOOST_TEST(watched.least >= 100 - 20);
            BOOST_TEST(watched.most <= 100 + 40);
            BOOST_TEST(watched.stride == 20);
        };
        expectLead(20s);
        peer.frozenUntil = model->now + 3s;
        model->Run(6s);
        expectLead(2s);
    }
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(a_guest_that_freezes_for_too_long_is_dropped_with_a_reason) {
    Peer& kim = Open().Join({200ms});
    model->Run(1s);
    kim.frozenUntil = model->now + 11s;
    model->Run(12s);
    BOOST_TEST(kim.guest->GetVerdict().notes.at(0) == "the server dropped this client: it was silent for 10s");
}

BOOST_AUTO_TEST_CASE(the_lead_comes_back_after_a_stalled_network_and_after_a_stalled_server) {
    Peer& kim = Open().Join({200ms});
    model->Run(2s);
    kim.route.stalledUntil = model->now + 2s;
    model->Run(2300ms);
    BOOST_TEST(Watch(kim, 2s).most <= 100 + 40);
    model->serverFrozenUntil = model->now + 3s;
    model->Run(7s);
    BOOST_TEST(AheadMs(kim) <= 220);
    model->Tap(kim, Key::X);
    model->Run(20ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 1);
    model->Run(1s);
    BOOST_TEST(kim.guest->Stats().lateEvents == 0U);
}

BOOST_AUTO_TEST_CASE(a_fast_server_is_led_by_as_much_more_of_its_timeline) {
    Peer& kim = Open({.pacing = {.speed = 2}}).Join({200ms});
    model->Run(2s);
    model->Tap(kim, Key::X);
    model->Run(1s);
    BOOST_TEST(Ms(applied.back().at) == 2 * 2104, boost::test_tools::tolerance(0.001));
    BOOST_TEST(kim.guest->Stats().lateEvents == 0U);
}

BOOST_AUTO_TEST_CASE(an_output_is_predicted_and_then_confirmed_or_cancelled_or_comes_unforeseen) {
    // Only the first to press gets the prize.
    onPress = [](Probe& probe, const Event& event) {
        if (probe.value < 10) probe.Emit("prize", event.player);
    };
    Peer& kim = Open().Join({200ms});
    Peer& lee = model->Join({200ms});
    Peer& watcher = model->Join({200ms}, {.watches = true});
    model->Run(2s);
    model->Tap(lee, Key::X);
    model->Run(40ms);
    model->Tap(kim, Key::X);
    model->Run(1s);
    BOOST_TEST(Heard(lee) == "PC");
    BOOST_TEST(Heard(kim) == "PUX");
    BOOST_TEST(kim.outputs[0].value + kim.outputs[1].value + kim.outputs[2].value == "121");
    BOOST_TEST(Heard(watcher) == "U");
}

BOOST_AUTO_TEST_CASE(an_output_that_a_rollback_moves_is_heard_once) {
    // A press puts the bell off by 12 steps, which is past all that has been predicted.
    a.update = [](Probe& probe) {
        if (probe.Tick() == (probe.value == 0 ? 112 : 124)) probe.Emit("bell", "");
    };
    Peer& kim = Open().Join({200ms});
    Peer& lee = model->Join({200ms});
    model->Run(2s);
    model->Tap(lee, Key::X);
    model->Run(160ms);
    BOOST_TEST(Heard(kim) == "P");
    model->Run(2s);
    BOOST_TEST(Heard(kim) == "PC");
}

BOOST_AUTO_TEST_CASE(a_guest_hears_of_the_start_only_if_it_was_there) {
    a.start = [](Probe& probe) { probe.Emit("music", "on"); };
    a.update = [](Probe& probe) {
        if (probe.Tick() == 10) probe.Emit("music", "off");
    };
    Peer& first = Open({.playersToStart = 1}).Join({20ms}, {.predicts = false});
    model->Run(1s);
    Peer& late = model->Join({20ms});
    model->Run(1s);
    BOOST_TEST(Heard(first) == "UU");
    BOOST_TEST(Heard(late) == "");
}

BOOST_AUTO_TEST_CASE(a_predicted_quit_or_exception_only_stops_the_prediction) {
    // Either is fatal unless the other player has pressed a key just before.
    for (const bool quits : {true, false}) {
        PredictionRig rig;
        rig.onPress = [quits](Probe& probe, const Event& /*event*/) {
            if (probe.value == 1) quits ? probe.Quit() : throw std::runtime_error{"too soon"};
        };
        Peer& kim = rig.Open().Join({200ms});
        Peer& lee = rig.model->Join({200ms});
        rig.model->Run(2s);
        rig.model->Tap(lee, Key::X);
        rig.model->Run(40ms);
        rig.model->Tap(kim, Key::X);
        rig.model->Run(40ms);
        BOOST_TEST(kim.guest->Shown() == kim.guest->Confirmed());
        rig.model->Run(200ms);
        BOOST_TEST(AheadMs(kim) >= 200);
        BOOST_TEST(ValueOf(kim.guest->Shown()) == 21);
        rig.ExpectAllAgree();
    }
}

BOOST_AUTO_TEST_CASE(while_the_state_cannot_be_saved_the_confirmed_one_is_shown_and_that_is_said_once) {
    onPress = [](Probe& probe, const Event& /*event*/) { probe.After(1s, [] {}); };
    Peer& kim = Open().Join({200ms});
    for (int round = 0; round < 2; ++round) {
        model->Run(2s);
        BOOST_TEST(AheadMs(kim) >= 200);
        BOOST_TEST(kim.guest->Stats().obstacle == "");
        model->Tap(kim, Key::X);
        model->Run(500ms);
        BOOST_TEST(kim.guest->Shown() == kim.guest->Confirmed());
        BOOST_TEST(kim.guest->Stats().obstacle.starts_with("the state cannot be saved"));
    }
    BOOST_TEST(std::ranges::count(kim.log, '\n') == 1, kim.log);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(callbacks_of_many_objects_are_one_cause) {
    struct Fuse : GameObject {
        void Start() override {
            After(100ms, [this] { Destroy(); });
        }
        TACTUS_STATE(Fuse, GameObject)
    };
    game.AddObject<Fuse>("fuse");
    onPress = [](Probe& probe, const Event& /*event*/) { probe.Spawn<Fuse>(); };
    Peer& kim = Open().Join({200ms});
    for (int round = 0; round < 3; ++round) {
        model->Run(2s);
        model->Tap(kim, Key::X);
    }
    BOOST_TEST(std::ranges::count(kim.log, '\n') == 1, kim.log);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(a_busy_player_is_not_taken_for_a_flood_after_a_stall) {
    Peer& kim = Open().Join({200ms});
    model->Run(1s);
    kim.route.stalledUntil = model->now + 5s;
    for (int sent = 0; sent < 1500; ++sent) {
        model->Send(kim, Event::Message("stick", std::string(40, 'x')));
        model->Run(4ms);
    }
    model->Run(5s);
    BOOST_TEST(!kim.guest->IsOver(), log);
    BOOST_TEST(std::ranges::count(applied, Event::Kind::Message, &Event::kind) == 1500);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(no_output_is_confirmed_from_the_frame_that_differs_on) {
    ProbeRig broken;
    a.fixedUpdate = [](Probe& probe) {
        if (probe.Tick() == 136) probe.Emit("prize", "earned");
    };
    broken.a.fixedUpdate = [this](Probe& probe) {
        a.fixedUpdate(probe);
        probe.value += probe.Tick() == 137 ? 1 : 0;
        if (probe.Tick() == 137 || probe.Tick() == 150) probe.Emit("prize", "false");
    };
    Peer& kim = Open({.keyframeEvery = 4s}).Join({200ms}, {}, 1, &broken.game);
    model->Run(3500ms);
    BOOST_TEST(!kim.guest->IsOver());
    BOOST_TEST(Heard(kim) == "PPCX");
    BOOST_TEST(kim.log == "differs from the server since frame 137\n");
    // The guest must end before its game does.
    model.reset();
}

BOOST_AUTO_TEST_CASE(state_that_is_not_declared_ends_the_prediction_and_is_no_desync) {
    for (const auto& [scene, words] : {std::pair{"half", "ran differently"}, {"undeclared", "TACTUS_STATE"}}) {
        PredictionRig rig;
        rig.game.AddScene<HalfDeclared>("half");
        rig.game.AddScene<Undeclared>("undeclared");
        Peer& kim = rig.Open({}, scene).Join({200ms});
        rig.model->Run(2s);
        BOOST_TEST(kim.guest->Shown() == kim.guest->Confirmed());
        BOOST_TEST(kim.log.find(words) != std::string::npos, kim.log);
        BOOST_TEST(std::ranges::count(kim.log, '\n') == 1);
        rig.ExpectAllAgree();
    }
}

BOOST_AUTO_TEST_CASE(a_scene_that_differs_is_reported_at_its_frame_once_that_is_confirmed) {
    ProbeRig broken;
    broken.a.fixedUpdate = [](Probe& probe) { probe.value += probe.Tick() == 137 ? 1 : 0; };
    Peer& kim = Open({.keyframeEvery = 4s}).Join({200ms}, {}, 1, &broken.game);
    model->Run(137 * 20ms + 99ms);
    BOOST_TEST(ValueOf(kim.guest->Shown()) == 1);
    BOOST_TEST((kim.guest->GetVerdict().kind == Verdict::Kind::Same));
    model->Run(2s);
    BOOST_TEST((kim.guest->IsOver() && kim.guest->GetVerdict().kind == Verdict::Kind::Differs));
    BOOST_TEST(kim.guest->GetVerdict().frame == 137U);
    BOOST_TEST(kim.guest->GetVerdict().fields.at(0).path == "value");
    // The guest must end before its game does.
    model.reset();
}

BOOST_AUTO_TEST_CASE(a_player_at_the_server_acts_at_once_and_counts_towards_the_start) {
    Open({.playersToStart = 2});
    BOOST_TEST(model->room.AddLocalPlayer("Kim") == 1);
    Peer& lee = model->Join({200ms});
    model->Run(1105ms);
    model->room.Feed(Event::Press(Key::X), model->now);
    model->Run(15ms);
    BOOST_TEST(ValueOf(&manager) == 1);
    BOOST_TEST(applied.at(0).name == "Kim");
    BOOST_TEST(lee.guest->Seat()->player == 2);
    ExpectAllAgree();
}

BOOST_AUTO_TEST_CASE(options_out_of_range_and_events_that_are_not_a_guests_are_refused) {
    CHECK_BAD_INPUT(Open({.playersToStart = 3, .mostPlayers = 2}), "more players than it has seats");
    PredictionRig rig;
    Peer& kim = rig.Open().Join({});
    CHECK_REFUSED(rig.model->Send(kim, Event::Leave()), "only the room");
    CHECK_BAD_INPUT(rig.model->Join({}, {.delay = 1001ms}), "from 0 to 1s");
    CHECK_BAD_INPUT(rig.model->Join({}, {.window = 6s}), "from 0 to 5s");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
