#include <boost/algorithm/string/replace.hpp>
#include <support/refusal.hpp>

#include <scenes/playing.hpp>
#include <tactus/analysis/random_input.hpp>

namespace tactus::test {
namespace {

const std::vector<std::string> games{"lander", "title", "shooter", "lab", "camera", "orbits", "arena"};

/// Where the camera looks.
Vector3d Ahead(const nlohmann::json& state) {
    const nlohmann::json& turn = state["rotation"];
    return Quaterniond{turn["w"], turn["x"], turn["y"], turn["z"]} * Vector3d::UnitZ();
}

Vector3d Towards(double degreesDown, double degreesRight) {
    const double down = Radians(degreesDown);
    const double right = Radians(degreesRight);
    return {std::cos(down) * std::sin(right), -std::sin(down), std::cos(down) * std::cos(right)};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(shipped_games)

BOOST_AUTO_TEST_CASE(the_menu_leads_to_each_game_and_its_pause_menu_leads_back) {
    std::string choosing;
    for (const std::string& game : games) {
        Playing playing{"games", choosing + "1s tap enter\n2s tap escape\n3s tap m"};
        playing.Until(1.5s);
        BOOST_TEST(playing.manager.GetCurrentSceneKey() == game);
        BOOST_TEST(playing.Shows("esc pause"));
        playing.Until(2.5s);
        BOOST_TEST(playing.Shows("Paused"));
        playing.Until(3.5s);
        BOOST_TEST(playing.manager.GetCurrentSceneKey() == "games");
        BOOST_TEST(std::ranges::none_of(playing.manager.Clocks(), &ClockInfo::paused));
        choosing += "0.5s tap down\n";
    }
}

// The published energies of the Computer Language Benchmarks Game's n-body problem.
BOOST_AUTO_TEST_CASE(orbits_has_the_published_energy_and_obeys_its_keys) {
    Playing plain{"orbits", ""};
    BOOST_TEST(std::abs(plain.Until(0s)["energy"].get<double>() + 0.169075164) < 5e-10);
    BOOST_TEST(std::abs(plain.Until(10s)["energy"].get<double>() + 0.169087605) < 5e-10);

    Playing steered{"orbits", ShippedFile("orbits/playthrough.txt")};
    const nlohmann::json held = steered.Until(5.5s);
    BOOST_TEST(steered.Until(6.9s) == held);
    BOOST_TEST(steered.Shows("speed 8×   paused"));
    BOOST_TEST(steered.Shows("45.3 AU from top to bottom"));
}

BOOST_AUTO_TEST_CASE(the_lander_lands_by_its_script_and_not_by_itself) {
    BOOST_TEST(Playing("lander", ShippedFile("lander/landing.txt")).Until(16s)["landed"] == true);
    BOOST_TEST(Playing("lander", "0.5s tap space").Until(16s)["landed"] == false);
}

BOOST_AUTO_TEST_CASE(the_vault_is_escaped_by_its_script) {
    BOOST_TEST(Playing("vault", ShippedFile("vault/playthrough.txt")).Until(30s)["outcome"] == "Won");
}

// At 9 tiles a second, a hero is at the end of each of these levels within a second.
BOOST_AUTO_TEST_CASE(the_vault_s_door_needs_the_key_and_its_exit_needs_both_players) {
    const auto outcome = [](const std::string& row, const std::string& script, int players) {
        const Settings settings{.params = {{"players", players}},
                                .assets = {{"vault", AsWindowsSavesIt(row + "\n########\n")}}};
        return Playing("vault", script, settings).Until(2s)["outcome"];
    };
    BOOST_TEST(outcome("#@ k DX#", "0s press right", 1) == "Won");
    BOOST_TEST(outcome("#@   DX#", "0s press right", 1) == "Playing");
    BOOST_TEST(outcome("#@ k DX#", "0s press right", 2) == "Playing");
    BOOST_TEST(outcome("#@ k DX#", "0s press right\n0.5s press d", 2) == "Won");
}

// The runners start 8 apart and close in at 6 + 7 a second, so they come within 0.9 after 0.546 s.
BOOST_AUTO_TEST_CASE(in_tag_the_runners_swap_roles_when_they_meet_and_the_game_steers_one_who_is_not_here) {
    Playing playing{"tag", ShippedFile("tag/playthrough.txt")};
    const bool wasIt = playing.Until(500ms)["runners"][0]["it"];
    BOOST_TEST(playing.Until(540ms)["runners"][0]["it"] == wasIt);
    BOOST_TEST(playing.Until(560ms)["runners"][1]["it"] == wasIt);
    BOOST_TEST(playing.Until(29.9s)["over"] == false);
    BOOST_TEST(playing.Until(30.1s)["over"] == true);

    const nlohmann::json alone = Playing("tag", "").Until(500ms)["runners"];
    BOOST_TEST(alone[0]["at"][0] == 4.0);
    BOOST_TEST(alone[1]["at"][0] != 12.0);
}

BOOST_AUTO_TEST_CASE(the_shooter_is_won_by_its_script_with_slowed_enemies_and_a_slow_entrance_on_the_way) {
    Playing playing{"shooter", ShippedFile("shooter/playthrough.txt")};
    std::set<std::vector<double>> scalesSeen;
    for (auto now = 0ms; now < 62s; now += 500ms) {
        playing.Until(now);
        std::vector<double> scales;
        for (const ClockInfo& clock : playing.manager.Clocks()) scales.push_back(clock.scale);
        scalesSeen.insert(scales);
    }
    BOOST_TEST(playing.Until(62s)["outcome"] == "Won");
    // Gameplay, UI, Background, and the enemies.
    BOOST_TEST(scalesSeen.contains({1, 1, 1, 0.35}));
    BOOST_TEST(scalesSeen.contains({0.3, 1, 1, 0.3}));
    BOOST_TEST(Playing("shooter", "0s tap space").Until(62s)["outcome"] == "Lost");
}

BOOST_AUTO_TEST_CASE(only_the_enemies_on_the_screen_exist_and_they_follow_their_motion) {
    std::string stage = "at,kind,x,motion\n";
    for (int index = 0; index < 300; ++index)
        stage += std::to_string(600 * index) + ",drone,100,\"up 100, down 100, repeat\"\n";
    Playing playing{"shooter", "", {.assets = {{"stage", AsWindowsSavesIt(stage)}}}};
    // The stage scrolls 60 a second, and a drone starts its radius of 25 above the top.
    BOOST_TEST(playing.Until(3s)["fleet"]["enemies"][0]["position"][1].get<double>() == 180 - 25 - 100.0,
               boost::test_tools::tolerance(1e-6));
    const nlohmann::json fleet = playing.Until(42s)["fleet"];
    BOOST_TEST(fleet["next"] == 5);
    BOOST_TEST(fleet["enemies"].size() == 1U);

    for (const auto& [row, words] : {std::pair{"0,dragon,1,", "my.csv:2: the kind must be"},
                                     {"0,rock,9999,", "my.csv:2: x is 9999"},
                                     {"0,rock,1,sideways 3", "my.csv:2: motion: each part must begin"}}) {
        CHECK_REFUSED(
            Playing("shooter", "", {.assets = {{"stage", {std::string{"at,kind,x,motion\n"} + row, "my.csv"}}}}),
            words);
    }
}

BOOST_AUTO_TEST_CASE(in_the_lab_a_variable_step_strays_only_in_slow_motion_and_holds_nest) {
    BOOST_TEST(Playing("lab", "").Until(3.5s)["stray"] == 0);
    Playing playing{"lab", ShippedFile("lab/playthrough.txt")};
    const ITimeService& time = playing.manager.Time();
    playing.Until(7s);
    BOOST_TEST(time.GetTimeScale(Clock::Gameplay) == 0.25);
    BOOST_TEST(time.IsPaused(Clock::Gameplay));
    BOOST_TEST(playing.Until(15s)["stray"] > 0);
    BOOST_TEST(!time.IsPaused(Clock::Gameplay));
    BOOST_TEST(time.GetTimeScale(Clock::UI) == 4);
}

BOOST_AUTO_TEST_CASE(the_camera_tilts_after_the_pointer_and_turns_for_exactly_a_second_with_input_blocked) {
    Playing playing{"camera", ShippedFile("camera/playthrough.txt")};
    // Twelve steps, each of which goes 5/60 of the way.
    const double part = 1 - std::pow(1 - 5.0 / 60, 12);
    BOOST_TEST((Ahead(playing.Until(0.7s)) - Towards(-15 * part, 15 * part)).norm() < 1e-12);

    // The key is seen in the step after 4 s.
    BOOST_TEST(playing.Until(4.01s)["mode"]["Rotation"].is_null());
    BOOST_TEST(!playing.Until(4.02s)["mode"]["Rotation"].is_null());
    BOOST_TEST(!playing.Until(5.01s)["mode"]["Rotation"].is_null());
    BOOST_TEST((Ahead(playing.Until(5.02s)) - Towards(15, 180)).norm() < 1e-12);
    const nlohmann::json last = playing.Until(12s);
    BOOST_TEST(!last["mode"]["Module"].is_null());
    BOOST_TEST((Ahead(last) - Towards(30, 180)).norm() < 1e-9);
}

BOOST_AUTO_TEST_CASE(the_arena_is_won_by_whoever_paints_more) {
    Playing playing{"arena", ShippedFile("arena/playthrough.txt"), {.params = {{"seconds", 10}}}};
    BOOST_TEST(playing.Until(11s)["outcome"] == "Kim wins the round");
}

// TACTUS_RANDOM_MINUTES shortens it for a slow build.
BOOST_AUTO_TEST_CASE(an_hour_of_random_input_breaks_no_game) {
    const char* const minutes = std::getenv("TACTUS_RANDOM_MINUTES");
    const auto length = minutes != nullptr ? 1min * std::stoi(minutes) : 60min;
    for (std::uint64_t seed = 0; const std::string& game : games) {
        Playing playing{game, "", {.seed = ++seed}};
        detail::RandomInput input{seed, {Key::Q}};
        std::size_t events = 0;
        for (int frame = 0; frame * 50ms < length; ++frame) {
            const detail::PlannedFrame next{playing.manager.Now() + 50ms};
            std::vector<Event> fed;
            input.GenerateInput(playing.manager, next, fed);
            detail::RunPlannedFrame(playing.manager, fed, next);
            events += fed.size();
            if (frame % 23 == 0) detail::RenderOffScreen(playing.manager);
            if (playing.manager.HasQuit()) {
                // The pause menu can be opened, and its Quit picked, within one frame.
                BOOST_TEST_REQUIRE(playing.manager.GetCurrentSceneKey() == "pause", game << " quit");
                playing.manager.Reset(++seed);
                input = detail::RandomInput{seed, {Key::Q}};
            }
            // It is kept in the game, and away from the two items that quit.
            if (playing.manager.GetCurrentSceneKey() == "games") playing.manager.LoadScene(game);
            if (playing.manager.GetCurrentSceneKey() == "pause") playing.manager.PopScene();
        }
        BOOST_TEST(events > 5U * (length / 1s));
    }
}

BOOST_AUTO_TEST_CASE(the_menu_has_the_later_games_too) {
    for (const auto& [ups, scene] : {std::pair{"1s tap up\n", "tag"}, {"1s tap up\n2s tap up\n", "balance-title"}}) {
        Playing playing{"games", std::string{"0.5s tap end\n"} + ups + "3s tap enter", {.params = {{"count", 10}}}};
        playing.Until(3.5s);
        BOOST_TEST(playing.manager.GetCurrentSceneKey() == scene);
    }
}

BOOST_AUTO_TEST_CASE(the_pole_waits_for_a_person_and_not_for_an_agent) {
    Playing person{"balance", "1ms resize 80 24\n5s tap space"};
    person.Until(4s);
    BOOST_TEST(person.Shows("Press space to begin"));
    BOOST_TEST(person.Until(5.13s)["steps"] > 0);
    BOOST_TEST(Playing("balance", "").Until(0.1s)["steps"] == 5);
}

BOOST_AUTO_TEST_CASE(bodies_in_kilograms_get_a_warning) {
    const std::string bodies = "name,x,y,z,vx,vy,vz,mass\nSun,0,0,0,0,0,0,1.989e30\nEarth,1,0,0,0,0.0172,0,5.97e24\n";
    BOOST_TEST(Playing("orbits", "", {.assets = {{"bodies", bodies}}})
                   .outputs["warning"]
                   .starts_with("bodies:2: mass is read in masses of the Sun"));
    BOOST_TEST(Playing("orbits", "").outputs.empty());
}

BOOST_AUTO_TEST_CASE(a_no_break_space_in_a_stages_motion_is_a_space) {
    const std::string stage = ShippedFile("shooter/stage.csv");
    const std::string pasted = boost::replace_all_copy(stage, "down ", "down\u00a0");
    BOOST_TEST_REQUIRE(pasted != stage);
    BOOST_TEST(Playing("shooter", "", {.assets = {{"stage", pasted}}}).Until(5s) == Playing("shooter", "").Until(5s));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
