#include <boost/test/unit_test.hpp>
#include <session/net/prediction_rig.hpp>

#include <tactus/scene/game_object.hpp>

namespace tactus::test {
namespace {

struct HalfDeclared : Scene {
    void Start() override {}
    void FixedUpdate() override { shown = ++*hidden; }

    int shown = 0;
    std::unique_ptr<int> hidden = std::make_unique<int>();
    TACTUS_STATE(HalfDeclared, Scene, shown)
};

struct Undeclared : Scene {
    void Start() override {}
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(fallback, PredictionRig)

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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
