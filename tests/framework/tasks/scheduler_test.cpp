#include <support/allocations.hpp>
#include <support/refusal.hpp>
#include <support/thing.hpp>

#include <tactus/tasks/scheduler.hpp>

using namespace tactus;
using namespace tactus::test;

BOOST_FIXTURE_TEST_SUITE(scheduler, ThingRig)

BOOST_AUTO_TEST_CASE(a_timer_waits_through_nested_pauses) {
    Top().After(1s, [&] { Stamp(std::to_string(manager.Now() / 1ms) + "ms:"); });
    for (const auto& [wait, pauses] : {std::pair{400ms, true}, {1000ms, true}, {1000ms, false}, {3000ms, false}}) {
        manager.Advance(wait);
        pauses ? time.Pause(Clock::Gameplay) : time.Resume(Clock::Gameplay);
    }
    manager.Advance(10s);
    BOOST_TEST(log == "6000ms:50");
}

BOOST_AUTO_TEST_CASE(a_period_shorter_than_the_step_fires_many_times_in_each_up_to_its_count) {
    std::map<std::uint64_t, int> firings;
    const TaskHandle task = Top().Every(1ms, [&] { ++firings[Top().Tick()]; }, 500);
    Steps(50);
    BOOST_TEST(firings.size() == 25U);
    for (std::uint64_t step = 1; step <= 25; ++step) BOOST_TEST(firings[step] == 20);
    BOOST_TEST(!task.IsActive());
}

BOOST_AUTO_TEST_CASE(repeats_do_not_drift) {
    std::vector<std::uint64_t> steps;
    Top().Every(50ms, [&] { steps.push_back(Top().Tick()); });
    Steps(50);
    BOOST_TEST(steps.size() == 20U);
    steps.resize(4);
    BOOST_TEST(steps == (std::vector<std::uint64_t>{3, 5, 8, 10}));

    manager.LoadScene("b");
    const Clock sixty = time.AddClock("", Hz(60));
    steps.clear();
    Top().Every(125ms, [&] { steps.push_back(time.Ticks(sixty)); }, sixty);
    manager.Advance(10s);
    BOOST_TEST_REQUIRE(steps.size() == 80U);
    BOOST_TEST(steps.back() == 600U);
    steps.resize(4);
    BOOST_TEST(steps == (std::vector<std::uint64_t>{8, 15, 23, 30}));
}

BOOST_AUTO_TEST_CASE(bad_durations_are_refused_and_a_count_of_zero_never_fires) {
    CHECK_REFUSED(Top().Every(0s, Stamping()), "more than 0");
    CHECK_REFUSED(Top().Every(1s, Stamping(), -1), "negative");
    CHECK_REFUSED(Top().After(-1s, Stamping()), "negative");
    CHECK_REFUSED(Top().After(NAN * 1s, Stamping()), "NaN");
    CHECK_REFUSED(Top().After(1s, Stamping(), Clock{}), "empty");
    BOOST_TEST(!Top().Every(20ms, Stamping(), 0).IsActive());
    Steps(100);
    BOOST_TEST(log == "");
}

BOOST_AUTO_TEST_CASE(a_callback_may_cancel_itself_and_others_and_start_more) {
    TaskHandle p;
    TaskHandle q;
    p = Top().Every(100ms, [&, kept = std::string(100, 'P')] {
        p.Cancel();
        q.Cancel();
        Top().After(100ms, Stamping("S"));
        Stamp(kept.substr(0, 1));
    });
    q = Top().After(100ms, Stamping("Q"));
    Top().After(100ms, Stamping("R"));
    Steps(30);
    BOOST_TEST(log == "P5 R5 S10");
}

BOOST_AUTO_TEST_CASE(tasks_follow_their_clocks_scale_wait_under_a_pushed_scene_and_end_with_their_owner) {
    time.SetTimeScale(Clock::UI, 0.5);
    Top().After(200ms, Stamping("ui"), Clock::UI);
    Handle<Thing> thing = Add();
    thing->Every(200ms, Stamping("thing"));
    Top().After(600ms, Stamping("scene"));
    Steps(25);
    thing.Destroy();
    manager.PushScene("b");
    Top().After(1s, Stamping("never"));
    Steps(20);
    manager.PopScene();
    Steps(100);
    BOOST_TEST(log == "thing10 thing20 ui20 scene50");
}

BOOST_AUTO_TEST_CASE(the_wheel_fires_in_the_order_of_a_sorted_list) {
    struct Listed {
        std::int64_t due, order, period, left;
    };
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        ThingRig rig;
        Rng rng{seed};
        std::vector<TaskHandle> handles;
        std::vector<Listed> list;
        std::vector<std::int64_t> fired;
        for (std::int64_t now = 0; now < 50'000; now += 20) {
            for (int count = now < 8000 ? rng.Int(0, 1 + 2 * static_cast<int>(seed)) : 0; count > 0; --count) {
                // Periods from well below a step to beyond the largest ring, with many ties.
                const std::int64_t period = 5 * rng.Int(1, std::int64_t{1} << rng.Int(0, 13));
                const Listed task{now + period, std::ssize(handles), period, rng.Int(1, 4)};
                list.push_back(task);
                handles.push_back(
                    rig.Top().Every(period * 1ms, [&fired, task] { fired.push_back(task.order); }, task.left));
            }
            if (!handles.empty() && rng.Chance(0.3)) {
                const std::int64_t order = rng.Int(0, std::ssize(handles) - 1);
                handles[static_cast<std::size_t>(order)].Cancel();
                std::erase_if(list, [&](const Listed& task) { return task.order == order; });
            }

            std::vector<std::int64_t> expected;
            while (!list.empty()) {
                const auto first = std::ranges::min_element(list, [](const Listed& left, const Listed& right) {
                    return left.due != right.due ? left.due < right.due : left.order < right.order;
                });
                if (first->due > now + 20) break;
                expected.push_back(first->order);
                first->due += first->period;
                if (--first->left == 0) list.erase(first);
            }
            rig.Steps(1);
            BOOST_TEST_REQUIRE(std::exchange(fired, {}) == expected, "seed " << seed << " at " << now << " ms");
        }
    }
}

BOOST_AUTO_TEST_CASE(a_crowd_that_is_due_together_needs_no_more_memory_as_it_goes_round_the_wheel) {
    struct Item {
        std::uint64_t step = 0;
    };
    detail::TimingWheel<Item> wheel;
    std::vector<Item> due;
    for (int count = 0; count < 2000; ++count) wheel.Insert({3});
    const auto turn = [&](int steps) {
        for (; steps > 0; --steps, due.clear()) {
            wheel.Advance(due);
            for (const Item& item : due) wheel.Insert({item.step + 3});
        }
    };
    turn(3);
    const std::size_t before = Allocations();
    turn(300);
    BOOST_TEST(Allocations() == before);
    BOOST_TEST(wheel.Count() == 2000U);
}

BOOST_AUTO_TEST_SUITE_END()
