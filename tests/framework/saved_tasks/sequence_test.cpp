#include <framework/saved_tasks/rig.hpp>

namespace tactus::test::sequences {

struct Scripted;
using Script = std::function<void(Scripted&, Sequence&)>;

/// Its sequence is whatever a test builds.
struct Scripted : Logging {
    explicit Scripted(const Script& script) { script(*this, plan); }
    void Start() override { plan.Start(); }

    int pause = 50;
    double light = 0;
    Sequence plan{*this};
    TACTUS_STATE(Scripted, Logging, pause, light, plan)
};

struct Charging;
struct Resting : State<Logging> {
    void Enter() override { nap.After(50ms); }

    Alarm<> nap{*this, [this] { ChangeTo<Charging>(); }};
    Alarm<> never{*this, [this] { Owner().Note("never"); }};
    void Exit() override { never.After(0s); }
    TACTUS_STATE(Resting, State, nap, never)
};
struct Charging : State<Logging> {
    void Enter() override { charge.Start(); }

    Sequence charge = Sequence{*this}
                          .Do([this] { Owner().Note("roar"); })
                          .Wait(100ms)
                          .Do([this] { ChangeTo<Resting>(); })
                          .Wait(0s)
                          .Do([this] { Owner().Note("never"); });
    TACTUS_STATE(Charging, State, charge)
};
struct Bull : Logging {
    void Start() override { mood.ChangeTo<Resting>(); }

    StateMachine<Resting, Charging> mood{*this};
    TACTUS_STATE(Bull, Logging, mood)
};

BOOST_AUTO_TEST_SUITE(sequence)

BOOST_AUTO_TEST_CASE(a_loop_with_a_wait_from_a_field_and_two_parts_together_is_saved_in_every_step) {
    const Script script = [](Scripted& scene, Sequence& plan) {
        plan.Wait([&] { return scene.pause * 1ms; })
            .Do([&] { scene.pause += 50, scene.Note("go"); })
            .Then(Sequence{scene}
                      .Wait(200ms)
                      .Do(scene.Noting("long"))
                      .With(Sequence{scene}
                                .Play([&] { return Tween<double>{scene.light, scene.light + 1, 100ms}; },
                                      [&](double value) { scene.light = value; })
                                .Do(scene.Noting("lit"))))
            .Repeat(2)
            .Do(scene.Noting("end"));
    };
    Staged<Scripted> straight{script};
    straight.manager->Advance(1s);
    BOOST_TEST(straight.Top().log == "go@3 lit@9 long@15 go@21 lit@27 long@33 end@33");
    BOOST_TEST(straight.Top().light == 2);
    BOOST_TEST(straight.Top().plan.IsDone());

    for (int step = 0; step < 36; ++step) {
        Staged<Scripted> moved{script};
        moved.manager->Advance(step * 17ms);
        moved.Move();
        moved.manager->Advance(1s - step * 17ms);
        BOOST_TEST(moved.manager->Hash() == straight.manager->Hash(), "saved after step " << step);
    }
}

BOOST_AUTO_TEST_CASE(it_can_be_stopped_or_started_again_even_by_itself) {
    Staged<Scripted> rig{Script{[](Scripted& scene, Sequence& plan) {
        plan.Wait(50ms)
            .Do([&] {
                scene.Note("a");
                if (++scene.light == 1) plan.Start();
            })
            .Do(scene.Noting("b"))
            .Wait(50ms)
            .Do([&] { plan.Stop(); })
            .Do(scene.Noting("never"))
            .With(Sequence{scene}.Wait(120ms).Do(scene.Noting("side")).Wait(100ms).Do(scene.Noting("never")));
    }}};
    Sequence& plan = rig.Top().plan;
    BOOST_TEST((plan.IsRunning() && !plan.IsDone()));
    rig.manager->Advance(1s);
    BOOST_TEST(rig.Top().log == "a@3 a@6 b@6");
    BOOST_TEST((!plan.IsRunning() && plan.IsDone()));
    BOOST_TEST(!Scripted{[](Scripted&, Sequence&) {}}.plan.IsDone());
}

BOOST_AUTO_TEST_CASE(those_of_a_state_end_when_it_exits_and_are_saved_with_it) {
    Staged<Bull> rig;
    for (int step = 0; step < 24; ++step) {
        rig.manager->Advance(17ms);
        rig.Move();
    }
    BOOST_TEST(rig.Top().log == "roar@3 roar@12 roar@21");
}

BOOST_AUTO_TEST_CASE(a_snapshot_fits_code_that_differs_only_after_its_position) {
    const auto waiting = [](Scripted& scene, Sequence& plan) { plan.Do(scene.Noting("a")).Wait(100ms); };
    Staged<Scripted> old{Script{waiting}};
    const Snapshot saved = Snapshot::FromBytes(old.manager->Save().ToBytes());

    Staged<Scripted> longer{Script{[&](Scripted& scene, Sequence& plan) {
        waiting(scene, plan);
        plan.Do(scene.Noting("new"));
    }}};
    longer.manager->Restore(saved);
    longer.manager->Advance(1s);
    BOOST_TEST(longer.Top().log == "a@0 new@6");

    Staged<Scripted> other{Script{[](Scripted&, Sequence& plan) { plan.Wait(1s).Wait(100ms); }}};
    const std::uint64_t hash = other.manager->Hash();
    CHECK_BAD_INPUT(other.manager->Restore(saved), "scene \"main\", the field plan: its Sequence was saved at a place");
    BOOST_TEST(other.manager->Hash() == hash);
}

BOOST_AUTO_TEST_CASE(misuse_is_refused) {
    const auto run = [](const Script& script) { Staged<Scripted>{script}.manager->Advance(1s); };
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Wait(-1s); }), "negative");
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Wait(0s).Wait([] { return -1s; }); }), "negative");
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Wait(0s).Repeat(-1); }), "negative");
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Do([] {}).Repeat(); }), "never waits");
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Until([] { return true; }).Repeat(); }), "never waits");
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Do([&] { plan.Start(); }); }), "never waits");
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Start(); }), "before its node has started");
    CHECK_REFUSED(run([](Scripted&, Sequence& plan) { plan.Do([&] { plan.Wait(1s); }); }), "while it runs");
    CHECK_REFUSED(run([](Scripted& scene, Sequence& plan) { plan.Then(Sequence{scene, Clock::UI}); }), "clock");

    Staged<Logging> rig;
    Sequence undeclared = Sequence{rig.Top()}.Wait(1s);
    undeclared.Start();
    CHECK_REFUSED(rig.manager->Save(), "has a Sequence, started at sequence_test.cpp:");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::sequences
