#include <support/probe.hpp>
#include <support/refusal.hpp>

namespace tactus::test::readers {

/// P, R and H for what is true of the space bar, or "-" for none of them.
std::string SpaceBar(const InputReader& input) {
    std::string letters;
    if (input.Pressed(Key::Space)) letters += 'P';
    if (input.Released(Key::Space)) letters += 'R';
    if (input.Held(Key::Space)) letters += 'H';
    return letters.empty() ? "-" : letters;
}

struct Rig : ProbeRig {
    Rig() {
        a.fixedUpdate = noteSpaceBar;
        manager.LoadScene("a");
    }
    void Tap(Key key = Key::Space) {
        manager.Feed(Event::Press(key));
        manager.Feed(Event::Release(key));
    }

    std::function<void(Probe&)> noteSpaceBar = [this](Probe& probe) { Note(SpaceBar(probe.Input())); };
    std::function<void(Probe&)> noteEvents = [this](Probe& probe) {
        for (const Event& event : probe.Input().Events()) Note(KeyName(event.key) + event.name + event.text);
    };
};

BOOST_FIXTURE_TEST_SUITE(readers, Rig)

BOOST_AUTO_TEST_CASE(an_edge_is_seen_once_however_many_steps_a_frame_has) {
    manager.FeedAt(1ms, Event::Press(Key::Space));
    manager.FeedAt(4ms, Event::Release(Key::Space));
    for (int frame = 0; frame < 4; ++frame) manager.RunFrame(5ms);
    BOOST_TEST(TakeLog() == "PRH");
    manager.Feed(Event::Press(Key::Space));
    manager.RunFrame(60ms);
    BOOST_TEST(TakeLog() == "PH H H");
    manager.Feed(Event::Release(Key::Space));
    manager.RunFrame(40ms);
    BOOST_TEST(log == "R -");
}

BOOST_AUTO_TEST_CASE(each_clock_and_update_is_a_reader_of_its_own) {
    a.fixedUpdate = nullptr;
    a.onStep = [&](Probe& probe, Clock clock) {
        if (probe.Input().Pressed(Key::Space)) Note(StepName(probe, clock));
    };
    a.update = [&](Probe& probe) {
        if (probe.Input().Pressed(Key::Space)) Note("update");
    };
    manager.FeedAt(40ms, Event::Press(Key::Space));
    for (int frame = 0; frame < 6; ++frame) manager.RunFrame(40ms);
    BOOST_TEST(log == "update G3 U2 B1");
}

BOOST_AUTO_TEST_CASE(events_keep_their_order_and_number_and_late_ones_come_next) {
    a.fixedUpdate = [&](Probe& probe) {
        for (const Event& event : probe.Input().Events()) {
            Note(event.name + event.text + '@' + std::to_string(event.at.count()));
        }
    };
    manager.Advance(100ns);
    manager.FeedAt(500ns, Event::Text("e"));
    manager.Feed(Event::Text("a"));
    manager.FeedAt(100ns, Event::Message("b"));
    manager.FeedAt(0ns, Event::Text("c"));
    manager.FeedAt(101ns, Event::Text("c"));
    manager.Advance(1s);
    BOOST_TEST(log == "a@101 b@101 c@101 c@101 e@500");
}

BOOST_AUTO_TEST_CASE(a_paused_clock_loses_keys_text_and_mouse_and_keeps_messages) {
    a.fixedUpdate = noteEvents;
    Tap(Key::A);
    manager.Feed(Event::Message("waiting"));
    manager.Advance(10ms);
    time.Pause(Clock::Gameplay);
    Tap(Key::Enter);
    manager.Feed(Event::Text("typed"));
    manager.Feed(Event::MousePress(Key::MouseLeft, 1, 1));
    manager.Feed(Event::Message("meanwhile"));
    manager.Advance(1s);
    time.Resume(Clock::Gameplay);
    manager.Feed(Event::Press(Key::B));
    manager.Advance(10ms);
    BOOST_TEST(log == "waiting meanwhile b");
}

BOOST_AUTO_TEST_CASE(a_key_pressed_during_a_pause_is_held_after_it) {
    PauseHold hold = time.Hold(Clock::Gameplay, "menu");
    manager.Feed(Event::Press(Key::Space));
    manager.Advance(1s);
    hold.Release();
    manager.Advance(20ms);
    BOOST_TEST(log == "H");
}

BOOST_AUTO_TEST_CASE(a_scale_of_0_drops_nothing) {
    time.SetTimeScale(Clock::Gameplay, 0);
    Tap();
    manager.Advance(1s);
    time.SetTimeScale(Clock::Gameplay, 1);
    manager.Advance(40ms);
    BOOST_TEST(log == "PRH -");
}

BOOST_AUTO_TEST_CASE(a_reader_that_is_not_running_keeps_the_newest_1024_and_a_running_one_all) {
    a.fixedUpdate = a.update = [&](Probe& probe) {
        const EventRange events = probe.Input().Events();
        Note(std::to_string(events.size()) + ':' + (events.empty() ? "" : events[0].name));
    };
    const auto flood = [&] {
        for (int index = 0; index < 3000; ++index) manager.Feed(Event::Message(std::to_string(index)));
    };
    time.Pause(Clock::Gameplay);
    flood();
    manager.Advance(1s);
    time.Resume(Clock::Gameplay);
    manager.RunFrame(20ms);
    BOOST_TEST(TakeLog() == "1024:1976 1024:1976");
    flood();
    manager.RunFrame(20ms);
    BOOST_TEST(log == "3000:0 3000:0");
}

BOOST_AUTO_TEST_CASE(the_key_that_opens_or_closes_a_menu_acts_once) {
    a.fixedUpdate = nullptr;
    a.onStep = [](Probe& probe, Clock) {
        if (probe.Input().Pressed(Key::Escape)) probe.PushScene("b");
    };
    b.onStep = [](Probe& probe, Clock) {
        if (probe.Input().Pressed(Key::Escape)) probe.PopScene();
    };
    a.update = [&](Probe& probe) { a.onStep(probe, {}); };
    b.update = [&](Probe& probe) { b.onStep(probe, {}); };
    b.start = Noting("open");
    b.stop = Noting("close");
    Tap(Key::Escape);
    manager.RunFrame(200ms);
    BOOST_TEST(TakeLog() == "open");
    Tap(Key::Escape);
    manager.RunFrame(200ms);
    BOOST_TEST(log == "close");
}

BOOST_AUTO_TEST_CASE(start_and_stop_see_no_edges) {
    a.fixedUpdate = [](Probe& probe) { probe.LoadScene("b"); };
    a.stop = b.start = noteSpaceBar;
    manager.Feed(Event::Press(Key::Space));
    manager.Advance(20ms);
    BOOST_TEST(log == "H H");
}

BOOST_AUTO_TEST_CASE(players_are_read_apart_or_as_one_and_leaving_lets_go) {
    a.fixedUpdate = [&](Probe& probe) {
        Note(SpaceBar(probe.Input()) + '/' + SpaceBar(probe.Input(2)) + '/' + SpaceBar(probe.Input(anyPlayer)));
    };
    manager.Feed(Event::Press(Key::Space).From(2));
    manager.FeedAt(50ms, Event::Leave().From(2));
    manager.Advance(60ms);
    BOOST_TEST(log == "-/PH/PH -/H/H -/-/-");
    CHECK_REFUSED(Top().Input(256), "from 1 to 255");
}

BOOST_AUTO_TEST_CASE(text_and_wheel_add_up_over_a_step_and_mouse_and_screen_stay) {
    a.fixedUpdate = [&](Probe& probe) { Note(probe.Input().Text() + ':' + std::to_string(probe.Input().Wheel())); };
    BOOST_TEST((Top().Input().ScreenSize() == Size{80, 24}));
    for (const Event& event : {Event::Text("하나"), Event::Wheel(3, 1, 1), Event::Text("Kim"), Event::Wheel(-1, 2, 2),
                               Event::MouseMove(40, 12), Event::Resize(100, 30), Event::Message("m", "payload")}) {
        manager.Feed(event);
    }
    manager.Advance(40ms);
    BOOST_TEST(log == "하나Kim:2 :0");
    BOOST_TEST((Top().Input().Mouse() == Point{40, 12}));
    BOOST_TEST((Top().Input().ScreenSize() == Size{100, 30}));
}

BOOST_AUTO_TEST_CASE(a_repeat_is_no_edge) {
    manager.Feed(Event::Repeat(Key::Space));
    manager.Advance(20ms);
    BOOST_TEST(log == "-");
}

BOOST_AUTO_TEST_CASE(a_malformed_event_is_refused) {
    CHECK_REFUSED(manager.Feed(Event::Press(Key::None)), "no known key");
    CHECK_REFUSED(manager.Feed(Event::Focus().From(0)), "from 1 to 255");
    CHECK_REFUSED(manager.Feed(Event::MouseMove(32'768, 0)), "mouse's position");
    CHECK_REFUSED(manager.Feed(Event::Resize(-1, 0)), "screen's size");
    CHECK_REFUSED(manager.Feed(Event::Message("")), "needs a name");
    CHECK_REFUSED(manager.Feed(Event::Join(std::string(257, 'x'))), "256 bytes");
    CHECK_REFUSED(manager.Feed(Event::Text(std::string(1024 * 1024 + 1, 'x'))), "1 MiB");
}

BOOST_AUTO_TEST_CASE(every_key_is_found_by_its_name) {
    int keys = 0;
    for (int code = 0; code < 256; ++code) {
        const auto key = static_cast<Key>(code);
        if (KeyName(key).empty()) continue;
        BOOST_TEST((detail::FindKey(KeyName(key)) == key), KeyName(key));
        ++keys;
    }
    BOOST_TEST(keys == 26 + 10 + 12 + 32);
    BOOST_TEST((detail::FindKey("ESC") == Key::Escape));
    BOOST_TEST((detail::FindKey(",") == Key::Comma));
    BOOST_TEST(!detail::FindKey("f13"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::readers
