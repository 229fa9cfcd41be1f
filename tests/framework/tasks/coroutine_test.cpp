#include <support/refusal.hpp>
#include <support/thing.hpp>

using namespace tactus;
using namespace tactus::test;

BOOST_FIXTURE_TEST_SUITE(coroutines, ThingRig)

BOOST_AUTO_TEST_CASE(each_kind_of_wait_resumes_when_it_should) {
    const auto inner = [&]() -> Task {
        co_await Wait(40ms);
        Stamp("inner");
    };
    Top().StartCoroutine([&, word = std::string(40, 'w')]() -> Task {
        Stamp("begun");
        co_await Wait(50ms);
        Stamp(word.substr(0, 1));
        co_await Wait(50ms);
        Stamp("carried");
        co_await NextStep();
        Stamp("step");
        co_await NextFrame();
        Stamp("frame");
        const auto isLate = [&] { return Top().Tick() >= 12; };
        co_await WaitUntil(isLate);
        Stamp("until");
        co_await inner();
        Tween<int> tween{0, 30, 60ms};
        const auto show = [&](int value) { Note(std::to_string(value)); };
        co_await Play(tween, show);
        co_await Wait(100ms, Clock::Background);
        Stamp("background");
    });
    for (int frame = 0; frame < 5; ++frame) manager.RunFrame(100ms);
    BOOST_TEST(log == "begun0 w3 carried5 step6 frame10 until12 inner14 0 10 20 30 background25");
}

BOOST_AUTO_TEST_CASE(a_coroutine_dies_with_its_owner_and_frees_its_input_block_and_its_waiter) {
    Handle<Thing> owner = Add();
    const TaskHandle transition = owner->StartCoroutine([&]() -> Task {
        const InputBlock block = owner->BlockInput();
        const std::shared_ptr<void> local{nullptr, [&](void*) { Stamp("destroyed"); }};
        co_await Wait(1s);
        Stamp("resumed");
    });
    Top().StartCoroutine([&]() -> Task {
        const bool finished = co_await transition;
        Stamp(finished ? "finished" : "cancelled");
    });
    a.fixedUpdate = [&](Probe& probe) {
        if (probe.Input().Pressed(Key::X)) Stamp("x");
        if (probe.Tick() == 10) owner.Destroy();
    };
    for (const auto at : {90ms, 290ms}) manager.FeedAt(at, Event::Press(Key::X));
    Steps(100);
    BOOST_TEST(log == "destroyed10 cancelled11 x15");
}

BOOST_AUTO_TEST_CASE(an_input_block_hides_keys_but_not_messages_and_shows_them_to_its_holder) {
    InputBlock block = Top().BlockInput();
    a.fixedUpdate = [&](Probe& probe) {
        for (const Event& event : probe.Input().Events()) Note(event.name);
        if (probe.Input().Held(Key::X)) Stamp("held");
        if (block && block.Input().Pressed(Key::X)) Stamp("holder");
    };
    manager.Feed(Event::Press(Key::X));
    manager.Feed(Event::Message("mail"));
    Steps(2);
    block.Release();
    Steps(1);
    BOOST_TEST(log == "mail holder1 held3");
}

BOOST_AUTO_TEST_CASE(an_exception_passes_through_awaiting_tasks_to_the_caller) {
    const auto thrower = []() -> Task {
        co_await NextStep();
        throw std::runtime_error("bang");
    };
    Add()->StartCoroutine([&]() -> Task {
        try {
            co_await thrower();
        } catch (const std::runtime_error&) {
            Stamp("caught");
        }
        co_await thrower();
    });
    CHECK_REFUSED(Steps(5), "object 1 (thing)");
    CHECK_REFUSED(Steps(5), "tick 2");
    BOOST_TEST(log == "caught1");
}

BOOST_AUTO_TEST_CASE(a_coroutine_may_cancel_itself_destroy_its_owner_or_change_the_scene) {
    TaskHandle self;
    self = Top().StartCoroutine([&]() -> Task {
        co_await NextStep();
        self.Cancel();
        Stamp("cancels");
        co_await NextStep();
        Stamp("never");
    });
    Handle<Thing> owner = Add();
    owner->StartCoroutine([&, thing = owner.Get()]() -> Task {
        co_await Wait(40ms);
        thing->Destroy();
        thing->LoadScene("b");
        Stamp("leaves");
        co_await NextStep();
        Stamp("never");
    });
    Steps(10);
    BOOST_TEST(log == "cancels1 leaves2");
    BOOST_TEST(manager.GetCurrentSceneKey() == "b");
}

BOOST_AUTO_TEST_CASE(a_coroutine_that_cancels_itself_and_then_waits_is_not_made_again) {
    TaskHandle self;
    const auto body = [&](std::chrono::milliseconds wait) -> Task {
        co_await NextStep();
        self.Cancel();
        if (wait == 0ms) co_await NextStep();
        co_await Wait(wait);
    };
    int made = 0;
    for (const auto wait : {0ms, 40ms}) {
        self = Top().StartCoroutine([&] { return ++made, body(wait); });
        Steps(10);
    }
    BOOST_TEST(made == 2);
}

BOOST_AUTO_TEST_CASE(many_tasks_that_do_not_wait_do_not_fill_the_stack) {
    int count = 0;
    const auto quick = [&]() -> Task {
        ++count;
        co_return;
    };
    Top().StartCoroutine([&]() -> Task {
        while (count < 200'000) co_await quick();
    });
    BOOST_TEST(count == 200'000);
}

BOOST_AUTO_TEST_CASE(a_coroutine_that_waits_on_a_clock_that_ends_is_cancelled) {
    things.start = [](Thing& thing) { thing.SetClock(thing.Time().AddClock("", Hz(10))); };
    Handle<Thing> thing = Add();
    const TaskHandle task = Top().StartCoroutine([]() -> Task { co_await Wait(1s); }, thing->GetClock());
    thing.Destroy();
    BOOST_TEST(!task.IsActive());
}

BOOST_AUTO_TEST_SUITE_END()
