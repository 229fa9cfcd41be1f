#include <boost/test/unit_test.hpp>
#include <session/net/prediction_rig.hpp>
#include <support/refusal.hpp>

#include <tactus/net/protocol.hpp>

namespace tactus::test {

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
