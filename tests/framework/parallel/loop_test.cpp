#include <cfenv>
#include <future>
#include <latch>
#include <numeric>
#include <set>
#include <thread>

#include <support/refusal.hpp>
#include <support/thing.hpp>

#include <tactus/engine/simulation.hpp>
#include <tactus/process/thread_pool.hpp>

namespace tactus::test::loops {

/// A job system of a game's own: a new thread for each job, begun in reverse.
struct OwnWorkers : Workers {
    [[nodiscard]] std::size_t Count() const override { return 2; }
    void Run(std::size_t jobs, Job job, void* context) override {
        std::vector<std::jthread> threads;
        while (jobs-- > 0) {
            threads.emplace_back([=, this] {
                std::fesetround(rounding);
                job(context, jobs);
            });
        }
    }
    int rounding = FE_TONEAREST;
};

struct LoopRig : ThingRig {
    /// Runs `work` in one step from the same start with no workers, with pools of 2 and 5, and with a game's own.
    void InEveryWay(const std::function<void(Probe&)>& work) {
        ThreadPool two{2}, five{5};
        OwnWorkers own;
        for (Workers* workers : std::initializer_list<Workers*>{nullptr, &two, &five, &own}) {
            game.UseWorkers(workers);
            manager.Reset(1);
            a.fixedUpdate = work;
            manager.Step();
        }
        game.UseWorkers(nullptr);
    }
};

BOOST_FIXTURE_TEST_SUITE(loops, LoopRig)

BOOST_AUTO_TEST_CASE(each_index_runs_once) {
    InEveryWay([](Probe& probe) {
        for (const std::size_t count : {0U, 1U, 2U, 63U, 1000U}) {
            std::vector<int> runs(count);
            probe.ParallelFor(count, [&](std::size_t index) { ++runs.at(index); });
            BOOST_TEST(runs == std::vector<int>(count, 1));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_sum_is_added_in_64_parts_whatever_the_threads) {
    // 2^53 swallows each 1 of its own part. The 63 other parts are even, so they add exactly.
    const auto term = [](std::size_t index) { return index == 0 ? 0x1p53 : 1.0; };
    InEveryWay([&](Probe& probe) {
        BOOST_TEST(probe.ParallelSum(640, term) == 0x1p53 + 630);
        BOOST_TEST(probe.ParallelSum(0, term) == 0);
        BOOST_TEST(probe.ParallelSum(1001, [](std::size_t index) { return index; }) == 500'500U);
        BOOST_TEST(probe.ParallelSum(1000, [](std::size_t index) { return index % 4 == 0; }) == 250);
        const Vector2d step{1, 2};
        BOOST_TEST((probe.ParallelSum(100, [&](std::size_t /*index*/) { return step + step; }) == Vector2d{200, 400}));
    });
}

BOOST_AUTO_TEST_CASE(each_index_of_each_loop_has_a_stream_of_its_own) {
    std::set<std::vector<std::uint64_t>> results;
    InEveryWay([&](Probe& probe) {
        std::vector<std::uint64_t> draws(2000);
        for (const std::size_t first : {0U, 1000U}) {
            probe.ParallelFor(500, [&](std::size_t index, Rng& random) {
                draws[first + 2 * index] = random.Next();
                draws[first + 2 * index + 1] = random.Next();
            });
        }
        results.insert(draws);
    });
    BOOST_TEST_REQUIRE(results.size() == 1U);
    BOOST_TEST(std::set(results.begin()->begin(), results.begin()->end()).size() == 2000U);
}

BOOST_AUTO_TEST_CASE(the_lowest_exception_is_thrown_after_every_index_has_run) {
    InEveryWay([](Probe& probe) {
        std::vector<int> runs(1000);
        const auto body = [&](std::size_t index) {
            ++runs[index];
            if (index % 100 == 37) throw Error("index " + std::to_string(index) + ".");
        };
        CHECK_REFUSED(probe.ParallelFor(runs.size(), body), "index 37.");
        BOOST_TEST(runs == std::vector<int>(1000, 1));
    });
}

// ThreadSanitizer runs this too.
BOOST_AUTO_TEST_CASE(the_listed_calls_can_be_made_on_every_thread_at_once) {
    OwnWorkers workers;
    game.UseWorkers(&workers);
    SceneManager given{game, {.params = {{"gain", 3}, {"unread", 1}}, .assets = {{"map", "a map"}}}};
    given.LoadScene("a");
    detail::SimulationOf(given).input.TakeAsked();
    given.Feed(Event::Press(Key::A));
    given.Services().Instance<std::string>() = "service";
    a.fixedUpdate = [&](Probe& probe) {
        const Handle<Thing> thing = probe.Spawn<Thing>(&things);
        const auto readsRightly = [&](std::size_t /*index*/) {
            return probe.Dt() == 0.02 && probe.Elapsed() == 20ms && probe.Time().Ticks(Clock::Gameplay) == 1 &&
                   probe.Input().Pressed(Key::A) && probe.Param("gain", 0) == 3 && probe.Asset("map") == "a map" &&
                   thing->Id() == 1 && probe.Find<Thing>() == thing && &thing->GetScene() == &probe &&
                   probe.Services().Resolve<std::string>() == "service";
        };
        probe.value = probe.ParallelSum(64, readsRightly);
    };
    given.Step();
    BOOST_TEST(given.GetScene<Probe>().value == 64);
    BOOST_TEST(given.Warnings().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_change_from_inside_is_refused_with_or_without_workers) {
    InEveryWay([&](Probe& probe) {
        Handle<Thing> thing = probe.Spawn<Thing>(&things);
        const TaskHandle task = probe.After(1s, [] {});
        probe.hold = probe.Time().Hold(Clock::UI, "held");
        const std::vector<std::function<void()>> changes{
            [&] { probe.Random().Next(); },
            [&] { probe.Spawn<Thing>(&things); },
            [&] { thing->Destroy(); },
            [&] { thing->SetActive(false); },
            [&] { probe.SetClock(Clock::UI); },
            [&] { probe.Emit("sound", 1); },
            [&] { probe.After(1s, [] {}); },
            [&] { task.Cancel(); },
            [&] { probe.LoadScene("b"); },
            [&] { probe.Time().Pause(Clock::UI); },
            [&] { static_cast<void>(probe.BlockInput()); },
            [&] { probe.Services().Instance<int>(); },
            [&] { probe.ParallelFor(1, [](std::size_t /*index*/) {}); },
            [&] { manager.Feed(Event::Focus()); },
            [&] { probe.hold.Release(); },
        };
        for (const auto& change : changes) {
            CHECK_REFUSED(probe.ParallelFor(8, [&](std::size_t index) { index == 5 ? change() : void(); }),
                          "inside ParallelFor");
        }
        BOOST_TEST((thing && thing->IsActive() && task.IsActive()));
    });
}

BOOST_AUTO_TEST_CASE(a_worker_that_rounds_another_way_is_refused) {
    OwnWorkers workers;
    workers.rounding = FE_UPWARD;
    game.UseWorkers(&workers);
    CHECK_REFUSED(Top().ParallelFor(2, [](std::size_t /*index*/) {}), "rounding mode");
}

BOOST_AUTO_TEST_CASE(a_pool_runs_jobs_at_once_and_can_be_shared) {
    ThreadPool pool{3};
    game.UseWorkers(&pool);
    // None of the three can return until all have begun.
    std::latch begun{3};
    Top().ParallelFor(3, [&](std::size_t /*index*/) { begun.arrive_and_wait(); });

    const auto sumOften = [&] {
        SceneManager own{game};
        own.LoadScene("b");
        std::size_t total = 0;
        for (int round = 0; round < 300; ++round)
            total += own.GetCurrentScene()->ParallelSum(100, [](std::size_t index) { return index; });
        return total;
    };
    auto other = std::async(std::launch::async, sumOften);
    BOOST_TEST(sumOften() == 300U * 4950);
    BOOST_TEST(other.get() == 300U * 4950);
    CHECK_REFUSED(ThreadPool{0}, "from 1 to 1024");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::loops
