#include <string>

#include <boost/test/unit_test.hpp>
#include <support/thing.hpp>

namespace tactus::test::ending {

/// Destroys itself at the place that `when` names, and notes every call of its states.
struct Mortal : GameObject {
    struct Noted : State<Mortal> {
        void Enter() override { Owner().Reach("enter"); }
        void Exit() override { Owner().Reach("exit"); }
    };
    struct Second : Noted {};
    struct First : Noted {
        void FixedUpdate() override {
            ChangeTo<Second>();
            Owner().Reach("state");
        }
    };

    Mortal(ThingRig* rig, std::string when) : rig(rig), when(std::move(when)) {}
    void Reach(const std::string& place) {
        rig->Note(place);
        if (place == when) Destroy();
    }
    void Start() override { mode.ChangeTo<First>(); }
    void FixedUpdate() override {
        Reach("owner");
        mode.FixedUpdate();
    }
    void Stop() override {
        if (when == "enter") mode.ChangeTo<Second>();
    }

    ThingRig* rig;
    std::string when;
    StateMachine<First, Second> mode{*this};
};

BOOST_FIXTURE_TEST_CASE(a_destroyed_objects_machine_gets_no_more_calls_unless_its_stop_asks, ThingRig) {
    const auto callsUntil = [&](const char* when) {
        Top().Spawn<Mortal>(this, when);
        Steps(2);
        return TakeLog();
    };
    BOOST_TEST(callsUntil("owner") == "enter owner");
    BOOST_TEST(callsUntil("state") == "enter owner state");
    BOOST_TEST(callsUntil("exit") == "enter owner state exit");
    BOOST_TEST(callsUntil("enter") == "enter exit enter");
}

}  // namespace tactus::test::ending
