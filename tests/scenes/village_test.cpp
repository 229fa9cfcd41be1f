#include <support/refusal.hpp>

#include <scenes/playing.hpp>
#include <scenes/village/map.hpp>
#include <scenes/village/save.hpp>

namespace tactus::test {
namespace {

const std::string goodSave =
    "field,value\nname,Kim\nexperience,30\ngold,7\nx,1\ny,0\nweapon,Moon blade\narmour,Shirt\nPotion,2\nversion,1\n";

village::Hero& HeroOf(Playing& playing) { return playing.manager.Services().Resolve<village::Hero>(); }

}  // namespace

BOOST_AUTO_TEST_SUITE(the_village)

BOOST_AUTO_TEST_CASE(the_playthrough_passes_through_all_seven_scenes_and_wins) {
    Playing playing{"title", ShippedFile("village/playthrough.txt")};
    BOOST_TEST(playing.Until(70s)["won"] == true);
    BOOST_TEST(playing.visited ==
               (std::set<std::string>{"title", "login", "lobby", "status", "store", "battle", "reward"}));
    const village::Hero& hero = HeroOf(playing);
    BOOST_TEST(hero.name == "하나");
    BOOST_TEST(hero.experience == 2 * 6 + 2 * 14 + 30 + 100);
    BOOST_TEST(hero.weapon == "Moon blade");
    BOOST_TEST(hero.armour == "Chain mail");
    BOOST_TEST(hero.bag.at("Wolf pelt") == 1);
    BOOST_TEST(village::ReadSave(playing.outputs.at("save"), "save").experience == 70);
}

BOOST_AUTO_TEST_CASE(a_hero_with_a_stick_loses_to_the_dragon) {
    Playing playing{"battle", "1s tap f\n3s tap f\n5s tap f\n9s tap enter", {.params = {{"monster", 3}}}};
    BOOST_TEST(playing.Until(8s)["turn"] == "Lost");
    playing.Until(10s);
    BOOST_TEST(playing.manager.GetCurrentSceneKey() == "title");
}

BOOST_AUTO_TEST_CASE(walls_stop_the_hero_doors_do_not_and_villagers_talk) {
    Playing playing{"lobby", "1s tap up\n2s press right\n4s release right", {.assets = {{"map", "#####\n@.+.v"}}}};
    const nlohmann::json state = playing.Until(5s);
    BOOST_TEST(state["place"] == (nlohmann::json{{"x", 3}, {"y", 1}}));
    BOOST_TEST(playing.Shows("The inn"));
}

BOOST_AUTO_TEST_CASE(the_store_gives_no_credit) {
    Playing playing{"store", "1s tap end\n2s tap up\n3s tap enter"};
    BOOST_TEST(playing.Until(4s)["words"] == "You are 20 gold short.");
    BOOST_TEST(HeroOf(playing).gold == 40);
}

BOOST_AUTO_TEST_CASE(a_save_is_continued_from_however_it_was_saved) {
    for (const std::string& save : {goodSave, AsWindowsSavesIt(goodSave)}) {
        Playing playing{"title", "1s tap enter\n2s tap right", {.assets = {{"save", save}, {"map", "@.I"}}}};
        playing.Until(3s);
        BOOST_TEST(playing.Shows("Kim   level 3   ♥ 40/40   7 gold"));
        BOOST_TEST(village::ReadSave(playing.outputs.at("save"), "save").bag.at("Potion") == 2);
    }
}

BOOST_AUTO_TEST_CASE(any_name_survives_a_save) {
    village::Hero hero = village::ReadSave(goodSave, "save");
    for (const char* name : {"하나", "a,b;c", "\"quoted\"", "# 1", "1,250", "back\\", "value"}) {
        hero.name = name;
        BOOST_TEST(village::ReadSave(village::WriteSave(hero), "save").name == name);
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_save_is_reported_and_never_saved_over) {
    for (std::size_t length = 1; length + 1 < goodSave.size(); ++length) {
        CHECK_BAD_INPUT(village::ReadSave(goodSave.substr(0, length), "my.save"), "my.save:");
    }
    CHECK_BAD_INPUT(village::ReadSave("version,2\nhat,red", "my.save"),
                    "my.save:1: it is of version 2, and this game reads 1");
    CHECK_BAD_INPUT(village::ReadSave(goodSave + "Ray gun,1", "my.save"),
                    "my.save:11: \"Ray gun\" is no field and no item");

    Playing playing{"title",
                    "1s tap enter\n2s tap enter\n3s tap right",
                    {.assets = {{"save", {goodSave.substr(0, 40), "my.save"}}, {"map", "@I"}}}};
    BOOST_TEST(playing.Shows("Your save cannot be read"));
    playing.Until(4s);
    BOOST_TEST(playing.Shows("Nothing is saved"));
    BOOST_TEST(playing.outputs.at("warning").starts_with("my.save:4: "));
    BOOST_TEST(!playing.outputs.contains("save"));
}

BOOST_AUTO_TEST_CASE(a_map_loads_the_same_from_windows_and_a_bad_one_gives_its_line) {
    const village::Map map{AsWindowsSavesIt(ShippedFile("village/map.txt")), "map"};
    BOOST_TEST((map.size == Size{56, 23} && map.start == Point{9, 7}));
    CHECK_BAD_INPUT(village::Map("; a map\n@..\n.?.", "my.map"), "my.map:3: column 2 is none of the tiles");
    CHECK_BAD_INPUT(village::Map("@\n@", "my.map"), "my.map:2: a second start");
    CHECK_BAD_INPUT(village::Map("", "my.map"), "my.map:1: the map has no start");
}

BOOST_AUTO_TEST_CASE(a_new_hero_at_the_inn_leaves_the_saved_one_to_come_back_to) {
    Playing anew{"title",
                 "1s tap down\n2s tap enter\n3s type Kim\n4s tap enter\n5s tap right",
                 {.assets = {{"save", goodSave}, {"map", "@I"}}}};
    anew.Until(6s);
    const std::string save = anew.outputs.at("save");
    BOOST_TEST(village::ReadSave(save, "save").name == "Kim 2");

    Playing again{"title",
                  "1s tap down\n2s tap down\n3s tap enter",
                  {.assets = {{"save", AsWindowsSavesIt(save)}, {"map", "@.I"}}}};
    again.Until(4s);
    BOOST_TEST((HeroOf(again).name == "Kim" && HeroOf(again).weapon == "Moon blade" && HeroOf(again).experience == 30));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
