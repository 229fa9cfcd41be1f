#include <string>

#include <boost/test/unit_test.hpp>

#include <tactus/canvas/widgets.hpp>

namespace tactus::test {

BOOST_AUTO_TEST_CASE(every_value_of_a_slider_is_the_nearest_double_to_its_decimal) {
    const auto decimal = [](int thousandths) { return std::stod(std::to_string(thousandths) + "e-3"); };
    for (const int low : {-300, -1700, 0, 15, 1100}) {
        for (const int step : {100, 50, 7, 300, 1100, 2500}) {
            Slider slider{.value = decimal(low), .low = decimal(low), .high = 1000, .step = decimal(step)};
            for (int presses = 1; presses <= 60; ++presses) {
                slider.Handle(Event::Press(Key::Right));
                BOOST_TEST_REQUIRE(slider.value == decimal(low + presses * step));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_slider_in_thirds_reaches_whole_numbers_and_blur_ends_a_drag) {
    Slider slider{.high = 5, .step = 1.0 / 3};
    for (int presses = 0; presses < 3; ++presses) slider.Handle(Event::Press(Key::Right));
    BOOST_TEST(slider.value == 1);
    for (const Event& event : {Event::MousePress(Key::MouseLeft, 0, 0), Event::Blur(), Event::MouseMove(9, 0)})
        slider.Handle(event, {0, 0, 10, 1});
    BOOST_TEST(slider.value == 0);
}

}  // namespace tactus::test
