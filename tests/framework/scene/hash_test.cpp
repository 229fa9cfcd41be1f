#include <set>

#include <support/probe.hpp>
#include <support/refusal.hpp>

namespace tactus::test::hashing {

struct Outcome {
    std::string loot;
    std::uint64_t hash = 0;
};

/// Two seconds of a game that draws sparkles in Update and loot in steps. A frame of 0 stands for no frames.
Outcome Play(std::uint64_t seed, std::chrono::milliseconds frame) {
    ProbeRig rig{{.seed = seed}};
    rig.a.update = [](Probe& probe) {
        probe.Random().Next();
        probe.Random("sparkles").Next();
    };
    rig.a.fixedUpdate = [&](Probe& probe) {
        rig.Note(std::to_string(probe.Random().Int(0, 99)));
        if (probe.Input().Held(Key::Space)) probe.value += probe.Random("wind").Real() * probe.Dt();
        if (probe.Input().Pressed(Key::S)) probe.Time().SetTimeScale(Clock::Gameplay, 0.3);
    };
    rig.manager.LoadScene("a");
    rig.manager.FeedAt(200ms, Event::Press(Key::Space));
    rig.manager.FeedAt(777ms, Event::Press(Key::S));
    rig.manager.FeedAt(2s, Event::Release(Key::Space));
    if (frame == 0ms) rig.manager.Advance(2s);
    while (rig.manager.Now() < 2s) rig.manager.RunFrame(frame);
    return {rig.log, rig.manager.Hash()};
}

BOOST_AUTO_TEST_SUITE(hashing)

BOOST_AUTO_TEST_CASE(loot_and_hash_depend_on_the_seed_and_not_on_the_frame_rate) {
    const Outcome expected = Play(7, 0ms);
    for (const auto frame : {1ms, 10ms, 40ms, 250ms}) {
        const Outcome outcome = Play(7, frame);
        BOOST_TEST(outcome.loot == expected.loot);
        BOOST_TEST(outcome.hash == expected.hash);
    }
    BOOST_TEST(Play(8, 0ms).loot != expected.loot);
}

BOOST_AUTO_TEST_CASE(a_stream_depends_only_on_the_seed_and_its_name) {
    ProbeRig quiet;
    ProbeRig busy;
    std::set<std::uint64_t> draws;
    busy.a.onStep = [&](Probe& probe, Clock) { draws.insert(probe.Random().Next()); };
    busy.a.update = [&](Probe& probe) { draws.insert(probe.Random().Next()); };
    quiet.manager.LoadScene("a");
    busy.manager.LoadScene("a");
    busy.manager.RunFrame(100ms);
    draws.insert(busy.Top().Random("rain").Next());
    draws.insert(busy.Top().Random("Gameplay").Next());
    BOOST_TEST(draws.size() == 5U + 2U + 1U + 1U + 2U);
    BOOST_TEST(busy.Top().Random("wind").Next() == quiet.Top().Random("wind").Next());
}

BOOST_AUTO_TEST_CASE(the_hash_covers_all_that_steps_depend_on) {
    const std::vector<std::function<void(ProbeRig&)>> changes{
        [](ProbeRig&) {},
        [](ProbeRig& rig) { rig.manager.Advance(1ns); },
        [](ProbeRig& rig) { rig.Top().value = -0.0; },
        [](ProbeRig& rig) { rig.Top().SetClock(Clock::UI); },
        [](ProbeRig& rig) { rig.Top().Random().Next(); },
        [](ProbeRig& rig) { rig.Top().Random("wind").Next(); },
        [](ProbeRig& rig) { rig.Top().hold = rig.time.Hold(Clock::UI, ""); },
        [](ProbeRig& rig) { rig.time.Pause(Clock::UI); },
        [](ProbeRig& rig) { rig.time.SetTimeScale(Clock::UI, 2); },
        [](ProbeRig& rig) { rig.time.AddClock("", Hz(1)); },
        [](ProbeRig& rig) { rig.manager.LoadScene("b"); },
        [](ProbeRig& rig) { rig.manager.PushScene("b"); },
        [](ProbeRig& rig) { rig.manager.Quit(); },
        [](ProbeRig& rig) { rig.manager.Feed(Event::Text("x")); },
        [](ProbeRig& rig) { rig.manager.Feed(Event::Text("y")); },
    };
    std::set<std::uint64_t> hashes;
    for (const auto& change : changes) {
        ProbeRig rig;
        rig.manager.LoadScene("a");
        change(rig);
        rig.manager.Advance(1ns);
        hashes.insert(rig.manager.Hash());
    }
    BOOST_TEST(hashes.size() == changes.size());
}

class Parent : public Scene {
    void Start() override {}
    int score = 1;
    TACTUS_STATE(Parent, Scene, score)
};
class Child : public Parent {
    int score = 2;
    TACTUS_STATE(Child, Parent, score)
};
class Forgetful : public Parent {};
class Grandchild : public Forgetful {
    TACTUS_STATE(Grandchild, Forgetful)
};

BOOST_AUTO_TEST_CASE(fields_are_inherited_and_a_class_that_declares_none_is_noticed) {
    Game game{"family"};
    game.AddScene<Child>("child");
    game.AddScene<Forgetful>("forgetful");
    game.AddScene<Grandchild>("grandchild");
    SceneManager manager{game};
    manager.LoadScene<Child>();
    BOOST_TEST(manager.StateJson() == R"({"score":1,"Child::score":2})");
    BOOST_TEST(manager.Warnings().empty());
    manager.LoadScene<Forgetful>();
    manager.LoadScene<Grandchild>();
    BOOST_TEST_REQUIRE(manager.Warnings().size() == 2U);
    for (const std::string& warning : manager.Warnings()) {
        BOOST_TEST(warning.find("Forgetful has no TACTUS_STATE") != std::string::npos);
    }
    CHECK_REFUSED(manager.LoadScene<Parent>(), "was not added");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::hashing
