#include <cmath>

#include <support/probe.hpp>
#include <support/refusal.hpp>

#include <tactus/canvas/widgets.hpp>
#include <tactus/input/input_reader.hpp>

namespace tactus::test::widgets {

Event Click(int x, int y) { return Event::MousePress(Key::MouseLeft, x, y); }

std::string Drawn(const auto& widget, int width, int height = 1) {
    Canvas canvas{width, height};
    widget.Draw(canvas, canvas.Bounds());
    return canvas.ToText();
}

BOOST_AUTO_TEST_SUITE(widgets)

BOOST_AUTO_TEST_CASE(a_menu_wraps_round_pages_and_picks_only_at_a_press) {
    Menu menu{{"one\t1", "two", "three"}};
    BOOST_TEST(Drawn(menu, 9, 2) == "▸ one  1\n  two   ↓\n");
    menu.Handle(Event::Repeat(Key::Up));
    BOOST_TEST(Drawn(menu, 9, 2) == "▸ three ↑\n\n");
    BOOST_TEST(!menu.Handle(Event::Repeat(Key::Enter)));
    BOOST_TEST((menu.Handle(Event::Press(Key::Enter)) == 2));
    menu.items.pop_back();
    BOOST_TEST((menu.Handle(Event::Press(Key::Space)) == 1));
    BOOST_TEST(!Menu{}.Handle(Event::Press(Key::Enter)));
}

BOOST_AUTO_TEST_CASE(the_mouse_picks_what_a_menu_shows_under_it) {
    const Rect area{10, 5, 8, 2};
    Menu menu{{"a", "b", "c"}};
    BOOST_TEST(!menu.Handle(Click(9, 6), area));
    BOOST_TEST((menu.Handle(Click(10, 6), area) == 1));
    menu.Handle(Event::Wheel(5, 10, 5), area);
    BOOST_TEST(!menu.Handle(Click(10, 6), area));
    BOOST_TEST((menu.Handle(Click(17, 5), area) == 2));
}

BOOST_AUTO_TEST_CASE(a_field_edits_whole_characters) {
    TextField field;
    for (const char* typed : {"\u1112", "\u1161", "\u11AB", "글", "e", "\u0301", "👩", "\u200D", "🚀"})
        field.Handle(Event::Text(typed));
    BOOST_TEST(field.text == "한글é👩\u200D🚀");
    for (const Key key : {Key::Backspace, Key::Home, Key::Backspace, Key::Right, Key::Delete})
        field.Handle(Event::Press(key));
    field.Handle(Event::Text("국"));
    BOOST_TEST(field.text == "한국é");
    BOOST_TEST(!field.Handle(Event::Press(Key::U, Modifiers::Ctrl)));
    BOOST_TEST(field.text == "é");
    BOOST_TEST(field.Handle(Event::Press(Key::Enter)));
}

BOOST_AUTO_TEST_CASE(a_paste_is_one_line_of_text_within_the_length) {
    TextField field{.maxLength = 8};
    BOOST_TEST(!field.Handle(Event::Text("a\r\nb\x1b[J\a\n")));
    BOOST_TEST(field.text == "a b[J");
    field.Handle(Event::Press(Key::Left));
    field.Handle(Event::Text(std::string(1000, 'x')));
    BOOST_TEST(field.text == "a b[xxxJ");
}

BOOST_AUTO_TEST_CASE(a_field_scrolls_to_its_caret_and_can_hide_its_text) {
    BOOST_TEST(Drawn(TextField{.text = "가나다"}, 6) == " 나다▏\n");
    BOOST_TEST(Drawn(TextField{.text = "가나다", .afterCaret = 1}, 4) == "나다\n");
    BOOST_TEST(Drawn(TextField{.text = "가나다", .masked = true}, 6) == "•••▏\n");
}

BOOST_AUTO_TEST_CASE(a_slider_moves_in_whole_steps_and_follows_a_drag_beyond_its_ends) {
    const Rect area{10, 2, 11, 1};
    Slider slider;
    for (int press = 0; press < 3; ++press) BOOST_TEST(slider.Handle(Event::Press(Key::Right)));
    BOOST_TEST(slider.value == 0.3);
    BOOST_TEST(Drawn(slider, 11) == "━━━●───────\n");
    BOOST_TEST(!slider.Handle(Event::Press(Key::Right), area, false));
    slider.Handle(Click(17, 2), area);
    BOOST_TEST(slider.value == 0.7);
    slider.Handle(Event::MouseMove(70, 9), area);
    slider.Handle(Event::MouseRelease(Key::MouseLeft, 70, 9), area);
    slider.Handle(Event::MouseMove(10, 2), area);
    BOOST_TEST(slider.value == 1);
    CHECK_REFUSED(Slider{.step = 0}.Handle(Click(0, 0)), "step above 0");
}

BOOST_AUTO_TEST_CASE(a_bar_is_filled_to_an_eighth_of_a_cell) {
    for (const auto& [fraction, shown] : {std::pair{0.375, "█▌\n"}, {-1.0, "\n"}, {2.0, "████\n"}, {NAN, "\n"}}) {
        Canvas canvas{4, 1};
        DrawBar(canvas, canvas.Bounds(), fraction);
        BOOST_TEST(canvas.ToText() == shown);
    }
}

BOOST_AUTO_TEST_CASE(a_dialog_is_answered_by_keys_or_a_click_on_what_it_shows) {
    Dialog dialog{"Quit", "Are you sure?", {"Yes", "No"}};
    Canvas canvas{22, 6};
    dialog.Draw(canvas);
    BOOST_TEST(canvas.ToText() ==
               " ╭─ Quit ───────────╮\n"
               " │                  │\n"
               " │  Are you sure?   │\n"
               " │                  │\n"
               " │  [ Yes ]   No    │\n"
               " ╰──────────────────╯\n");
    const Size screen{22, 6};
    BOOST_TEST(!dialog.Handle(Click(11, 4), screen));
    BOOST_TEST((dialog.Handle(Click(14, 4), screen) == 1));
    dialog.Handle(Event::Press(Key::Right), screen);
    BOOST_TEST((dialog.Handle(Event::Press(Key::Enter), screen) == 0));
    BOOST_TEST((dialog.Handle(Event::Press(Key::Escape), screen) == 1));
}

BOOST_FIXTURE_TEST_CASE(a_widget_takes_a_steps_events_in_order_up_to_the_pick, ProbeRig) {
    Menu menu{{"a", "b", "c"}};
    a.fixedUpdate = [&](Probe& scene) { Note(std::to_string(menu.Handle(scene.Input()).value_or(-1))); };
    manager.LoadScene("a");
    for (const Key key : {Key::Down, Key::Enter, Key::S}) manager.Feed(Event::Press(key));
    manager.Advance(40ms);
    BOOST_TEST(log == "1 -1");
    BOOST_TEST(menu.selected == 1);
}

BOOST_FIXTURE_TEST_CASE(an_action_is_released_with_the_last_of_its_keys, ProbeRig) {
    const Action jump{"jump", {Key::Space, Key::W}};
    a.fixedUpdate = [&](Probe& scene) {
        const InputReader input = scene.Input();
        Note({jump.Pressed(input) ? 'P' : '-', jump.Held(input) ? 'H' : '-', jump.Released(input) ? 'R' : '-'});
    };
    manager.LoadScene("a");
    manager.FeedAt(10ms, Event::Press(Key::Space));
    manager.FeedAt(30ms, Event::Press(Key::W));
    manager.FeedAt(50ms, Event::Release(Key::Space));
    manager.FeedAt(70ms, Event::Release(Key::W));
    manager.FeedAt(90ms, Event::Press(Key::W));
    manager.FeedAt(91ms, Event::Release(Key::W));
    manager.Advance(120ms);
    BOOST_TEST(log == "PH- PH- -H- --R PHR ---");
    BOOST_TEST(jump.Hint() == "space/w jump");
}

BOOST_FIXTURE_TEST_CASE(opposite_directions_cancel_and_the_last_tap_wins, ProbeRig) {
    Point held, tapped;
    a.fixedUpdate = [&](Probe& scene) {
        held = Axis{}.Held(scene.Input());
        tapped = Axis{}.Tapped(scene.Input());
    };
    manager.LoadScene("a");
    for (const Key key : {Key::Up, Key::Right, Key::A}) manager.Feed(Event::Press(key));
    manager.Advance(20ms);
    BOOST_TEST((held == Point{0, -1} && tapped == Point{-1, 0}));
    manager.Feed(Event::Release(Key::A));
    manager.Advance(20ms);
    BOOST_TEST((held == Point{1, -1} && tapped == Point{0, 0}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::widgets
