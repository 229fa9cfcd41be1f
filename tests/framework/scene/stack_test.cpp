#include <stdexcept>

#include <support/probe.hpp>
#include <support/refusal.hpp>

namespace tactus::test::stack {

struct Rig : ProbeRig {
    Rig() {
        Trace(a, "a");
        Trace(b, "b");
    }
    void Trace(ProbeHooks& hooks, const std::string& name) {
        hooks.start = Noting(name + ".start");
        hooks.stop = Noting(name + ".stop");
        hooks.fixedUpdate = [this, name](Probe& probe) { Note(name + std::to_string(probe.Tick())); };
    }
};

BOOST_FIXTURE_TEST_SUITE(stack, Rig)

BOOST_AUTO_TEST_CASE(callbacks_run_in_their_order) {
    a.awake = Noting("awake");
    a.onStep = [&](Probe& probe, Clock clock) { Note(StepName(probe, clock)); };
    a.update = Noting("update");
    BOOST_TEST(manager.GetCurrentScene() == nullptr);
    manager.LoadScene<Probe>();
    manager.RunFrame(40ms);
    manager.Quit();
    BOOST_TEST(log == "awake a.start G1 a1 G2 a2 U1 update a.stop");
}

BOOST_AUTO_TEST_CASE(a_scene_that_loads_another_lives_to_the_end_of_its_step) {
    a.destroy = Noting("a.destroyed");
    a.fixedUpdate = [&](Probe& probe) {
        probe.LoadScene("b");
        Note(manager.GetCurrentScene() == &probe ? "alive" : "gone");
    };
    manager.LoadScene("a");
    manager.RunFrame(60ms);
    BOOST_TEST(log == "a.start alive a.stop a.destroyed b.start b2 b3");
}

BOOST_AUTO_TEST_CASE(the_last_change_asked_for_wins_except_over_quit) {
    a.update = [](Probe& probe) {
        probe.PushScene("a");
        probe.LoadScene("b");
    };
    b.update = [](Probe& probe) {
        probe.Quit();
        probe.LoadScene("a");
    };
    manager.LoadScene("a");
    manager.RunFrame(1ms);
    manager.RunFrame(1ms);
    BOOST_TEST(log == "a.start a.stop b.start b.stop");
}

BOOST_AUTO_TEST_CASE(an_endless_chain_of_loads_throws) {
    a.start = [](Probe& probe) { probe.LoadScene("b"); };
    b.start = [](Probe& probe) { probe.LoadScene("a"); };
    CHECK_REFUSED(manager.LoadScene("a"), "1000 scene changes");
}

BOOST_AUTO_TEST_CASE(an_unknown_key_throws_at_the_call_and_lists_the_keys) {
    a.fixedUpdate = [&](Probe& probe) {
        CHECK_REFUSED(probe.LoadScene("title"), "the scenes are: a, b");
        Note("went on");
    };
    manager.LoadScene("a");
    manager.Advance(20ms);
    BOOST_TEST(log == "a.start went on");
    CHECK_REFUSED(game.AddScene<Probe>("a", &a), "already a scene");
}

BOOST_AUTO_TEST_CASE(a_covered_scene_is_drawn_and_its_callbacks_and_clocks_wait) {
    Clock own;
    a.start = [&](Probe& probe) { own = probe.Time().AddClock("own", Hz(10)); };
    a.render = [](const Probe&, Canvas& canvas) { canvas.Text(0, 0, "aaa"); };
    b.render = [](const Probe&, Canvas& canvas) { canvas.Text(1, 0, "b"); };
    manager.LoadScene("a");
    manager.Advance(30ms);
    manager.PushScene("b");
    manager.Advance(40ms);
    Canvas canvas{5, 1};
    manager.Render(canvas);
    BOOST_TEST(canvas.ToText() == "aba\n");
    BOOST_TEST(time.IsPaused(own));

    manager.PopScene();
    manager.Advance(70ms - 1ns);
    BOOST_TEST(log == "a1 b.start b2 b3 b.stop a4 a5 a6");
    BOOST_TEST(time.Ticks(own) == 0U);
    manager.Advance(1ns);
    BOOST_TEST(time.Ticks(own) == 1U);
    CHECK_REFUSED(manager.PopScene(), "needs a scene beneath");
}

BOOST_AUTO_TEST_CASE(loading_ends_the_whole_stack_from_the_top) {
    manager.LoadScene("a");
    manager.PushScene("b");
    manager.LoadScene("a");
    BOOST_TEST(log == "a.start b.start b.stop a.stop a.start");
}

BOOST_AUTO_TEST_CASE(the_stack_holds_256_scenes) {
    for (int depth = 0; depth < 256; ++depth) manager.PushScene("a");
    CHECK_REFUSED(manager.PushScene("a"), "at most 256");
    BOOST_TEST(!manager.HasFailed());
}

BOOST_AUTO_TEST_CASE(holds_and_clocks_end_with_their_scene_and_scales_and_counts_do_not) {
    Clock own;
    PauseHold escaped;
    a.start = [&](Probe& probe) {
        own = probe.Time().AddClock("own", Hz(10));
        escaped = probe.Time().Hold(Clock::Gameplay, "menu");
        probe.Time().Pause(Clock::UI);
        probe.Time().SetTimeScale(Clock::Background, 2);
    };
    manager.LoadScene("a");
    const Clock child = time.AddClock("child", Hz(1), own);
    manager.LoadScene("b");
    BOOST_TEST(!escaped);
    BOOST_TEST(!time.IsPaused(Clock::Gameplay));
    BOOST_TEST(time.IsPaused(Clock::UI));
    BOOST_TEST(time.GetTimeScale(Clock::Background) == 2);
    time.AddClock("own", Hz(10));
    CHECK_REFUSED(time.Ticks(own), "stale");
    CHECK_REFUSED(time.Ticks(child), "stale");
}

BOOST_AUTO_TEST_CASE(fixed_update_follows_the_scenes_clock) {
    a.start = [](Probe& probe) { probe.SetClock(Clock::Background); };
    manager.LoadScene("a");
    manager.Advance(200ms);
    BOOST_TEST(log == "a1 a2");
}

BOOST_AUTO_TEST_CASE(quit_ends_the_run_at_its_step_and_leaves_the_state_readable) {
    a.update = Noting("update");
    a.fixedUpdate = [](Probe& probe) {
        if (++probe.value == 2) probe.Quit();
    };
    manager.LoadScene("a");
    BOOST_TEST(Ms(manager.RunFrame(100ms).dropped) == 0);
    manager.RunFrame(100ms);
    BOOST_TEST(Ms(manager.Now()) == 40);
    BOOST_TEST(log == "a.start a.stop");
    BOOST_TEST(manager.StateJson() == R"({"value":2.0,"hold":0})");
    CHECK_REFUSED(manager.LoadScene("b"), "has quit");
}

BOOST_AUTO_TEST_CASE(a_callback_cannot_drive_its_own_simulation) {
    a.update = [&](Probe&) {
        CHECK_REFUSED(manager.Advance(1ms), "inside a callback");
        CHECK_REFUSED(manager.RunFrame(1ms), "inside a callback");
        CHECK_REFUSED(manager.Feed(Event::Focus()), "inside a callback");
        Note("checked");
    };
    a.fixedUpdate = a.start = a.update;
    a.render = [&](const Probe&, Canvas&) { a.update(Top()); };
    manager.LoadScene("a");
    manager.RunFrame(20ms);
    Canvas canvas{1, 1};
    manager.Render(canvas);
    BOOST_TEST(log == "checked checked checked checked");
}

BOOST_AUTO_TEST_CASE(an_exception_stops_the_simulation_and_names_scene_clock_and_tick) {
    b.onStep = [](Probe& probe, Clock clock) {
        if (StepName(probe, clock) == "U2") throw std::out_of_range("no such tile");
    };
    manager.LoadScene("b");
    CHECK_REFUSED(manager.Advance(1s), "scene \"b\" failed in OnStep, at tick 2 of UI: no such tile");
    BOOST_TEST(manager.HasFailed());
    BOOST_CHECK_EXCEPTION(manager.RunFrame(1s), SimulationError, [](const SimulationError& error) {
        return detail::MessageOf(error.nested_ptr()) == "no such tile";
    });
    BOOST_TEST(Ms(manager.Now()) == 80);
}

BOOST_AUTO_TEST_CASE(an_exception_in_start_names_the_new_scene) {
    a.fixedUpdate = [](Probe& probe) { probe.LoadScene("b"); };
    b.start = [](Probe&) { throw std::runtime_error("no map"); };
    manager.LoadScene("a");
    CHECK_REFUSED(manager.Advance(1s), "scene \"b\" failed in Start, at tick 1 of Gameplay");
}

BOOST_AUTO_TEST_CASE(an_exception_in_render_does_not_stop_the_simulation) {
    a.render = [](const Probe&, Canvas&) { throw std::runtime_error("no ink"); };
    manager.LoadScene("a");
    Canvas canvas{1, 1};
    CHECK_REFUSED(manager.Render(canvas), "failed in Render");
    manager.Advance(20ms);
    BOOST_TEST(log == "a.start a1");
}

BOOST_AUTO_TEST_CASE(a_destructor_can_use_the_simulation_that_is_being_destroyed) {
    {
        SceneManager brief{game};
        brief.OnOutput([&](const std::string& name, const std::string&) { Note(name); });
        a.destroy = [&](Probe& probe) {
            probe.Emit("unheard", std::string(100, 'x'));
            probe.LoadScene("b");
            Note("destroyed");
        };
        brief.LoadScene("a");
    }
    BOOST_TEST(log == "a.start destroyed");
}

BOOST_AUTO_TEST_CASE(a_covered_scene_is_drawn_with_an_alpha_that_stands_still) {
    std::vector<double> beneath, onTop;
    a.render = [&](const Probe& probe, Canvas& /*canvas*/) { beneath.push_back(probe.Time().Alpha(Clock::Gameplay)); };
    b.render = [&](const Probe& probe, Canvas& /*canvas*/) { onTop.push_back(probe.Time().Alpha(Clock::Gameplay)); };
    manager.LoadScene("a");
    manager.PushScene("b");
    Canvas canvas{1, 1};
    for (int frame = 0; frame < 2; ++frame) {
        manager.RunFrame(5ms);
        manager.Render(canvas);
    }
    BOOST_TEST(beneath == (std::vector<double>{0, 0}));
    BOOST_TEST(onTop == (std::vector<double>{0.25, 0.5}));
}

BOOST_AUTO_TEST_CASE(keys_do_not_pile_up_for_an_update_that_never_comes) {
    manager.LoadScene("a");
    const auto sizeAfter = [&](int taps) {
        for (; taps > 0; --taps) {
            manager.Feed(Event::Press(Key::X));
            manager.Feed(Event::Release(Key::X));
            manager.Step();
        }
        return manager.Save().ToBytes().size();
    };
    const std::size_t early = sizeAfter(10);
    BOOST_TEST(sizeAfter(2000) == early);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::stack
