#include <support/probe.hpp>
#include <support/refusal.hpp>

namespace tactus::test::supplies {

BOOST_FIXTURE_TEST_SUITE(supplies, ProbeRig)

BOOST_AUTO_TEST_CASE(a_parameter_comes_from_the_load_then_the_host_then_the_fallback) {
    ProbeRig rig{{.params = {{"lives", 3}, {"name", "Kim"}, {"hard", " Yes"}, {"gravity", 0.1 + 0.2}}}};
    rig.manager.LoadScene("a", {{"lives", 5}});
    BOOST_TEST(rig.Top().Param("lives", 1) == 5);
    BOOST_TEST(rig.Top().Param("name", "nobody") == "Kim");
    BOOST_TEST(rig.Top().Param("hard", false));
    BOOST_TEST(rig.Top().Param("gravity", 0.0) == 0.1 + 0.2);
    BOOST_TEST(rig.Top().Param("level", 7) == 7);
    rig.manager.LoadScene("b");
    BOOST_TEST(rig.Top().Param("lives", 1) == 3);
}

BOOST_AUTO_TEST_CASE(a_parameter_that_does_not_fit_its_type_is_bad_input) {
    manager.LoadScene("a", {{"big", 256}, {"minus", -1}, {"half", 0.5}, {"nan", "nan"}, {"huge", 1e300}});
    CHECK_BAD_INPUT(Top().Param("big", std::uint8_t{0}), "\"big\" must be a whole number from 0 to 255");
    CHECK_BAD_INPUT(Top().Param("minus", 0U), "whole number");
    CHECK_BAD_INPUT(Top().Param("half", 0), "whole number");
    CHECK_BAD_INPUT(Top().Param("half", false), "true or false");
    CHECK_BAD_INPUT(Top().Param("nan", 0.0), "finite");
    CHECK_BAD_INPUT(Top().Param("huge", 0.0F), "finite");
}

BOOST_AUTO_TEST_CASE(what_nothing_read_is_reported) {
    ProbeRig rig{{.params = {{"lives", 3}, {"gravty", 9}}, .assets = {{"mop", "x"}}}};
    rig.a.start = [](Probe& probe) { probe.value = probe.Param("lives", 1) + probe.Param("gravity", 1); };
    rig.manager.LoadScene("a");
    const std::vector<std::string> warnings = rig.manager.Warnings();
    BOOST_TEST_REQUIRE(warnings.size() == 2U);
    BOOST_TEST(warnings[0] ==
               "nothing read the parameter \"gravty\"; the parameters that were asked for are: gravity, lives");
    BOOST_TEST(warnings[1] == "nothing read the asset \"mop\"");
}

BOOST_AUTO_TEST_CASE(the_hosts_asset_takes_the_place_of_the_games) {
    manager.LoadScene("a");
    BOOST_TEST(Top().Asset("map") == "the game's map");
    BOOST_TEST(Top().AssetSource("map") == "map");
    CHECK_BAD_INPUT(Top().Asset("level"), "the assets are: map");

    ProbeRig rig{{.assets = {{"map", {"mine", "mine.txt"}}}}};
    rig.manager.LoadScene("a");
    BOOST_TEST(rig.Top().Asset("map") == "mine");
    BOOST_TEST(rig.Top().AssetSource("map") == "mine.txt");
}

BOOST_AUTO_TEST_CASE(the_hosts_rates_also_apply_to_clocks_that_a_scene_adds) {
    ProbeRig rig{{.rates = {{"UI", Hz(8)}, {"physics", Hz(4)}}}};
    BOOST_TEST(rig.time.StepSize(Clock::Gameplay) == 0.02);
    BOOST_TEST(rig.time.StepSize(Clock::UI) == 0.125);
    BOOST_TEST(rig.time.StepSize(rig.time.AddClock("physics", Hz(100))) == 0.25);
}

BOOST_AUTO_TEST_CASE(outputs_arrive_in_order_after_their_callback_and_may_be_answered) {
    a.fixedUpdate = [&](Probe& probe) {
        for (const Event& event : probe.Input().Events()) Note(event.name);
        if (probe.Tick() > 1) return;
        probe.Emit("score", 7);
        probe.Emit("won", true);
        Note("emitted");
    };
    manager.OnOutput([&](const std::string& name, const std::string& value) {
        Note(name + '=' + value);
        if (name == "won") manager.Feed(Event::Message("answer"));
    });
    manager.LoadScene("a");
    manager.Advance(40ms);
    BOOST_TEST(log == "emitted score=7 won=true answer");
}

BOOST_AUTO_TEST_CASE(an_output_handler_that_changes_the_scene_does_so_before_the_next_step) {
    a.fixedUpdate = [](Probe& probe) { probe.Emit("won", true); };
    b.start = [](Probe& probe) { probe.Emit("done", true); };
    manager.OnOutput([&](const std::string& name, const std::string&) {
        Note(name);
        name == "won" ? manager.LoadScene("b") : manager.Quit();
    });
    manager.LoadScene("a");
    manager.Advance(1s);
    BOOST_TEST(log == "won done");
    BOOST_TEST(Ms(manager.Now()) == 20);
}

BOOST_AUTO_TEST_CASE(an_endless_chain_through_an_output_handler_throws) {
    a.start = [](Probe& probe) { probe.Emit("started", true); };
    manager.OnOutput([&](const std::string&, const std::string&) { manager.LoadScene("a"); });
    CHECK_REFUSED(manager.LoadScene("a"), "1000 scene changes");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::supplies
