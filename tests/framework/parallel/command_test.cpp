
#include <thread>

#include <support/command_rig.hpp>

#include <scenes/game.hpp>
#include <tactus/scene/field_path.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test::threaded {

/// Has a sound loop, and then one that is not.
struct Smoother : Scene {
    void Start() override {}
    void FixedUpdate() override {
        ParallelFor(cells.size(), [&](std::size_t index, Rng& random) { cells[index] += random.Real(); });
        if (Time().Ticks(GetClock()) < 5) return;
        faultyLine = std::source_location::current().line() + 1;
        ParallelFor(cells.size() - 1, [&](std::size_t index) { cells[index] = cells[index + 1] / 2; });
    }
    static inline std::uint_least32_t faultyLine = 0;
    std::vector<double> cells = std::vector<double>(50);
    TACTUS_STATE(Smoother, Scene, cells)
};

/// Its loop is right in any order, but not on another thread, for which it waits a while.
struct Homebound : Scene {
    void Start() override {}
    void FixedUpdate() override {
        const std::thread::id home = std::this_thread::get_id();
        away += ParallelSum(8, [&](std::size_t /*index*/) {
            std::this_thread::sleep_for(200us);
            return std::this_thread::get_id() != home;
        });
    }
    int away = 0;
    TACTUS_STATE(Homebound, Scene, away)
};

struct ThreadedRig : CommandRig {
    ThreadedRig() : CommandRig(scenes::MakeGame()) {
        game.AddScene<Smoother>("smoother");
        game.AddScene<Homebound>("homebound");
    }
};

BOOST_FIXTURE_TEST_SUITE(threaded, ThreadedRig)

BOOST_AUTO_TEST_CASE(flock_has_one_hash_on_any_number_of_threads) {
    Prepare("run flock --set count=600 --for 0.5s --record one.tactus");
    for (const std::string threads : {"1", "2", "5"})
        BOOST_TEST(Do("verify one.tactus --threads " + threads).Is(0, "the same"));
    BOOST_TEST(Do("run flock --for 1s --threads 0").Is(2, "--threads"));
    BOOST_TEST(Do("run flock --for 1s --set count=0").Is(2, "count"));
}

BOOST_AUTO_TEST_CASE(the_flag_lends_threads) {
    BOOST_TEST(Do("run homebound --for 0.1s").Is(0, "away = 0"));
    BOOST_TEST(!Do("run homebound --for 1s --threads 3").Is(0, "away = 0"));
}

BOOST_AUTO_TEST_CASE(boids_flee_from_the_mouse) {
    const auto countInTheMiddle = [&](Event event) {
        SceneManager manager{game, {.params = {{"count", 600}}}};
        manager.LoadScene("flock");
        manager.Feed(std::move(event));
        manager.Advance(1s);
        Canvas canvas{80, 24};
        manager.Render(canvas);
        BOOST_TEST(canvas.ToText().find("600 boids") != std::string::npos);
        const detail::Value state = *detail::FieldPath{}.Read(manager);
        const auto xOf = [](const detail::Value& vector, std::size_t axis) {
            return std::get<double>(vector.items[axis].scalar);
        };
        const double height = xOf(*state.Find("size"), 1);
        return std::ranges::count_if(state.Find("boids")->items, [&](const detail::Value& boid) {
            return Hypot(xOf(boid.items[0], 0) - height, xOf(boid.items[0], 1) - height / 2) < height / 5;
        });
    };
    BOOST_TEST(countInTheMiddle(Event::Focus()) > 10);
    BOOST_TEST(countInTheMiddle(Event::MousePress(Key::MouseLeft, 40, 12)) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

// These fork, which ThreadSanitizer does not allow beside threads.
BOOST_FIXTURE_TEST_SUITE(checked_loops, ThreadedRig)

BOOST_AUTO_TEST_CASE(check_names_the_loop_that_depends_on_its_order_or_thread) {
    Prepare("run smoother --for 0.1s");
    const Answer backwards = Do("check smoother --for 1s --runs 1");
    BOOST_TEST(backwards.Is(1, "the parallel loop at command_test.cpp:" + std::to_string(Smoother::faultyLine) +
                                   " gives another result when it is run backwards"));
    BOOST_TEST(backwards.Is(1, "tick 5"));
    BOOST_TEST(backwards.Is(1, "cells[0]"));
    BOOST_TEST(Do("check homebound --for 1s --runs 1").Is(1, "when it is run on several threads"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::threaded
