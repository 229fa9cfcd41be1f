#include <cmath>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <session/batch/trials.hpp>
#include <support/refusal.hpp>

#include <tactus/batch/batch.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/replay/player.hpp>

namespace tactus::test::batch {

using Row = std::vector<float>;

struct BatchRig {
    Batch Make(std::size_t count = 1) const {
        Batch batch{game, count, options};
        batch.Reset();
        return batch;
    }

    void UseKeys(std::vector<std::vector<Key>> keys) {
        options.controls.clear();
        options.keys = std::move(keys);
    }

    /// Gives the observations.
    static Row Step(Batch& batch, const std::vector<double>& actions = {0}) {
        batch.Step(actions);
        return {batch.Observations().begin(), batch.Observations().end()};
    }

    [[nodiscard]] Verdict Replay(const std::string& recording) const {
        std::istringstream stream{recording};
        return Player{game, stream}.Run();
    }

    Game game = trials::MakeGame();
    BatchOptions options{.observe = {"count"}, .controls = {"push"}, .done = "done"};
    Params& params = options.settings.params;
};

BOOST_FIXTURE_TEST_SUITE(batch, BatchRig)

BOOST_AUTO_TEST_CASE(the_step_after_the_last_begins_an_episode_that_sees_no_earlier_action) {
    options.observe = {"count", "push", "lean"};
    options.controls = {"push", "lean"};
    options.reward = "count";
    Batch batch = Make();
    BOOST_TEST((Step(batch, {0.5, 3}) == Row{1, 0.5, 3}));
    BOOST_TEST((Step(batch, {-7, INFINITY}) == Row{2, -1, 5}));
    BOOST_TEST((Step(batch, {1, 4}) == Row{3, 1, 4}));
    BOOST_TEST((batch.Terminated()[0] && batch.Rewards()[0] == 3));
    BOOST_TEST((Step(batch, {1, 4}) == Row{0, 0, 0}));
    BOOST_TEST((!batch.Terminated()[0] && batch.Rewards()[0] == 0 && batch.Steps()[0] == 0));
    BOOST_TEST((Step(batch, {0, 4}) == Row{1, 0, 4}));
}

BOOST_AUTO_TEST_CASE(an_action_is_the_set_of_keys_that_are_held) {
    UseKeys({{}, {Key::Left}, {Key::Up, Key::Left}});
    options.observe = {"left", "up", "presses"};
    params["goal"] = 5;
    Batch batch = Make();
    BOOST_TEST((Step(batch, {1}) == Row{1, 0, 1}));
    BOOST_TEST((Step(batch, {2}) == Row{1, 1, 1}));
    BOOST_TEST((Step(batch, {2}) == Row{1, 1, 1}));
    BOOST_TEST((Step(batch, {0}) == Row{0, 0, 1}));
    BOOST_TEST((Step(batch, {2}) == Row{1, 1, 2}));
    Step(batch, {2});
    BOOST_TEST((Step(batch, {1}) == Row{1, 0, 1}));
}

BOOST_AUTO_TEST_CASE(an_episode_is_truncated_in_its_last_step_and_may_terminate_there_too) {
    options.maxSteps = 5;
    for (const int goal : {5, 6}) {
        params["goal"] = goal;
        Batch batch = Make();
        for (int step = 1; step <= 5; ++step) {
            Step(batch);
            BOOST_TEST(batch.Truncated()[0] == (step == 5));
            BOOST_TEST(batch.Terminated()[0] == (step == goal));
        }
    }
}

BOOST_AUTO_TEST_CASE(every_action_is_one_step_at_any_rate) {
    params["goal"] = 1000;
    for (const int hertz : {30, 120, 144}) {
        params["hertz"] = hertz;
        Batch batch = Make();
        for (int step = 1; step <= 300; ++step) BOOST_TEST_REQUIRE(Step(batch)[0] == static_cast<float>(step));
    }
}

BOOST_AUTO_TEST_CASE(a_repeated_action_earns_each_step_until_the_scene_ends_in_any_way) {
    options.repeat = 3;
    options.reward = "goal";
    options.score = "points";
    params["goal"] = 5;
    for (const char* ending : {"done", "quit", "load", "again"}) {
        BOOST_TEST_INFO_SCOPE(ending);
        params["ending"] = ending;
        Batch batch = Make();
        for (int episode = 0; episode < 2; ++episode, Step(batch)) {
            BOOST_TEST(Step(batch)[0] == 3);
            BOOST_TEST((batch.Rewards()[0] == 3 * 5 + 1 + 2 + 3 && !batch.Terminated()[0]));
            BOOST_TEST(Step(batch)[0] == 5);
            BOOST_TEST((batch.Rewards()[0] == 2 * 5 + 4 + 5 && batch.Terminated()[0]));
        }
    }
}

BOOST_AUTO_TEST_CASE(an_observation_keeps_its_size_or_its_last_numbers) {
    options.scene = "zoo";
    options.observe = {"objects.bee[*].load", "stock.nails", "ragged", "noBees"};
    options.done = "noBees";
    Batch batch = Make();
    BOOST_TEST((Step(batch) == Row{10, 20, 3, 1, 2, 3, 0}));
    BOOST_TEST((Step(batch) == Row{10, 20, 3, 1, 2, 3, 1}));
    options.observe = {"trail"};
    batch = Make();
    CHECK_REFUSED(Step(batch), "environment 0, seed 0: the count of numbers at \"trail\" has changed from 1 to 2");
}

BOOST_AUTO_TEST_CASE(any_number_of_threads_gives_what_lone_managers_do) {
    constexpr std::size_t count = 67;
    params["goal"] = 0;
    options.observe = {"luck"};
    options.settings.seed = 100;
    std::vector<Row> expected;
    for (const std::size_t threads : {1U, 2U, 5U}) {
        ThreadPool pool{threads};
        options.workers = &pool;
        Batch batch = Make(count);
        BOOST_TEST(batch.Seeds()[66] == 166U);
        Rng random{1};
        std::vector<double> actions(count), lastEpisode;
        for (std::size_t step = 0; step < 50; ++step) {
            for (double& action : actions) action = random.Real(-1, 1);
            if (threads == 1) {
                expected.push_back(Step(batch, actions));
            } else {
                BOOST_TEST_REQUIRE(Step(batch, actions) == expected[step]);
            }
            batch.Steps()[66] == 0 ? lastEpisode.clear() : lastEpisode.push_back(actions[66]);
        }
        SceneManager alone{game, {.seed = batch.Seeds()[66], .params = params}};
        alone.LoadScene("counter");
        for (const double action : lastEpisode) {
            alone.Feed(Event::Control("push", action));
            alone.RunFrame(1s, {.lastTick = alone.Time().Ticks(Clock::Gameplay) + 1});
        }
        BOOST_TEST(alone.Hash() == batch.Manager(66).Hash());
    }
}

BOOST_AUTO_TEST_CASE(the_lowest_failure_is_named_and_recorded_while_the_others_go_on) {
    ThreadPool pool{2};
    std::vector<std::string> recordings(4);
    options.workers = &pool;
    options.record = [&](std::size_t index) {
        recordings[index].clear();
        return [&recording = recordings[index]](std::string_view bytes) { recording += bytes; };
    };
    UseKeys({{Key::Left}, {Key::X}});
    Batch batch = Make(4);
    batch.Reset(40);
    Step(batch, {0, 0, 0, 0});
    CHECK_REFUSED(Step(batch, {0, 1, 0, 1}), "environment 1, seed 41: ");
    const Verdict failed = Replay(recordings[3]);
    BOOST_TEST((failed.kind == Verdict::Kind::Failed && failed.frame == 2), failed.ToText());
    BOOST_TEST((Step(batch, {0, 0, 0, 0}) == Row{3, 0, 3, 0}));
    const Verdict whole = Replay(recordings[2]);
    BOOST_TEST((whole.kind == Verdict::Kind::Same && whole.frame == 3), whole.ToText());
}

BOOST_AUTO_TEST_CASE(a_start_that_throws_costs_only_that_episode) {
    params["bad_start"] = 0.3;
    while (true) {
        try {
            Make();
            break;
        } catch (const SimulationError&) {
            ++options.settings.seed;
        }
    }
    Batch batch = Make();
    int failures = 0;
    for (int episode = 0; episode < 40; ++episode) {
        try {
            batch.Reset();
            BOOST_TEST(Step(batch)[0] == 1);
        } catch (const BatchError& error) {
            ++failures;
            SceneManager alone{game, {.seed = error.Seed(), .params = params}};
            CHECK_REFUSED(alone.LoadScene("counter"), "a bad start");
        }
    }
    BOOST_TEST((failures > 0 && failures < 30));
}

BOOST_AUTO_TEST_CASE(without_autoreset_only_those_that_are_reset_begin_again) {
    options.autoreset = false;
    params["goal"] = 1;
    Batch batch = Make(2);
    Step(batch, {0, 0});
    batch.Reset(std::vector<Batch::Restart>{{0, 9}});
    BOOST_TEST((batch.Seeds()[0] == 9 && batch.Observations()[0] == 0 && batch.Observations()[1] == 1));
    CHECK_REFUSED(Step(batch, {0, 0}), "environment 1 is over");
    CHECK_BAD_INPUT(batch.Reset(std::vector<Batch::Restart>{{1}, {1}}), "rising order");
    CHECK_BAD_INPUT(batch.Reset(std::vector<Batch::Restart>{{2}}), "below 2");
}

BOOST_AUTO_TEST_CASE(an_interrupted_batch_needs_a_reset) {
    int asked = -1'000'000;
    options.interrupted = [&] { return ++asked == 10; };
    options.repeat = 1000;
    params["goal"] = -1;
    Batch batch = Make();
    asked = 0;
    CHECK_REFUSED(Step(batch), "interrupted");
    BOOST_TEST(batch.Manager(0).Time().Ticks(Clock::Gameplay) == 9U);
    CHECK_REFUSED(Step(batch), "reset first");
    batch.Reset();
    BOOST_TEST(Step(batch)[0] == 1000);
}

BOOST_AUTO_TEST_CASE(bad_actions_change_nothing) {
    Batch batch = Make(2);
    CHECK_BAD_INPUT(Step(batch, {0}), "must be 2 numbers");
    CHECK_BAD_INPUT(Step(batch, {0, NAN}), "environment 1 has NaN for the control \"push\"");
    BOOST_TEST((Step(batch, {0, 0}) == Row{1, 1}));
    UseKeys({{}, {Key::Left}});
    batch = Make();
    for (const double action : {-1.0, 2.0, 0.5, double{NAN}}) CHECK_BAD_INPUT(Step(batch, {action}), "from 0 to 1");
}

BOOST_AUTO_TEST_CASE(bad_options_are_refused_by_name) {
    const auto refuses = [&](const BatchOptions& bad, std::string_view words) {
        CHECK_BAD_INPUT(Batch(game, 1, bad), words);
    };
    refuses({.scene = "conter", .observe = {"count"}, .keys = {{}}}, "did you mean \"counter\"");
    refuses({.observe = {"cuont"}, .keys = {{}}}, "did you mean \"count\"");
    refuses({.keys = {{}}}, "the fields are: count");
    refuses({.observe = {"count"}}, "controls, keys or both");
    refuses({.observe = {"count"}, .controls = {"push"}, .players = {{.observe = {"count"}}}}, "for each of them");
    refuses({.observe = {"count"}, .controls = {"psuh"}}, "did you mean \"push\"");
    refuses({.observe = {"count"}, .controls = {"push", "push"}}, "twice");
    refuses({.observe = {"count"}, .keys = {{Key::None}}}, "does not exist");
    refuses({.observe = {"count"}, .keys = {{}}, .repeat = 0}, "repeat must be");
    refuses({.scene = "zoo", .observe = {"region"}, .keys = {{}}}, "holds text");
    refuses({.scene = "zoo", .observe = {"cloud"}, .keys = {{}}}, "holds no numbers");
    refuses({.scene = "zoo", .observe = {"bodies[*].mas"}, .keys = {{}}}, "unknown field");
    refuses({.scene = "zoo", .observe = {"row"}, .keys = {{}}, .reward = "row"}, "holds 2 numbers");
    CHECK_BAD_INPUT(Batch(game, 0, options), "from 1 to");
    CHECK_REFUSED(Batch(game, 1, options).Step(std::vector{0.0}), "reset first");
}

BOOST_AUTO_TEST_CASE(an_objects_last_step_counts_and_a_new_object_earns_nothing_by_coming) {
    for (const bool isScore : {false, true}) {
        options = {.scene = "harbour", .observe = {"steps"}, .controls = {"push"}};
        (isScore ? options.score : options.reward) = isScore ? "objects.ship[0].points" : "objects.ship[0].reward";
        Batch batch = Make();
        std::vector<double> rewards(6);
        for (double& reward : rewards) reward = (Step(batch), batch.Rewards()[0]);
        BOOST_TEST(rewards == (std::vector<double>{1, 1, -100, 0, 1, 1}), boost::test_tools::per_element());
    }
}

BOOST_AUTO_TEST_CASE(an_action_ends_with_a_frame_and_outlasts_a_hold_or_a_banner) {
    for (const char* then : {"", "hold", "banner", "opens"}) {
        BOOST_TEST_INFO_SCOPE(then);
        options = {.scene = "harbour",
                   .settings = {.params = {{"then", then}}},
                   .observe = {"steps", "frames"},
                   .controls = {"push"}};
        Batch batch = Make();
        for (int action = 1; action <= 4; ++action) {
            const Row seen = Step(batch);
            BOOST_TEST((seen[0] == static_cast<float>(action) && seen[1] >= seen[0] && !batch.Terminated()[0]));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_scene_that_stays_covered_is_an_error) {
    params["goal"] = 1;
    params["ending"] = "push";
    Batch batch = Make();
    CHECK_REFUSED(Step(batch), "has been covered, or its clock has stood still, for 600s");
}

BOOST_AUTO_TEST_CASE(a_number_that_is_not_finite_is_an_error_that_names_its_field) {
    for (const std::string use : {"nan", "huge", "reward", "done"}) {
        const bool isObserved = use == "nan" || use == "huge";
        options = {.scene = "harbour",
                   .settings = {.params = {{"then", isObserved ? use : "nan"}}},
                   .observe = {isObserved ? "level" : "steps"},
                   .controls = {"push"},
                   .reward = use == "reward" ? "level" : "",
                   .done = use == "done" ? "level" : ""};
        Batch batch = Make();
        Step(batch);
        CHECK_REFUSED(Step(batch), "the field \"level\" holds NaN or an infinity");
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::batch
