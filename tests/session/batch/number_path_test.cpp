#include <boost/test/unit_test.hpp>
#include <session/batch/trials.hpp>

#include <tactus/scene/field_path.hpp>

namespace tactus::test::number_path {

using detail::FieldPath;
using detail::NumberType;
using Numbers = std::vector<double>;
using Shape = std::vector<std::size_t>;

struct ZooRig {
    ZooRig() { manager.LoadScene("zoo"); }

    Numbers Read(FieldPath& path) const {
        const detail::Numbers* const found = path.FindNumbers(manager);
        BOOST_TEST_REQUIRE(found != nullptr);
        Numbers numbers(found->Count());
        found->CopyTo(numbers.data());
        return numbers;
    }

    Game game = trials::MakeGame();
    SceneManager manager{game};
};

BOOST_FIXTURE_TEST_SUITE(number_path, ZooRig)

BOOST_AUTO_TEST_CASE(a_path_gives_its_numbers_and_their_shape) {
    struct Case {
        std::string path;
        Numbers numbers;
        std::optional<NumberType> type{};
        Shape shape{};
    };
    using enum NumberType;
    for (const Case& each :
         std::vector<Case>{{"bodies[*].position", {1, 2, 4, 5}, Double, {2, 2}},
                           {"bodies[*].position.y", {2, 5}, Double, {2}},
                           {"bodies[1].mass", {6}, Float},
                           {"bodies[*].isFixed", {0, 1}, Bool, {2}},
                           {"bodies", {1, 2, 3, 0, 4, 5, 6, 1}},
                           {"flock[*].position", {}, Double, {0, 2}},
                           {"flags", {1, 0}, Bool, {2}},
                           {"board", {1, 2, 3, 4, 5, -6}, Int32, {2, 3}},
                           {"board[*][2]", {3, -6}, Int32, {2}},
                           {"board[1]", {4, 5, -6}, Int32, {3}},
                           {"grid", {1, 2, 3, 4, 5, 6}, Double, {2, 3}},
                           {"row", {0.5, 1.5}, Float, {2}},
                           {"row[1]", {1.5}, Float},
                           {"pair", {1, 2.5}},
                           {"ragged[1]", {2, 3}, Int32, {2}},
                           {"ragged[*][0]", {1, 2}, Int32, {2}},
                           {"queue[*].position.x", {1, 4, 7}, Double, {3}},
                           {"region.heights", {-1, 2}, Int16, {2}},
                           {"region.size", {9}, Int32},
                           {"mood", {1}},
                           {"objects.bee[*].load", {10, 20}, Int32, {2}},
                           {"objects.bee[*].transform.position", {10, 2, 3, 20, 2, 3}, Double, {2, 3}},
                           {"objects.bee[1].home.heights", {1}, Int16, {1}},
                           {"objects.bee[*].home.size", {5, 5}, Int32, {2}},
                           {"objects[2].load", {20}, Int32},
                           {"services.purse.gold", {8}, Int32}}) {
        BOOST_TEST_INFO_SCOPE(each.path);
        FieldPath path{each.path};
        BOOST_TEST(Read(path) == each.numbers, boost::test_tools::per_element());
        BOOST_TEST((path.FindNumbers(manager)->ArrayType() == each.type));
        if (each.type) BOOST_TEST(path.FindNumbers(manager)->Shape() == each.shape, boost::test_tools::per_element());
    }
}

BOOST_AUTO_TEST_CASE(a_path_that_is_wrong_or_has_no_fixed_place_is_not_found) {
    for (const char* text : {"",
                             "nothing",
                             "bodies[2].mass",
                             "bodies[01].mass",
                             "bodies[-1]",
                             "bodies[",
                             "bodies[0].massive",
                             "bodies.mass",
                             "bodies[0].position[0]",
                             "board[2]",
                             "huge.x",
                             "huge[*]",
                             "ragged",
                             "stock.nails",
                             "some",
                             "region.name",
                             "objects",
                             "objects.",
                             "objects.bee",
                             "objects.bee[2].load",
                             "objects.wasp[*].load",
                             "objects.bee[*].home.heights",
                             "ragged[*][1]",
                             "objects[99].load",
                             "services.bank.gold"}) {
        BOOST_TEST(!FieldPath{text}.FindNumbers(manager), text);
    }
}

BOOST_AUTO_TEST_CASE(a_path_follows_the_state_from_step_to_step_and_scene_to_scene) {
    FieldPath trail{"trail"}, count{"count"};
    BOOST_TEST(Read(trail) == Numbers{0});
    BOOST_TEST(!count.FindNumbers(manager));
    manager.Step(2);
    BOOST_TEST((Read(trail) == Numbers{0, 1, 2}));
    manager.LoadScene("counter");
    manager.Step();
    BOOST_TEST(!trail.FindNumbers(manager));
    BOOST_TEST(Read(count) == Numbers{1});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::number_path
