#include <string>

#include <boost/test/unit_test.hpp>

#include <scenes/village/map.hpp>

#include "playing.hpp"

namespace tactus::test {

BOOST_AUTO_TEST_CASE(spaces_in_a_map_are_grass_as_far_as_its_widest_row_reaches) {
    const village::Map map{"  \n; a comment\n#@##\n \n\n#.     \n####\n    \n", "map"};
    BOOST_TEST((map.size == Size{4, 4}));
    for (const Point place : {Point{0, 1}, Point{3, 1}, Point{3, 2}}) BOOST_TEST(map.At(place) == '.');
    BOOST_TEST(map.At({4, 2}) == '#');
}

BOOST_AUTO_TEST_CASE(orbits_warns_when_the_first_body_is_not_the_heaviest) {
    const std::string earth = "Earth,1,0,0,0,0.017,0,3e-6\n", sun = "Sun,0,0,0,0,0,0,1\n";
    BOOST_TEST(Playing("orbits", "", {.assets = {{"bodies", earth + sun}}})
                   .outputs["warning"]
                   .starts_with("bodies: the velocity of \"Earth\" is replaced"));
    BOOST_TEST(Playing("orbits", "", {.assets = {{"bodies", sun + earth}}}).outputs.empty());
}

}  // namespace tactus::test
