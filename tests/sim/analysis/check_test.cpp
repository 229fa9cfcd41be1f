#include <sim/analysis/broken_scenes.hpp>
#include <support/command_rig.hpp>
#include <support/refusal.hpp>

#include <tactus/analysis/check.hpp>
#include <tactus/math/guard.hpp>
#include <tactus/process/system.hpp>

namespace tactus::test::broken {

struct CheckRig : CommandRig {
    CheckRig() : CommandRig(MakeBrokenGame()) {}

    /// The check fails with one fault, of this kind and with these words, and leaves a recording.
    Finding ExpectFault(const std::string& scene, Finding::Kind kind, const std::string& words,
                        Params params = {}) const {
        const CheckReport report = Check(game, scene, {.settings = {.params = std::move(params)}, .length = 5s});
        BOOST_TEST_INFO_SCOPE(report);
        BOOST_TEST_REQUIRE(!report.Passed());
        const Finding& fault = *std::ranges::find_if(report.findings, &Finding::Fails);
        BOOST_TEST((fault.kind == kind));
        BOOST_TEST(fault.scene == scene);
        BOOST_TEST(fault.what.find(words) != std::string::npos);
        BOOST_TEST(!fault.advice.empty());
        BOOST_TEST(Do("inspect " + fault.recording).Is(0, scene));
        return fault;
    }
};

BOOST_FIXTURE_TEST_SUITE(check, CheckRig)

BOOST_AUTO_TEST_CASE(a_sound_scene_passes_and_leaves_nothing_behind) {
    const CheckReport report = Check(game, "sound", {.length = 2s});
    BOOST_TEST(report.findings.empty(), report);
    BOOST_TEST(report.runs == 3);
    BOOST_TEST(std::filesystem::is_empty("."));
}

BOOST_AUTO_TEST_CASE(a_forgotten_field_is_found_by_what_it_leads_to) {
    BOOST_TEST(ExpectFault("hiding", Finding::Kind::UndeclaredState, "shots: 1 in the original, 0 in the copy").tick ==
               70U);
}

BOOST_AUTO_TEST_CASE(a_static_the_wall_clock_and_an_address_make_runs_differ, *boost::unit_test::label("long")) {
    BOOST_TEST(ExpectFault("counting", Finding::Kind::RunsDiffer, "serial: 1 in one, 2 in the other").tick == 10U);
    ExpectFault("dated", Finding::Kind::RunsDiffer, "stamp");
    ExpectFault("addressed", Finding::Kind::RunsDiffer, "key");
}

BOOST_AUTO_TEST_CASE(a_subclass_without_state_is_named) {
    ExpectFault("stateless", Finding::Kind::UndeclaredState, "Stateless has no TACTUS_STATE");
}

BOOST_AUTO_TEST_CASE(a_render_that_changes_state_or_throws_is_found) {
    ExpectFault("meddling", Finding::Kind::RenderChangesState, "level");
    ExpectFault("bad-drawing", Finding::Kind::Exception, "cannot draw two");
}

BOOST_AUTO_TEST_CASE(a_failure_behind_a_rare_sequence_is_found_and_its_recording_shrinks) {
    ExpectFault("lock", Finding::Kind::Exception, "opened at tick");
    const Finding crash = ExpectFault("lock", Finding::Kind::Crash, "SIGSEGV", {{"signal", SIGSEGV}});
    BOOST_TEST(Do("shrink " + crash.recording + " -o small.tactus").Is(0, "f5"));
}

BOOST_AUTO_TEST_CASE(a_hang_is_a_finding_that_names_its_place) {
    BOOST_TEST(Do("check hanging --set in=start --patience 1s --for 1s").Is(1, "hung in Start"));
    BOOST_TEST(Do("check hanging --set in=render --patience 1s --for 1s").Is(1, "hung in Render"));
    BOOST_TEST(Do("check hanging --set in=restore --patience 1s --for 1s").Is(1, "hung in Awake, as it was restored"));
    BOOST_TEST(Do("check hanging --patience 0").Is(2, "more than 0"));
}

BOOST_AUTO_TEST_CASE(an_awake_that_overwrites_a_field_or_cannot_be_repeated_is_named) {
    const Finding healing =
        ExpectFault("healing", Finding::Kind::UndeclaredState, R"(Awake changed scene "healing": health from)");
    BOOST_TEST(healing.advice.find("in Start") != std::string::npos);
    ExpectFault("piling", Finding::Kind::UndeclaredState, "an Awake cannot be repeated", {{"reads", true}});
    // A sanitizer has a heap of its own, which the C library does not count.
    const std::size_t before = detail::AllocatedBytes();
    const std::vector<char> block(100'000);
    if (detail::AllocatedBytes() > before) ExpectFault("piling", Finding::Kind::UndeclaredState, "uses more memory");
}

BOOST_AUTO_TEST_CASE(a_game_that_quits_early_still_has_the_runs_that_were_asked_for, *boost::unit_test::label("long")) {
    BOOST_TEST(Do("check brief --runs 10 --for 1s").Is(0, "passed: 10 runs"));
}

BOOST_AUTO_TEST_CASE(frame_rate_pauses_and_tasks_are_reported_without_failing) {
    const Answer answer = Do("check untidy --for 2s --runs 1");
    BOOST_TEST(answer.Is(0, "depends on the frame rate"));
    BOOST_TEST(answer.Is(0, R"(scene "untidy" ended and left clock "Background" paused)"));
    BOOST_TEST(answer.Is(0, "live callback, started at broken_scenes.hpp:"));
}

BOOST_AUTO_TEST_CASE(the_command_takes_a_script_and_refuses_bad_settings) {
    Save("keys.txt", "1s tap j\n2s tap 7\n3s tap f5\n");
    BOOST_TEST(Do("check lock --inputs keys.txt --json")
                   .Is(1, R"("kind":"exception","fails":true,"scene":"lock","tick":151)"));
    BOOST_TEST(Do("check lock --inputs keys.txt --for 2.5s").Is(0, "passed: 1 run"));
    BOOST_TEST(Do("check lock --set signal=loud").Is(2, "signal"));
    BOOST_TEST(Do("check lock --for 100h").Is(2, "at most"));
    BOOST_TEST(Do("check lock -o /dev/null/folder").Is(2, "cannot make the folder"));
    CHECK_BAD_INPUT(Check(game, "lokc"), "did you mean");
}

BOOST_AUTO_TEST_CASE(an_undeclared_member_is_placed_in_the_step_that_changes_it_even_beside_a_live_callback) {
    using enum Finding::Kind;
    BOOST_TEST(ExpectFault("forgetful", UndeclaredState, "class tactus::test::broken::Forgetful").tick == 1U);
    BOOST_TEST(ExpectFault("careless", UndeclaredState, R"(between "mode" and "last")",
                           {{"fault", "member"}, {"blinks", true}})
                   .tick == 7U);
    BOOST_TEST(ExpectFault("careless", UndeclaredState, "Careless::Waiting", {{"fault", "state"}}).tick == 7U);
    // The member is back as it was before the frame ends.
    BOOST_TEST(Do("check careless --set fault=brief --fps 10 --for 1s").Is(1, "at tick 7: a member of class"));
}

BOOST_AUTO_TEST_CASE(a_test_that_could_not_be_run_is_named) {
    const Answer answer = Do("check careless --set blinks=true --for 1s --runs 1");
    BOOST_TEST(answer.Is(0, "not tested: restoring the scene \"careless\", because it could never be saved"));
    BOOST_TEST(answer.Is(0, "of the tests could not be run"));
    BOOST_TEST(Do("check careless --for 1s --runs 1").out.find("not tested: restoring") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_restored_copy_that_draws_another_picture_fails) {
    ExpectFault("careless", Finding::Kind::PictureNotRestored, "another picture", {{"fault", "door"}});
}

BOOST_AUTO_TEST_CASE(a_call_to_libm_fails_on_any_thread_unless_the_game_allows_it,
                     *boost::unit_test::precondition([](auto) { return detail::AreLibmCallsNoted(); })) {
    using enum Finding::Kind;
    BOOST_TEST(
        ExpectFault("careless", CallsLibm, "sin (use tactus::Sin) and pow (use tactus::Pow)", {{"fault", "libm"}})
            .tick == 7U);
    ExpectFault("careless", CallsLibm, "exp (use tactus::Exp)", {{"fault", "thread"}});
    game.AllowLibm();
    BOOST_TEST(Do("check careless --set fault=libm --for 1s --runs 1")
                   .Is(0, "not tested: calls to libm, because the game allows"));
}

BOOST_AUTO_TEST_CASE(a_failed_assertion_is_quoted_with_its_place) {
    const Finding crash = ExpectFault("careless", Finding::Kind::Crash, "steps < 7", {{"fault", "assert"}});
    BOOST_TEST(crash.what.find("broken_scenes.hpp") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(slow_motion_that_outlives_its_scene_is_noted) {
    BOOST_TEST(Do("check careless --set fault=slow --for 1s --runs 1")
                   .Is(0, R"(left clock "Gameplay" at another time scale)"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::broken
