#include <boost/test/unit_test.hpp>
#include <session/net/prediction_rig.hpp>

namespace tactus::test {

BOOST_FIXTURE_TEST_SUITE(lead, PredictionRig)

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

BOOST_AUTO_TEST_CASE(a_game_that_waited_for_its_players_starts_with_its_lead) {
    Peer& kim = Open({.playersToStart = 2}).Join({200ms});
    model->Run(1s);
    BOOST_TEST((kim.guest->Waiting() == Lobby{1, 2}));
    model->Join({20ms});
    while (kim.guest->Shown()->Now() == 0ns) model->Run(1ms);
    BOOST_TEST(AheadMs(kim) >= 200);
    BOOST_TEST(Watch(kim, 2s).stride == 20);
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
    BOOST_TEST(kim.guest->IsLost());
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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
