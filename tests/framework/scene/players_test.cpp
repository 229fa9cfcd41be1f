#include <boost/test/unit_test.hpp>
#include <support/refusal.hpp>

#include <tactus/tactus.hpp>

namespace tactus::test::players {

struct Table : Scene {
    void Start() override { Note(); }
    void FixedUpdate() override { Note(); }
    void Render(Canvas& canvas) const override {
        canvas.Sub({0, 0, 5, 1}).Text(0, 0, std::to_string(canvas.Sub({}).Viewer()));
    }

    void Note() {
        here.clear();
        for (const PlayerInfo& player : Players()) here += std::to_string(player.number) + player.name;
    }

    std::string here;
    TACTUS_STATE(Table, Scene, here)
};

struct TableRig {
    TableRig() {
        game.AddScene<Table>("table");
        manager.LoadScene("table");
    }

    std::string After(const std::vector<Event>& events) {
        for (const Event& event : events) manager.Feed(event);
        manager.Step();
        return manager.GetScene<Table>().here;
    }

    Game game{"table"};
    SceneManager manager{game};
};

BOOST_FIXTURE_TEST_SUITE(players, TableRig)

BOOST_AUTO_TEST_CASE(the_players_are_those_who_have_joined_and_not_left_through_scenes_and_snapshots) {
    BOOST_TEST(After({}) == "1");
    BOOST_TEST(After({Event::Join("Lee").From(3), Event::Join("Kim").From(1)}) == "1Kim3Lee");
    const Snapshot both = Snapshot::FromBytes(manager.Save().ToBytes());
    BOOST_TEST(After({Event::Leave().From(1)}) == "3Lee");
    manager.LoadScene("table");
    BOOST_TEST(manager.GetScene<Table>().here == "3Lee");
    manager.Restore(both);
    BOOST_TEST(After({}) == "1Kim3Lee");
    manager.Reset(1);
    BOOST_TEST(After({}) == "1");
}

BOOST_AUTO_TEST_CASE(a_canvas_and_its_parts_know_whose_screen_they_are) {
    Canvas canvas{5, 1};
    manager.Render(canvas);
    BOOST_TEST(canvas.ToText() == "1\n");
    canvas.SetViewer(2);
    manager.Render(canvas);
    BOOST_TEST(canvas.ToText() == "2\n");
}

BOOST_AUTO_TEST_CASE(the_numbers_of_players_can_differ_by_scene) {
    BOOST_TEST(!game.Players("table"));
    game.SetPlayers(1, 8);
    game.SetPlayers(2, 4, {"table"});
    BOOST_TEST(game.Players("table")->least == 2);
    BOOST_TEST(game.Players("other")->most == 8);
    CHECK_REFUSED(game.SetPlayers(3, 2), "players");
}

BOOST_AUTO_TEST_CASE(the_name_of_a_file_is_not_taken_for_its_content) {
    CHECK_REFUSED(game.AddAsset("map", "level1.txt"), "tactus_add_game");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::players
