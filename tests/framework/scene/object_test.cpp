#include <support/refusal.hpp>
#include <support/thing.hpp>

using namespace tactus;
using namespace tactus::test;

BOOST_FIXTURE_TEST_SUITE(objects, ThingRig)

BOOST_AUTO_TEST_CASE(an_object_wakes_at_once_and_starts_and_stops_when_the_step_ends) {
    things = {Naming("awake"), Naming("start"), Naming("step"), {}, Naming("stop"), Naming("gone")};
    Handle<Thing> thing;
    a.fixedUpdate = [&](Probe& probe) {
        if (probe.Tick() == 1) thing = Add();
        if (probe.Tick() == 3) thing.Destroy();
        Note("|");
    };
    Steps(4);
    BOOST_TEST(log == "awake1 | start1 | step1 | stop1 gone1 |");
}

BOOST_AUTO_TEST_CASE(destroying_and_spawning_in_a_step_skips_and_repeats_no_other_object) {
    std::array<Handle<Thing>, 4> made;
    for (Handle<Thing>& thing : made) thing = Add();
    things.fixedUpdate = [&](Thing& thing) {
        Naming()(thing);
        if (thing.Id() != 2) return;
        thing.Destroy();
        made[2].Destroy();
        thing.Spawn<Thing>(&things);
        thing.steps = 7;
    };
    Steps(1);
    BOOST_TEST(TakeLog() == "1 2 4");
    Steps(1);
    BOOST_TEST(TakeLog() == "1 4 5");
    BOOST_TEST((made[0] && !made[1] && !made[2] && made[3]));
    BOOST_TEST(made[1].Get() == nullptr);
    CHECK_REFUSED(made[1]->steps, "object 2");
    CHECK_REFUSED(Handle<Thing> {} -> steps, "empty");
}

BOOST_AUTO_TEST_CASE(a_step_runs_the_scene_then_objects_by_order_and_age_then_tasks) {
    a.onStep = [&](Probe&, Clock) { Note("onStep"); };
    a.fixedUpdate = a.update = Noting("scene");
    things.fixedUpdate = things.update = Naming();
    Top().After(0s, Stamping("task"));
    for (const int order : {5, -1, 0, -1}) Add()->SetExecutionOrder(order);
    manager.RunFrame(20ms);
    BOOST_TEST(log == "onStep scene 2 4 3 1 task1 scene 2 4 3 1");
}

BOOST_AUTO_TEST_CASE(the_highest_draw_order_is_on_top_and_the_scene_is_just_below_order_zero) {
    const auto shown = [&] {
        Canvas canvas{1, 1};
        manager.Render(canvas);
        return canvas.ToText();
    };
    a.render = [](const Probe&, Canvas& canvas) { canvas.Text(0, 0, "s"); };
    Handle<Thing> first = Add();
    Handle<Thing> second = Add();
    BOOST_TEST(shown() == "2\n");
    first->SetDrawOrder(1);
    BOOST_TEST(shown() == "1\n");
    first->SetActive(false);
    second->SetDrawOrder(-1);
    BOOST_TEST(shown() == "s\n");
}

BOOST_AUTO_TEST_CASE(an_inactive_object_is_not_called_or_found_and_sees_no_edge_from_before_it_woke) {
    Handle<Thing> thing = Add();
    things.fixedUpdate = [&](Thing& self) { Stamp(self.Input().Pressed(Key::X) ? "x" : ""); };
    thing->SetActive(false);
    Steps(2);
    BOOST_TEST(!Top().Find<Thing>());
    manager.Feed(Event::Press(Key::X));
    manager.Advance(10ms);
    thing->SetActive(true);
    manager.Advance(10ms);
    manager.Feed(Event::Press(Key::X));
    Steps(1);
    BOOST_TEST(log == "3 x4");
    BOOST_TEST((Top().Find<Thing>() == thing));
}

BOOST_AUTO_TEST_CASE(objects_are_found_by_class_and_base_oldest_first) {
    struct Plain : GameObject {};
    Add();
    Top().Spawn<Plain>();
    Add();
    for (Thing& thing : Top().FindAll<Thing>()) Naming()(thing);
    for (const GameObject& object : std::as_const(Top()).FindAll<GameObject>()) Note(std::to_string(object.Id()));
    BOOST_TEST(log == "1 3 1 2 3");
    BOOST_TEST(Top().Find<Plain>().Id() == 2U);
}

BOOST_AUTO_TEST_CASE(one_object_on_its_own_clock_can_be_slowed_and_frozen_and_takes_the_clock_with_it) {
    Handle<Thing> usual = Add();
    things.start = [](Thing& thing) { thing.SetClock(thing.Time().AddClock("", Hz(50), Clock::Gameplay)); };
    Handle<Thing> slowed = Add();
    const Clock own = slowed->GetClock();
    time.SetTimeScale(own, 0.2);
    Steps(50);
    time.Pause(own);
    Steps(50);
    BOOST_TEST(usual->steps == 100);
    BOOST_TEST(slowed->steps == 10);
    slowed.Destroy();
    CHECK_REFUSED(time.Ticks(own), "stale");
}

BOOST_AUTO_TEST_CASE(objects_wait_under_a_pushed_scene_and_end_with_their_own) {
    things.stop = Naming("stop");
    things.destroy = Naming("gone");
    Handle<Thing> thing = Add();
    Add();
    manager.PushScene("b");
    Steps(5);
    BOOST_TEST(!Top().Find<Thing>());
    manager.PopScene();
    Steps(2);
    BOOST_TEST(thing->steps == 2);
    manager.LoadScene("b");
    BOOST_TEST(log == "stop1 stop2 gone2 gone1");
    BOOST_TEST(!thing);
}

BOOST_AUTO_TEST_CASE(a_handle_that_outlives_its_simulation_is_empty) {
    Handle<Thing> thing = Add();
    manager = SceneManager{game};
    BOOST_TEST(!thing);
}

BOOST_AUTO_TEST_CASE(an_exception_names_the_object) {
    Add();
    Add();
    things.fixedUpdate = [](Thing& thing) {
        if (thing.Id() == 2) throw std::runtime_error("bang");
    };
    CHECK_REFUSED(Steps(1), "object 2 (thing)");
}

BOOST_AUTO_TEST_CASE(a_transform_scales_then_turns_then_moves) {
    const Transform transform{{10, 0, 0}, FromAngleAxis(Radians(90), {0, 0, 1}), {2, 1, 1}};
    BOOST_TEST((transform.Apply({1, 0, 0}) - Vector3d{10, 2, 0}).norm() < 1e-15);
}

BOOST_AUTO_TEST_CASE(random_changes_keep_the_order_of_a_sorted_list) {
    struct Modelled {
        Handle<Thing> thing;
        int order = 0;
        bool active = true;
    };
    things.fixedUpdate = Naming();
    std::vector<Modelled> model;
    Rng rng{4};
    a.update = [&](Probe&) {
        for (int count = rng.Int(0, 6); count > 0; --count) {
            const int action = model.empty() ? 0 : rng.Int(0, 4);
            const auto one = model.begin() + (model.empty() ? 0 : rng.Int(0, std::ssize(model) - 1));
            if (action <= 1) model.push_back({Add()});
            if (action == 2) one->thing->SetExecutionOrder(one->order = rng.Int(-2, 2));
            if (action == 3) one->thing->SetActive(one->active = !one->active);
            if (action != 4) continue;
            one->thing.Destroy();
            model.erase(one);
        }
    };
    for (int frame = 0; frame < 300; ++frame) {
        std::vector<Modelled> sorted = model;
        std::ranges::stable_sort(sorted, {}, &Modelled::order);
        for (const Modelled& one : sorted) {
            if (one.active) Note(std::to_string(one.thing.Id()));
        }
        const std::string expected = TakeLog();
        manager.RunFrame(20ms);
        BOOST_TEST_REQUIRE(TakeLog() == expected);
    }
}

BOOST_AUTO_TEST_SUITE_END()
