#include <framework/saved_tasks/rig.hpp>
#include <support/allocations.hpp>

namespace tactus::test::alarms {

struct Ringing : Logging {
    std::function<void()> onBell;
    Alarm<int> hurt{*this, [this](int damage) { Note(std::to_string(damage)); }};
    Alarm<> bell{*this, [this] { onBell ? onBell() : Note("bell"); }};
    Alarm<std::string, Vector2d> say{*this, [this](const std::string& word, const Vector2d&) { Note(word); },
                                     Clock::UI};
    Alarm<> forgotten{*this, [] {}};
    TACTUS_STATE(Ringing, Logging, hurt, bell, say)
};

struct Mine : GameObject {
    void Awake() override { fuse.After(100ms); }

    Alarm<> fuse{*this, [this] {
                     GetScene<Logging>().Note("boom");
                     Destroy();
                 }};
    Alarm<> beep{*this, [this] { GetScene<Logging>().Note("beep"); }};
    TACTUS_STATE(Mine, GameObject, fuse, beep)
};

BOOST_FIXTURE_TEST_SUITE(alarm, Staged<Ringing>)

BOOST_AUTO_TEST_CASE(waiting_calls_keep_their_arguments_and_their_order_through_a_snapshot) {
    Top().hurt.After(50ms, 3);
    Top().hurt.After(20ms, 4);
    Top().bell.After(50ms);
    Top().hurt.After(50ms, 5);
    Top().say.After(50ms, "late", {1, 2});
    Move();
    manager->Advance(1s);
    BOOST_TEST(Top().log == "4@2 3@3 bell@3 5@3 late@4");
}

BOOST_AUTO_TEST_CASE(the_time_that_remains_is_that_of_the_soonest_of_many_calls) {
    Rng rng{1};
    std::vector<int> dueSteps;
    for (int step = 0; step < 300; ++step) {
        for (int count = rng.Int(0, 3); count > 0; --count) {
            const int tenths = rng.Int(1, 20);
            Top().hurt.After(tenths * 100ms, 0);
            dueSteps.push_back(step + 6 * tenths);
        }
        if (step % 97 == 96) Top().hurt.Cancel(), dueSteps.clear();
        if (step % 41 == 40) Move();
        manager->Step();
        std::erase(dueSteps, step + 1);
        const double expected = dueSteps.empty() ? 0 : (std::ranges::min(dueSteps) - step - 1) / 60.0;
        BOOST_TEST_REQUIRE(std::fabs(std::chrono::duration<double>{Top().hurt.Remaining()}.count() - expected) < 1e-8,
                           "step " << step);
    }
}

BOOST_AUTO_TEST_CASE(a_repeating_one_does_not_drift_however_often_it_is_restored) {
    Top().hurt.Every(25ms, 1, 5);
    for (int round = 0; round < 30; ++round) {
        manager->Advance(7ms);
        Move();
    }
    // A period is one and a half steps.
    BOOST_TEST(Top().log == "1@2 1@3 1@5 1@6 1@8");
    BOOST_TEST(!Top().hurt.IsPending());
}

BOOST_AUTO_TEST_CASE(it_tells_what_is_pending_and_can_be_cancelled_and_armed_again) {
    Alarm<>& bell = Top().bell;
    BOOST_TEST((!bell.IsPending() && bell.Remaining() == 0s));
    bell.After(1s);
    bell.After(300ms);
    manager->Advance(110ms);
    BOOST_TEST((bell.IsPending() && bell.Remaining() == 190ms));
    bell.Cancel();
    BOOST_TEST(!bell.IsPending());
    bell.After(390ms);
    manager->Advance(2s);
    BOOST_TEST(Top().log == "bell@30");

    Top().log.clear();
    Top().onBell = [&] { Top().log += std::to_string(bell.Remaining() / 1ms) + (bell.IsPending() ? "+ " : "-"); };
    bell.Every(40ms, 3);
    manager->Advance(1s);
    BOOST_TEST(Top().log == "40+ 40+ 0-");
}

BOOST_AUTO_TEST_CASE(one_that_arms_itself_again_does_not_drift_and_keeps_the_running_arguments) {
    struct Counting : Logging {
        Alarm<std::string> count{*this, [this](const std::string& word) {
                                     if (word.size() < 4) count.After(25ms, word + 'i');
                                     Note(word + (count.Remaining() == 25ms ? "+" : ""));
                                 }};
        TACTUS_STATE(Counting, Logging, count)
    };
    Staged<Counting> rig;
    rig.Top().count.After(25ms, "i");
    for (int round = 0; round < 10; ++round) {
        rig.manager->Advance(17ms);
        rig.Move();
    }
    BOOST_TEST(rig.Top().log == "i+@2 ii+@3 iii+@5 iiii@6");
}

BOOST_AUTO_TEST_CASE(it_ties_with_other_tasks_by_age_and_those_leave_no_trace_in_the_hash) {
    Staged<Ringing> plain;
    for (int count = 0; count < 3; ++count) Top().After(1s, [] {}).Cancel();
    Top().hurt.After(50ms, 1);
    const TaskHandle between = Top().After(50ms, Top().Noting("callback"));
    Top().hurt.After(50ms, 2);
    plain.Top().hurt.After(50ms, 1);
    plain.Top().hurt.After(50ms, 2);
    BOOST_TEST(manager->Hash() == plain.manager->Hash());
    manager->Advance(1s);
    BOOST_TEST(Top().log == "1@3 callback@3 2@3");

    Top().log = plain.Top().log = "";
    Staged<Ringing> first, second;
    first.Top().hurt.After(1s, 0);
    first.Top().bell.After(1s);
    second.Top().bell.After(1s);
    second.Top().hurt.After(1s, 0);
    BOOST_TEST(first.manager->Hash() != second.manager->Hash());
}

BOOST_AUTO_TEST_CASE(no_time_passes_under_another_scene_or_a_pause) {
    Top().bell.After(100ms);
    manager->Advance(25ms);
    manager->PushScene("cover");
    manager->Advance(500ms);
    Move();
    manager->Advance(505ms);
    manager->PopScene();
    BOOST_TEST((Top().bell.Remaining() == 75ms));
    manager->Time().Pause(Clock::Gameplay);
    manager->Advance(1s);
    Move();
    manager->Time().Resume(Clock::Gameplay);
    manager->Advance(1s);
    // At 1,105 ms of Gameplay.
    BOOST_TEST(Top().log == "bell@67");
}

BOOST_AUTO_TEST_CASE(it_ends_with_its_object_or_its_clock_and_a_restore_does_not_arm_it_twice) {
    game.AddObject<Mine>("mine");
    Top().Spawn<Mine>()->beep.Every(40ms);
    manager->Advance(50ms);
    const Snapshot early = manager->Save();
    Move();
    manager->Advance(1s);
    BOOST_TEST(Top().log == "beep@3 beep@5 boom@6");
    manager->Restore(early);
    manager->Restore(manager->Save());
    manager->Advance(1s);
    BOOST_TEST(Top().log == "beep@3 beep@5 boom@6");

    Handle<Mine> owner = Top().Spawn<Mine>();
    struct Clocked : GameObject {
        void Start() override { GetScene().SetClock(Time().AddClock("", Hz(5))); }
        TACTUS_STATE(Clocked, GameObject)
    };
    Handle<Clocked> clocked = Top().Spawn<Clocked>();
    Top().bell.After(1s);
    clocked.Destroy();
    BOOST_TEST(!Top().bell.IsPending());
    BOOST_TEST(owner->fuse.IsPending());
}

BOOST_AUTO_TEST_CASE(misuse_is_refused_and_what_blocks_a_snapshot_is_named) {
    CHECK_REFUSED(Top().bell.After(-1s), "negative");
    CHECK_REFUSED(Top().bell.Every(0s), "more than 0");
    CHECK_REFUSED(Top().bell.Every(1s, -1), "negative");
    CHECK_REFUSED(Ringing{}.bell.After(1s), "an Alarm cannot be used before its node has started");
    BOOST_TEST(!Top().bell.IsPending());

    Top().forgotten.After(1s);
    CHECK_REFUSED(manager->Save(), "scene \"main\" has an Alarm, started at alarm_test.cpp:");
    CHECK_REFUSED(manager->Save(), "not in a TACTUS_STATE");
    Top().forgotten.Cancel();
    Top().After(1s, [] {});
    Top().bell.After(1s);
    CHECK_REFUSED(manager->Save(), "use an Alarm");
    Top().StartCoroutine([]() -> Task { co_await Wait(1s); });
    CHECK_REFUSED(manager->Save(), "use a Sequence");
}

struct Steady : Scene {
    void Start() override {
        beat.Every(30ms);
        again.After(0s, 0);
        loop.Start();
    }
    void FixedUpdate() override {
        watchdog.Cancel();
        watchdog.After(100ms);
    }

    int beats = 0;
    double light = 0;
    Alarm<> beat{*this, [this] { ++beats; }};
    Alarm<> watchdog{*this, [this] { Quit(); }};
    Alarm<int> again{*this, [this](int round) { again.After(45ms, round + 1); }};
    Sequence loop = Sequence{*this}
                        .Wait(70ms)
                        .With(Sequence{*this}.Play([this] { return Tween<double>{light, 1 - light, 90ms}; },
                                                   [this](double value) { light = value; }))
                        .Repeat();
    TACTUS_STATE(Steady, Scene, beats, light, beat, watchdog, again, loop)
};

BOOST_FIXTURE_TEST_CASE(steady_steps_saves_and_restores_allocate_nothing, Staged<Steady>) {
    Snapshot snapshot;
    const auto rollBack = [&] {
        for (int round = 0; round < 300; ++round) {
            manager->Save(snapshot);
            manager->RunFrame(100ms);
            manager->Restore(snapshot);
            manager->RunFrame(10ms);
            static_cast<void>(manager->Hash());
        }
    };
    rollBack();
    const std::size_t before = Allocations();
    rollBack();
    const std::size_t made = Allocations() - before;
    BOOST_TEST(made == 0U);
    BOOST_TEST(Top().beats == 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::alarms
