#include <boost/test/unit_test.hpp>
#include <session/net/prediction_rig.hpp>

namespace tactus::test {

BOOST_FIXTURE_TEST_SUITE(outputs, PredictionRig)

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

BOOST_AUTO_TEST_CASE(a_wrong_prediction_is_not_matched_with_a_real_output_after_a_stall) {
    // The first press shoots unless the other player has pressed before it. The other player's second press shoots.
    onPress = [](Probe& probe, const Event& /*event*/) {
        if (probe.value == 1 || probe.value == 212) probe.Emit("shot", "");
    };
    Peer& kim = Open().Join({200ms});
    Peer& lee = model->Join({200ms});
    model->Run(2s);
    model->Tap(lee, Key::X);
    model->Run(40ms);
    model->Tap(kim, Key::X);
    model->Run(30ms);
    kim.frozenUntil = model->now + 3500ms;
    model->Run(3s);
    model->Tap(lee, Key::X);
    model->Run(2s);
    BOOST_TEST(Heard(kim) == "PXU");
}

BOOST_AUTO_TEST_CASE(any_guest_hears_each_output_from_its_joining_once_and_none_from_before) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Rng random{seed};
        PredictionRig rig;
        rig.a.update = [](Probe& probe) {
            if (probe.Tick() % 3 == 0) probe.Emit("tick", probe.Tick());
        };
        Peer& first = rig.Open({.keyframeEvery = 4s}).Join({50ms});
        NetworkModel& network = *rig.model;
        network.Run(1ms * random.Int(100, 7000));
        Peer& late =
            network.Join({1ms * random.Int(0, 400), 1ms * random.Int(0, 30)}, {.predicts = random.Chance(0.8)});
        if (random.Chance(0.5)) late.route.bytesPerSecond = 4000;
        for (int round = 0; round < 20; ++round) {
            if (random.Chance(0.15)) late.route.stalledUntil = network.now + 1ms * random.Int(0, 1500);
            if (random.Chance(0.1)) late.frozenUntil = network.now + 1ms * random.Int(0, 1500);
            network.Tap(random.Chance(0.5) ? first : late, Key::X);
            network.Run(1ms * random.Int(1, 400));
        }
        network.Run(3s);
        rig.ExpectAllAgree();

        std::vector<std::uint64_t> expected, confirmed, heard;
        const auto joined = static_cast<std::uint64_t>(late.guest->Seat()->joinedAt / 20ms);
        for (std::uint64_t tick = joined / 3 * 3 + 3; tick <= rig.Top().Tick(); tick += 3) expected.push_back(tick);
        for (const SceneOutput& output : late.outputs) {
            const std::uint64_t tick = std::stoull(output.value);
            if (output.status == SceneOutput::Status::Confirmed) confirmed.push_back(tick);
            // A prediction may run past the end of the game.
            if (output.IsNew() && tick <= rig.Top().Tick()) heard.push_back(tick);
        }
        BOOST_TEST(confirmed == expected, boost::test_tools::per_element());
        BOOST_TEST(heard == expected, boost::test_tools::per_element());
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
