#include <page/page_rig.hpp>

#include <tactus/session/replay_session.hpp>

using namespace tactus;
using namespace tactus::test;

BOOST_FIXTURE_TEST_SUITE(replay_viewer, PageRig)

BOOST_AUTO_TEST_CASE(the_panel_lists_fields_then_services_then_objects_or_else_the_chosen_paths) {
    std::istringstream file{Record(10)};
    Player player{game, file};
    detail::ReplaySession session{player, 1};
    session.Take(Event::Press(Key::End), wall);
    while (session.IsBusy()) session.Advance(wall);
    session.Take(Event::Press(Key::S), wall);
    const auto screen = [&] {
        Canvas canvas{80, 400};
        session.Draw(canvas);
        return canvas.ToText();
    };
    const std::string all = screen();
    BOOST_TEST(all.find("row[249]") < all.find("services.till.gold"));
    BOOST_TEST(all.find("services.till.gold") < all.find("objects.moth[1].age"));
    BOOST_TEST(all.find("objects.moth[1].age") != std::string::npos);

    session.View().chosenFields = {"objects.moth[*].age"};
    BOOST_TEST(screen().find("objects.moth[1].age  10") != std::string::npos);
    BOOST_TEST(screen().find("gold") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_replay_gives_out_what_its_first_scene_emitted_and_a_seek_is_silent) {
    std::istringstream file{Record(10)};
    Player player{game, file};
    detail::ReplaySession session{player, 1};
    BOOST_TEST(session.TakeOutputs().at(0).name == "music");
    session.Take(Event::Press(Key::End), wall);
    session.Take(Event::Press(Key::Home), wall);
    BOOST_TEST(session.TakeOutputs().empty());
}

BOOST_AUTO_TEST_SUITE_END()
