#include <support/refusal.hpp>
#include <support/thing.hpp>

using namespace tactus;
using namespace tactus::test;

namespace {

struct Guard;

struct Resting : State<Guard> {
    void Enter() override;
    void FixedUpdate() override;
    void Exit() override;
};

/// Rests again after 100 ms, unless it is startled first.
struct Chasing : State<Guard> {
    explicit Chasing(int target = 0) : target(target) {}
    void Enter() override;
    void Update() override;
    int target;
    TACTUS_STATE(Chasing, State, target)
};

struct Dithering : State<Guard> {
    void Enter() override { ChangeTo<Dithering>(); }
};

struct Guard : GameObject {
    explicit Guard(ThingRig* rig) : rig(rig) {}
    void FixedUpdate() override { mode.FixedUpdate(); }
    void Update() override { mode.Update(); }

    ThingRig* rig;
    bool timesOut = true;
    StateMachine<Resting, Chasing, Dithering> mode{*this};
    TACTUS_STATE(Guard, GameObject, timesOut, mode)
};

void Resting::Enter() { Owner().rig->Stamp("rest"); }
void Resting::Exit() { Owner().rig->Note("exit"); }
void Resting::FixedUpdate() {
    if (TimeInState() < 60ms) return;
    ChangeTo<Chasing>(7);
    Owner().rig->Note("returns");
}

void Chasing::Enter() {
    Owner().rig->Stamp("chase");
    if (!Owner().timesOut) return;
    StartCoroutine([this]() -> Task {
        co_await Wait(100ms);
        Owner().rig->Stamp("tired");
        ChangeTo<Resting>();
    });
}
void Chasing::Update() {
    if (Input().Pressed(Key::X)) ChangeTo<Resting>();
}

struct GuardRig : ThingRig {
    GuardRig() {
        game.AddObject<Guard>("guard", this);
        guard = Top().Spawn<Guard>(this);
        guard->mode.ChangeTo<Resting>();
    }
    Handle<Guard> guard;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(state_machines, GuardRig)

BOOST_AUTO_TEST_CASE(a_change_happens_after_the_state_or_its_coroutine_returns) {
    Steps(9);
    BOOST_TEST(log == "rest0 returns exit chase3 tired8 rest8");
    BOOST_TEST(guard->mode.Is<Resting>());
    BOOST_TEST(Ms(guard->mode.TimeInState()) == 20);
}

BOOST_AUTO_TEST_CASE(a_states_coroutine_ends_when_it_exits) {
    Steps(6);
    manager.Feed(Event::Press(Key::X));
    manager.RunFrame(1ms);
    Steps(2);
    BOOST_TEST(log == "rest0 returns exit chase3 rest6");
}

BOOST_AUTO_TEST_CASE(the_state_its_fields_and_its_time_are_restored_without_enter) {
    guard->timesOut = false;
    Steps(5);
    TakeLog();
    SceneManager other{game};
    other.Restore(Snapshot::FromBytes(manager.Save().ToBytes()));
    const Handle<Guard> copy = other.GetCurrentScene()->Find<Guard>();
    BOOST_TEST_REQUIRE(copy->mode.Is<Chasing>());
    BOOST_TEST(copy->mode.Get<Chasing>()->target == 7);
    BOOST_TEST(Ms(copy->mode.TimeInState()) == 40);
    BOOST_TEST(log == "");
}

BOOST_AUTO_TEST_CASE(an_unlisted_state_and_an_endless_chain_are_refused) {
    struct Unlisted : State<Guard> {};
    CHECK_REFUSED(guard->mode.ChangeTo<Unlisted>(), "Unlisted is not one of");
    CHECK_REFUSED(guard->mode.ChangeTo<Dithering>(), "keep changing");
}

BOOST_AUTO_TEST_SUITE_END()
