// Sequences whose constants, parts or clocks are not what they were.

#include <boost/test/unit_test.hpp>
#include <support/refusal.hpp>

#include "rig.hpp"

namespace tactus::test::changes {

struct Turret : GameObject {
    explicit Turret(std::chrono::milliseconds pause = 100ms)
        : firing(Sequence{*this}.Wait(pause).Do([this] { ++shots; }).Repeat()) {}
    void Start() override { firing.Start(); }

    int shots = 0;
    Sequence firing;
    TACTUS_STATE(Turret, GameObject, shots, firing)
};

struct Gate : Logging {
    enum class Build : std::uint8_t { Plain, WithAlarm, Twice };
    explicit Gate(Build build) {
        if (build == Build::WithAlarm) cycle.Wait(1s).Do(Noting("alarm"));
        cycle.Wait(1s).Do(Noting("open")).Wait(1s).Do(Noting("close"));
        if (build == Build::Twice) cycle.Repeat(2);
    }
    void Start() override { cycle.Start(); }

    Sequence cycle{*this};
    TACTUS_STATE(Gate, Logging, cycle)
};

struct Lamp : GameObject {
    void Start() override { SetClock(Time().AddClock("lamp", Hz(60))); }
    TACTUS_STATE(Lamp, GameObject)
};

struct Guard : GameObject {
    struct Alert : State<Guard> {
        void Enter() override { throw Error("no whistle"); }
    };
    void Start() override { shift.After(1s); }

    StateMachine<Alert> mode{*this};
    Alarm<> shift{*this, [this] { mode.ChangeTo<Alert>(); }};
    TACTUS_STATE(Guard, GameObject, mode, shift)
};

BOOST_AUTO_TEST_SUITE(changes)

BOOST_AUTO_TEST_CASE(a_sequence_that_is_built_from_a_constructors_argument_blocks_a_snapshot) {
    Staged<Logging> stage;
    stage.game.AddObject<Turret>("turret");
    stage.Top().Spawn<Turret>(100ms);
    stage.Move();
    Handle<Turret> slow = stage.Top().Spawn<Turret>(1s);
    CHECK_REFUSED(stage.manager->Save(), "give the part a callable");
    slow.Destroy();
    stage.Move();
}

BOOST_AUTO_TEST_CASE(a_restore_says_that_a_sequence_has_changed_and_takes_a_repeat_around_it) {
    Staged<Gate> plain{Gate::Build::Plain};
    plain.manager->Advance(1500ms);
    const Snapshot snapshot = plain.manager->Save();

    const Staged<Gate> withAlarm{Gate::Build::WithAlarm};
    const std::vector<std::string> notes = withAlarm.manager->Restore(snapshot);
    BOOST_TEST_REQUIRE(notes.size() == 1U);
    BOOST_TEST(notes[0].find("is a Sequence that has changed") != std::string::npos, notes[0]);

    Staged<Gate> twice{Gate::Build::Twice};
    BOOST_TEST(twice.manager->Restore(snapshot).empty());
    twice.manager->Advance(10s);
    BOOST_TEST(twice.Top().log == "open@60 close@120 open@180 close@240");
}

BOOST_AUTO_TEST_CASE(a_task_ends_with_its_own_clock_while_it_waits_for_another) {
    Staged<Logging> stage;
    Logging& scene = stage.Top();
    Handle<Lamp> lamp = scene.Spawn<Lamp>();
    Sequence fade = Sequence{scene, lamp->GetClock()}.Wait(1s, Clock::UI).Do(scene.Noting("sequence")).Wait(1s);
    fade.Start();
    const auto flicker = [&]() -> Task {
        co_await Wait(1s, Clock::UI);
        scene.Note("coroutine");
        co_await Wait(1s);
    };
    scene.StartCoroutine(flicker, lamp->GetClock());
    lamp.Destroy();
    BOOST_TEST(fade.IsDone());
    stage.manager->Advance(3s);
    BOOST_TEST(scene.log == "");
}

BOOST_AUTO_TEST_CASE(an_exception_from_a_state_names_the_state_and_its_object) {
    Staged<Logging> stage;
    stage.Top().Spawn<Guard>();
    CHECK_REFUSED(stage.manager->Advance(2s), "in a task of object 1 (Guard), in Enter of the state Alert, at tick 60");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::changes
